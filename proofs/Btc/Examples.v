(** Concrete committees, over the ideal MBB_FT and the symbolic cryptosystem. *)

From Prefin Require Export Btc.Ideal Btc.Symbolic.

Definition example (stakes weights : list N) (threshold : Path -> N) path corrupt : Btc :=
  over_ideal {|
    Msg := nat; stakes := stakes; corrupt := corrupt; path := path;
    weights _ := weights; threshold := threshold;
    scheme := symbolic (fun k A => reaches_threshold (sum_over weights A) (threshold k));
    consensus := ideal stakes corrupt |}.

(** Four parties with the same [stake] and one share each. *)
Definition four (stake : N) : Path -> Parties -> Btc :=
  example [stake; stake; stake; stake] [1; 1; 1; 1]
    (fun k => match k with Slow | Tight => 3 | Fast => 4 end).

(** Algorithm 3 with unequal stakes, rounded. The second party is corrupt; the last has no share. *)
Definition five : Btc :=
  example [5; 4; 3; 2; 1] [2; 2; 1; 1; 0] (fun k => match k with Slow => 3 | _ => 5 end)
    Fast (only 1%nat).

(** Secrecy thresholds for [four]: the ramps (2, 3) and (3, 4) of Algorithm 3, and (3, 3). *)
Definition four_sec (k : Path) : N := match k with Slow => 2 | Tight | Fast => 3 end.
