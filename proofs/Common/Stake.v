(** Sets of parties, their stake or weight, and quorums. *)

From Prefin Require Export Kernel.Quorum.
From Coq Require Import ZArith ZifyBool ZifyN.

(** A party is a position in the list of stakes. One past its end has no stake and no weight. *)
Definition Party := nat.
Definition Parties := Party -> bool.

Definition nobody : Parties := fun _ => false.
Definition everybody : Parties := fun _ => true.
Definition only (p : Party) : Parties := Nat.eqb p.
Definition among (parties : list Party) : Parties := fun p => existsb (Nat.eqb p) parties.
Definition union (A B : Parties) : Parties := fun p => A p || B p.
Definition inter (A B : Parties) : Parties := fun p => A p && B p.
Definition complement (A : Parties) : Parties := fun p => negb (A p).
Definition subset (A B : Parties) : Prop := forall p, A p = true -> B p = true.

(** The joint stake of [A] if [amounts] are stakes, and its joint weight if they are weights. *)
Fixpoint sum_over (amounts : list N) (A : Parties) : N :=
  match amounts with
  | [] => 0
  | first :: rest => (if A O then first else 0) + sum_over rest (fun p => A (S p))
  end.

Definition total (amounts : list N) : N := sum_over amounts everybody.

Definition quorum (stakes : list N) (Q : Parties) : Prop :=
  is_quorum (sum_over stakes Q) (total stakes) = true.

(** The fault model: there is stake, and [corrupt] holds less than a third of it. *)
Definition tolerated (stakes : list N) (corrupt : Parties) : Prop :=
  0 < total stakes /\ sum_over stakes corrupt <= fault_bound (total stakes).

Lemma sum_over_mono amounts A B : subset A B -> sum_over amounts A <= sum_over amounts B.
Proof.
  revert A B; induction amounts as [|x rest IH]; intros A B sub; cbn; [lia|].
  specialize (IH _ _ (fun p => sub (S p))). specialize (sub O).
  destruct (A O), (B O); lia.
Qed.

Lemma sum_over_ext amounts A B : (forall p, A p = B p) -> sum_over amounts A = sum_over amounts B.
Proof. intros same. apply N.le_antisymm; apply sum_over_mono; intros p; now rewrite same. Qed.

Lemma sum_over_le_total amounts A : sum_over amounts A <= total amounts.
Proof. now apply sum_over_mono. Qed.

Lemma sum_over_nobody amounts : sum_over amounts nobody = 0.
Proof. now induction amounts. Qed.

Lemma sum_over_only amounts p : sum_over amounts (only p) = nth p amounts 0.
Proof.
  revert p; induction amounts as [|x rest IH]; intros [|p]; cbn; [easy..| |apply IH].
  rewrite (sum_over_nobody rest : sum_over rest (fun _ => false) = 0). lia.
Qed.

Lemma sum_over_union_inter amounts A B :
  sum_over amounts (union A B) + sum_over amounts (inter A B)
  = sum_over amounts A + sum_over amounts B.
Proof.
  unfold union, inter. revert A B; induction amounts as [|x rest IH]; intros A B; cbn; [easy|].
  specialize (IH (fun p => A (S p)) (fun p => B (S p))). cbn in IH.
  destruct (A O), (B O); cbn; lia.
Qed.

Lemma sum_over_union amounts A B :
  sum_over amounts (union A B) <= sum_over amounts A + sum_over amounts B.
Proof. pose proof (sum_over_union_inter amounts A B). lia. Qed.

Lemma sum_over_complement amounts A :
  sum_over amounts A + sum_over amounts (complement A) = total amounts.
Proof.
  unfold total, complement, everybody.
  revert A; induction amounts as [|x rest IH]; intros A; cbn; [easy|].
  specialize (IH (fun p => A (S p))). cbn in IH. destruct (A O); cbn; lia.
Qed.

(** Whoever outweighs [B] has a member outside it. *)
Lemma sum_over_lt_witness amounts A B :
  sum_over amounts B < sum_over amounts A ->
  exists p, (p < length amounts)%nat /\ A p = true /\ B p = false.
Proof.
  revert A B; induction amounts as [|x rest IH]; intros A B more; cbn in *; [lia|].
  destruct (A O && negb (B O)) eqn:first; [exists O; lia|].
  destruct (IH (fun p => A (S p)) (fun p => B (S p))) as (p & ? & ?).
  - destruct (A O), (B O); lia.
  - exists (S p). split; [lia|easy].
Qed.

Lemma fault_bound_spec total :
  0 < total -> 3 * fault_bound total < total <= 3 * fault_bound total + 3.
Proof. unfold fault_bound, saturating_sub. zify. Z.to_euclidean_division_equations. lia. Qed.

Lemma quorum_iff stakes Q :
  quorum stakes Q <-> finalization_threshold (total stakes) <= sum_over stakes Q.
Proof. apply N.leb_le. Qed.

Lemma quorum_mono stakes A B : subset A B -> quorum stakes A -> quorum stakes B.
Proof. rewrite !quorum_iff. intros sub%(sum_over_mono stakes). lia. Qed.

Theorem quorum_intersection stakes corrupt A B :
  tolerated stakes corrupt -> quorum stakes A -> quorum stakes B ->
  exists p, (p < length stakes)%nat /\ A p = true /\ B p = true /\ corrupt p = false.
Proof.
  rewrite !quorum_iff. unfold finalization_threshold. intros [some%fault_bound_spec few] QA QB.
  destruct (sum_over_lt_witness stakes (inter A B) corrupt) as (p & ? & both & ?).
  - pose proof (sum_over_union_inter stakes A B).
    pose proof (sum_over_le_total stakes (union A B)). lia.
  - apply andb_prop in both. now exists p.
Qed.

Lemma quorum_has_honest stakes corrupt Q :
  tolerated stakes corrupt -> quorum stakes Q ->
  exists p, (p < length stakes)%nat /\ Q p = true /\ corrupt p = false.
Proof.
  intros few big. destruct (quorum_intersection _ _ _ _ few big big) as (p & ?). now exists p.
Qed.

Lemma honest_quorum stakes corrupt : tolerated stakes corrupt -> quorum stakes (complement corrupt).
Proof.
  rewrite quorum_iff. unfold finalization_threshold. intros [_ few].
  pose proof (sum_over_complement stakes corrupt). lia.
Qed.
