(** Runs written as scripts, which Coq checks by computing every guard. *)

From Prefin Require Export Rondo.Protocol.

Notation Script := (list (Party * Move)).

(** Each of [parties] makes the first move, then each makes the second, and so on. *)
Definition each (parties : list Party) (moves : list Move) : Script :=
  flat_map (fun move => map (fun p => (p, move)) parties) moves.

(** The three votes of a view. *)
Definition three_votes (view : N) (block : Block) (qc_view : N) : list Move :=
  let height := height_of block in
  [Prepares height view block qc_view; PreCommits height view block; Commits height view block].

(** The state after the script, or before its first move that is not allowed. *)
Fixpoint play (r : Setup) (s : RondoState) (script : Script) : RondoState :=
  match script with
  | [] => s
  | (p, move) :: rest =>
      if negb (corrupt_keys r p) && allowed r s p move then play r (after_move s p move) rest else s
  end.

Lemma play_later r script : forall s, reachable (rondo_step r) s (play r s script).
Proof.
  induction script as [|[p move] rest IH]; intros s; [constructor|]. cbn [play].
  destruct (_ && _) eqn:guard; [|constructor]. apply andb_prop in guard as [?%negb_true_iff ?].
  eapply reachable_first; [|apply IH]. now constructor.
Qed.
