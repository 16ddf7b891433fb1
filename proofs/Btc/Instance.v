(** The examples are sound, and have runs that reach outputs. *)

From Prefin Require Export Btc.Examples Btc.Script Btc.Termination.

(** Splits on the membership of the first five parties in [A], and computes. *)
Ltac each_coalition A :=
  unfold quorum, enough; cbn [sum_over stakes weights four five example over_ideal];
  destruct (A 0%nat), (A 1%nat), (A 2%nat), (A 3%nat), (A 4%nat); vm_compute; intuition congruence.

Lemma example_sound stakes weights limit path corrupt :
  let b := example stakes weights limit path corrupt in
  tolerated stakes corrupt -> SecrecyRules b limit -> Sound b.
Proof. intros b few rules. split; [easy|now apply ideal_is_mbb_ft|apply symbolic_robust|easy]. Qed.

Lemma four_sound stake path corrupt :
  stake = 1 \/ stake = 10 -> corrupt = only 3%nat \/ corrupt = nobody ->
  Sound (four stake path corrupt).
Proof.
  intros stakes faults. apply example_sound; [now destruct stakes as [->| ->], faults as [->| ->]|].
  intros k A _. destruct stakes as [->| ->], k; each_coalition A.
Qed.

Lemma four_live stake path corrupt :
  stake = 1 \/ stake = 10 -> LivenessRule (four stake path corrupt).
Proof. intros [->| ->] A; destruct path; each_coalition A. Qed.

Lemma four_sec_rules path corrupt : SecrecyRules (four 1 path corrupt) four_sec.
Proof. intros [] A _; each_coalition A. Qed.

Lemma five_sound : Sound five.
Proof. apply example_sound; [easy|]. intros [] A _; each_coalition A. Qed.

Lemma five_live : LivenessRule five.
Proof. intros A. each_coalition A. Qed.

Definition deliver {b} (i sender : Party) k x : Action b :=
  Receive i sender k x (peval (scheme b) k sender x).

Lemma all_finalized_check {b} (s : State b) r :
  forallb (fun i => implb (honest b i) (r <=? last_finalized s i))
    (seq 0 (length (stakes b))) = true ->
  AllFinalized s r.
Proof.
  rewrite forallb_forall. intros all i member. specialize (all i). rewrite member, in_seq in all.
  apply honest_iff in member. apply N.leb_le, all. lia.
Qed.

(** The run of erratum L1: party 0 prefinalizes a message, ⊥ is decided, and party 3 is silent. *)
Definition bottom_script path : list (Action (four 1 path (only 3%nat))) :=
  let b := four 1 path (only 3%nat) in
  let k := final_sharing path in
  let x : Statement (Msg b) := (1, None) in
  [ByHost (b := b) (Prefinalize 0%nat (1, Some 7%nat))]
  ++ map (fun i => ByHost (Prefinalize i x)) [1; 2]%nat
  ++ map (fun i => ByHost (Finalize i x)) [0; 1; 2]%nat
  ++ [deliver 0 1 k x; deliver 0 2 k x; Output 0 k x; deliver 1 0 k x; deliver 1 2 k x]%nat.

Theorem four_runs path :
  let b := four 1 path (only 3%nat) in
  let k := final_sharing path in
  Sound b /\ LivenessRule b /\
  exists s : State b,
    Reachable s /\ AllFinalized s 1 /\ Knows s (1, None)
    /\ outputs s = [(0%nat, (1, None), Some (1, None))]
    /\ In (1%nat, (1, None)) (finalized s) /\ 1 = last_output s 1%nat + 1
    /\ subset (who (released s) (k, (1, None))) (senders (held s 1%nat k (1, None))).
Proof.
  intros b k. split; [apply four_sound; auto|]. split; [apply four_live; auto|].
  exists (play _ (bottom_script path)). repeat apply conj.
  - apply play_reachable. destruct path; now vm_compute.
  - apply all_finalized_check. destruct path; now vm_compute.
  - exists k. split; [apply final_sharing_used|]. destruct path; now vm_compute.
  - destruct path; now vm_compute.
  - apply who_In. destruct path; now vm_compute.
  - destruct path; now vm_compute.
  - intros [|[|[|j]]]; destruct path; now vm_compute.
Qed.

(** Party 0 outputs round 1 from fast shares, one of them corrupt, and party 4 from slow shares.
    In round 2 party 3 prefinalizes a message, and ⊥ is decided. *)
Definition five_script : list (Action five) :=
  let x : Statement (Msg five) := (1, Some 7%nat) in
  let y : Statement (Msg five) := (2, None) in
  map (fun i => ByHost (Prefinalize i x)) [0; 2]%nat
  ++ [deliver 0 1 Fast x; deliver 0 2 Fast x]%nat
  ++ map (fun i => ByHost (Finalize i x)) [0; 2; 4]%nat
  ++ [Output 0 Fast x; deliver 4 0 Slow x; deliver 4 2 Slow x; Output 4 Slow x]%nat
  ++ [ByHost (b := five) (Prefinalize 3%nat (2, Some 8%nat))]
  ++ map (fun i => ByHost (Prefinalize i y)) [0; 3]%nat
  ++ [ByHost (Finalize 0 y); deliver 0 1 Slow y; Output 0 Slow y]%nat.

Theorem five_runs :
  Sound five /\ LivenessRule five /\
  exists s : State five, Reachable s /\
    outputs s = [(0%nat, (2, None), Some (2, None));
                 (4%nat, (1, Some 7%nat), Some (1, Some 7%nat));
                 (0%nat, (1, Some 7%nat), Some (1, Some 7%nat))].
Proof.
  split; [exact five_sound|]. split; [exact five_live|].
  exists (play _ five_script). split; [apply play_reachable|]; now vm_compute.
Qed.
