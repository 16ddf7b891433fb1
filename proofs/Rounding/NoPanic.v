(** No operation of the Rust kernel overflows or indexes out of bounds.

    The kernel's lints refuse every operation that could, unless it names its lemma here. The
    only bounds are the types' own, a [usize] of at least 32 bits, and that a committee comes
    from [Committee::new]. So Rust's arithmetic is that of [N], and results fit their types. *)

From Coq Require Import ZArith ZifyBool ZifyN.
From Prefin Require Export Kernel.Voting Rounding.Check.

(** [total - fault_bound(total)] *)
Lemma finalization_threshold_no_panic total : fault_bound total <= total.
Proof. unfold fault_bound, saturating_sub. zify. Z.to_euclidean_division_equations. lia. Qed.

(** [fault_bound(total) + 1] *)
Lemma slow_secrecy_no_panic total : total <= U128_MAX -> fault_bound total + 1 <= U128_MAX.
Proof.
  assert (0 < U128_MAX) by easy.
  unfold fault_bound, saturating_sub. zify. Z.to_euclidean_division_equations. lia.
Qed.

(** [next - 1], after [next > 0] *)
Lemma is_next_round_no_panic next : (0 <? next) = true -> 1 <= next.
Proof. lia. Qed.

(** [/ batch.max(1)] and [% batch.max(1)] *)
Lemma batch_no_panic batch : N.max batch 1 <> 0.
Proof. lia. Qed.

(** [epoch - 1], after [epoch == 0] has failed *)
Lemma knows_committee_no_panic epoch : (epoch =? 0) = false -> 1 <= epoch.
Proof. lia. Qed.

(** [party as u64 + 1] *)
Lemma includes_honest_member_no_panic party : party <= U32_MAX -> party + 1 <= U64_MAX.
Proof. assert (U32_MAX < U64_MAX) by easy. lia. Qed.

(** [members[i]] and [stakes[i]], after the tests on [i] *)
Lemma coalition_no_panic self committee party :
  let i := N.to_nat (party_index party) in
  ((party_index party <? len (members self)) = true -> (i < length (members self))%nat) /\
  (committee_contains committee party = true -> (i < length (committee_stakes committee))%nat).
Proof. unfold committee_contains, len. lia. Qed.

(** [len as u32] loses nothing. *)
Lemma committee_parties_no_loss stakes committee :
  committee_new stakes = inl committee -> committee_size committee <= U32_MAX.
Proof. intros (size & _ & ->)%committee_new_iff. now apply (N.le_trans _ _ _ size). Qed.

Lemma relax_len cap stake weight step table :
  table_len (relax cap stake weight step table) = table_len table.
Proof. unfold relax. now destruct (_ <? _). Qed.

Lemma joins_len cap validators table :
  table_len (fold_left (join cap) validators table) = table_len table.
Proof.
  revert table; induction validators as [|[stake weight] rest IH]; intros table; [easy|].
  cbn [fold_left]. rewrite IH. unfold join. destruct (0 <? weight); [|easy].
  apply (for_range_invariant (fun _ t => table_len t = table_len table)); [easy|].
  intros. now rewrite relax_len.
Qed.

Lemma least_stakes_len stakes weights cap :
  table_len (least_stakes stakes weights cap) = N.min cap MAX_TOTAL_WEIGHT + 1.
Proof. unfold least_stakes. now rewrite joins_len. Qed.

(** [cap + 1], [cap - step] and the indices of [least], whose length never changes ([relax_len]).
    [stakes[i]] and [weights[i]] run below both lengths, as [combine] does. *)
Lemma least_stakes_no_panic stakes weights given :
  let cap := N.min given MAX_TOTAL_WEIGHT in
  let size := table_len (least_stakes stakes weights given) in
  cap + 1 <= U32_MAX /\ 0 < size /\
  forall step weight, step < cap -> cap - step < size /\ saturating_sub (cap - step) weight < size.
Proof.
  rewrite least_stakes_len. pose proof weight_limits. unfold saturating_sub. repeat split; lia.
Qed.

Lemma least_stakes_fits stakes weights cap : fits_u128 (least_stakes stakes weights cap).
Proof.
  unfold least_stakes. rewrite <- fold_left_rev_right.
  induction (rev _); [apply first_table_fits|now apply join_fits].
Qed.

(** [least_stakes(..)[threshold]] *)
Lemma least_revealing_stake_no_panic committee weights threshold :
  is_well_formed committee weights && (threshold <=? total_weight weights) = true ->
  threshold < table_len (least_stakes (committee_stakes committee) weights threshold).
Proof. rewrite least_stakes_len. unfold is_well_formed. lia. Qed.

(** [total - others] *)
Lemma greatest_failing_stake_no_panic stakes committee weights blocking others :
  committee_new stakes = inl committee ->
  least_revealing_stake committee weights blocking = Some others ->
  others <= committee_total committee.
Proof.
  intros valid found. pose proof (least_revealing_stake_spec _ _ weights valid blocking) as spec.
  rewrite found, <- (is_well_formed_iff _ _ _ valid) in spec. destruct spec as ((A & _ & <-) & _).
  - unfold least_revealing_stake in found. now destruct (is_well_formed _ _).
  - rewrite (proj2 (committee_fields _ _ valid)). apply sum_over_le_total.
Qed.

Definition fits_u64 (state : VotingState) : Prop :=
  last_voted state <= U64_MAX /\ last_timeout state <= U64_MAX /\ high_qc state <= U64_MAX.

Lemma voting_state_fits state round qc_round :
  fits_u64 state -> round <= U64_MAX -> qc_round <= U64_MAX ->
  fits_u64 (after_qc state qc_round) /\ fits_u64 (after_vote state round qc_round) /\
  fits_u64 (after_timeout state round).
Proof. unfold fits_u64; cbn -[U64_MAX]. destruct (_ <? _); lia. Qed.
