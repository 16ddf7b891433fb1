(** A committee with unequal stakes, and plans that the check accepts and refuses. *)

From Prefin Require Export Rounding.Plan.

(** N = 100, so t = 33 and a quorum is 67. *)
Definition small_stakes : list N := [30; 25; 25; 20].
Definition small_weights : list N := [3; 2; 2; 2].
Definition small_committee : Committee :=
  {| committee_stakes := small_stakes; committee_total := 100 |}.

Example plans_accepted_and_refused :
  committee_new small_stakes = inl small_committee /\
  map (accepted small_committee small_weights) [SlowPlan 4; TightPlan 6; FastPlan 4 7]
    = [true; true; true] /\
  map (accepted small_committee small_weights) [SlowPlan 3; SlowPlan 7; TightPlan 7; FastPlan 4 5]
    = [false; false; false; false].
Proof. now vm_compute. Qed.

(** The fast sharing has finer weights than the slow one. *)
Definition uneven_weights (k : Path) : list N :=
  match k with Fast => [6; 5; 5; 4] | _ => small_weights end.
Definition uneven_threshold (k : Path) : N := match k with Fast => 14 | _ => 4 end.

Example unreachable_fast_is_accepted :
  accepted small_committee small_weights (FastPlan 4 10) = true /\ total small_weights = 9.
Proof. now vm_compute. Qed.

(** The first validator alone reveals; the other three cannot reconstruct; two reveal early. *)
Example refusals_have_coalitions :
  ~ keeps_rules small_stakes small_weights 3 None (among [0]%nat) /\
  ~ keeps_rules small_stakes small_weights 7 None (among [1; 2; 3]%nat) /\
  ~ keeps_rules small_stakes small_weights 4 (Some 5) (among [0; 1]%nat).
Proof.
  split; [|split]; intros (secret & live & early).
  - now discriminate secret.
  - now apply live.
  - now discriminate (early 5).
Qed.

Example extreme_coalitions :
  least_revealing_stake small_committee small_weights 7 = Some 75 /\
  greatest_failing_stake small_committee small_weights 7 = Some 70 /\
  keeps_secret small_committee small_weights 7 75 = true /\
  keeps_secret small_committee small_weights 7 76 = false /\
  reconstructs small_committee small_weights 7 71 = true /\
  reconstructs small_committee small_weights 7 70 = false.
Proof. now vm_compute. Qed.

Example repeats_and_strangers_add_nothing :
  coalition_is_quorum (coalition_of small_committee [0; 1; 1; 9]%nat) = false /\
  coalition_is_quorum (coalition_of small_committee [0; 1; 3]%nat) = true.
Proof. now vm_compute. Qed.
