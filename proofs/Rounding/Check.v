(** The rounding check is sound and complete: it accepts exactly when no coalition breaks a rule. *)

From Coq Require Import ZifyBool.
From Prefin Require Export Rounding.Knapsack.

Definition well_formed (stakes weights : list N) : Prop :=
  length weights = length stakes /\ total weights <= MAX_TOTAL_WEIGHT.

(** The required rules, for the coalition [A]. *)
Definition keeps_rules (stakes weights : list N) (slow : N) (fast : option N) (A : Parties)
    : Prop :=
  let (S, W) := (sum_over stakes A, sum_over weights A) in
  let t := fault_bound (total stakes) in
  (S <= t -> W < slow) /\
  (total stakes - t <= S -> slow <= W) /\
  (forall threshold, fast = Some threshold -> S < total stakes - t -> W < threshold).

Lemma weight_limits : MAX_TOTAL_WEIGHT + 1 < U32_MAX.
Proof. reflexivity. Qed.

Lemma total_weight_spec weights : total_weight weights = N.min (total weights) U32_MAX.
Proof. now apply saturating_sum. Qed.

Section Check.
  Variables (stakes : list N) (committee : Committee) (weights : list N).
  Hypothesis valid : committee_new stakes = inl committee.
  Notation stake := (sum_over stakes).
  Notation weight := (sum_over weights).

  Lemma committee_fields :
    committee_stakes committee = stakes /\ committee_total committee = total stakes.
  Proof. now apply committee_new_iff in valid as (_ & _ & ->). Qed.

  Lemma is_well_formed_iff : is_well_formed committee weights = true <-> well_formed stakes weights.
  Proof.
    unfold is_well_formed, well_formed, committee_size, len.
    rewrite total_weight_spec, (proj1 committee_fields). pose proof weight_limits. lia.
  Qed.

  Theorem least_revealing_stake_spec threshold :
    well_formed stakes weights ->
    match least_revealing_stake committee weights threshold with
    | Some least =>
        (exists A, threshold <= weight A /\ stake A = least) /\
        forall A, threshold <= weight A -> least <= stake A
    | None => forall A, weight A < threshold
    end.
  Proof.
    intros formed. unfold least_revealing_stake. rewrite (proj2 is_well_formed_iff formed).
    destruct formed as [same light]. pose proof weight_limits.
    rewrite total_weight_spec, N.min_l, (proj1 committee_fields) by lia. cbn [andb].
    destruct (N.leb_spec threshold (total weights)) as [reached|].
    - destruct (least_stakes_spec stakes weights threshold threshold) as (least & [none|]);
        [easy|lia|lia| |easy].
      specialize (least everybody reached). fold (total stakes) in least.
      apply committee_new_iff in valid. pose proof total_limits. unfold UNREACHABLE in none. lia.
    - intros A. pose proof (sum_over_le_total weights A). lia.
  Qed.

  Theorem greatest_failing_stake_spec threshold :
    well_formed stakes weights ->
    match greatest_failing_stake committee weights threshold with
    | Some greatest =>
        (exists A, weight A < threshold /\ stake A = greatest) /\
        forall A, weight A < threshold -> stake A <= greatest
    | None => forall A, threshold <= weight A
    end.
  Proof.
    intros formed. unfold greatest_failing_stake. rewrite (proj2 committee_fields).
    replace (saturating_sub _ threshold) with (total weights + 1 - threshold).
    2:{ unfold saturating_sub, saturating_add. rewrite total_weight_spec.
        destruct formed. pose proof weight_limits. lia. }
    pose proof (least_revealing_stake_spec (total weights + 1 - threshold) formed) as others.
    pose proof (sum_over_complement stakes) as split_stake.
    pose proof (sum_over_complement weights) as split_weight.
    destruct (least_revealing_stake _ _ _).
    - destruct others as ((B & ? & ?) & least). split.
      + exists (complement B). specialize (split_stake B). specialize (split_weight B). lia.
      + intros A. specialize (least (complement A)).
        specialize (split_stake A). specialize (split_weight A). lia.
    - intros A. specialize (others (complement A)). specialize (split_weight A). lia.
  Qed.

  Lemma well_formed_and check (P : Prop) :
    (well_formed stakes weights -> check = true <-> P) ->
    is_well_formed committee weights && check = true <-> well_formed stakes weights /\ P.
  Proof. rewrite andb_true_iff, is_well_formed_iff. tauto. Qed.

  Theorem keeps_secret_iff threshold below :
    keeps_secret committee weights threshold below = true <->
    well_formed stakes weights /\ forall A, stake A < below -> weight A < threshold.
  Proof.
    apply well_formed_and. intros spec%(least_revealing_stake_spec threshold).
    destruct (least_revealing_stake _ _ _); [|easy].
    destruct spec as ((B & ? & ?) & least). split.
    - intros ? A. specialize (least A). lia.
    - intros all. specialize (all B). lia.
  Qed.

  Theorem reconstructs_iff threshold from :
    reconstructs committee weights threshold from = true <->
    well_formed stakes weights /\ forall A, from <= stake A -> threshold <= weight A.
  Proof.
    apply well_formed_and. intros spec%(greatest_failing_stake_spec threshold).
    destruct (greatest_failing_stake _ _ _); [|easy].
    destruct spec as ((B & ? & ?) & greatest). split.
    - intros ? A. specialize (greatest A). lia.
    - intros all. specialize (all B). lia.
  Qed.

  Theorem is_tight_iff threshold :
    is_tight committee weights threshold = true <->
    well_formed stakes weights /\ forall A, threshold <= weight A <-> quorum stakes A.
  Proof.
    unfold is_tight, fast_secrecy, slow_liveness.
    rewrite andb_true_iff, keeps_secret_iff, reconstructs_iff, (proj2 committee_fields).
    setoid_rewrite quorum_iff. split.
    - intros [[? secret] [_ live]]. split; [easy|].
      intros A. specialize (secret A). specialize (live A). lia.
    - intros [? tight]. split; (split; [easy|]); intros A; specialize (tight A); lia.
  Qed.

  Theorem accepts_plan_iff slow fast :
    accepts_plan committee weights slow fast = true <->
    well_formed stakes weights /\ forall A, keeps_rules stakes weights slow fast A.
  Proof.
    unfold accepts_plan, slow_secrecy, slow_liveness, fast_secrecy, keeps_rules.
    rewrite !andb_true_iff, keeps_secret_iff, reconstructs_iff, (proj2 committee_fields). split.
    - intros [[[? secret] [_ live]] early]. split; [easy|]. intros A. split; [|split].
      + intros. apply secret. lia.
      + apply live.
      + intros threshold ->. now apply keeps_secret_iff.
    - intros [? rules]. split; [split; (split; [easy|]); intros A|].
      + destruct (rules A) as (secret & _). lia.
      + destruct (rules A) as (_ & live & _). exact live.
      + destruct fast; [|easy]. apply keeps_secret_iff. split; [easy|].
        intros A. destruct (rules A) as (_ & _ & early). now apply early.
  Qed.
End Check.
