(** The kernel's [Committee] and [Coalition] count stake as [sum_over] does. *)

From Coq Require Import PeanoNat ZifyBool.
From Prefin Require Export Common.Stake Kernel.Committee.

Lemma total_cons x rest : total (x :: rest) = x + total rest.
Proof. reflexivity. Qed.

Lemma saturating_sum max amounts start :
  start <= max -> fold_left (saturating_add max) amounts start = N.min (start + total amounts) max.
Proof.
  revert start; induction amounts as [|x rest IH]; intros start fits; [cbn; lia|].
  cbn [fold_left]. rewrite total_cons, IH; unfold saturating_add; lia.
Qed.

Lemma total_limits : MAX_TOTAL < U128_MAX.
Proof. reflexivity. Qed.

(** The bounds under which the theorems speak of the Rust are exactly those that it checks. *)
Theorem committee_new_iff stakes committee :
  committee_new stakes = inl committee <->
  len stakes <= MAX_SIZE /\ 0 < total stakes <= MAX_TOTAL /\
  committee = {| committee_stakes := stakes; committee_total := total stakes |}.
Proof.
  unfold committee_new. rewrite saturating_sum, N.add_0_l by easy. pose proof total_limits.
  destruct (_ <? _) eqn:size; [split; [easy|lia]|].
  destruct (_ =? _) eqn:zero; [split; [easy|lia]|].
  destruct (MAX_TOTAL <? _) eqn:much; [split; [easy|lia]|].
  rewrite N.min_l by lia. split; [intros [= <-]|now intros (_ & _ & ->)].
  repeat split; lia.
Qed.

Lemma mark_length members i : length (mark members i) = length members.
Proof. revert i; induction members; intros [|i]; cbn; auto. Qed.

Lemma mark_nth members i p :
  (i < length members)%nat -> nth p (mark members i) false = Nat.eqb i p || nth p members false.
Proof.
  revert i p; induction members as [|? ? IH]; intros [|i] [|p] ?; cbn in *; try easy.
  apply IH. lia.
Qed.

Lemma sum_over_ext_below amounts A B :
  (forall p, (p < length amounts)%nat -> A p = B p) -> sum_over amounts A = sum_over amounts B.
Proof.
  revert A B; induction amounts as [|x rest IH]; intros A B same; cbn in *; [easy|].
  rewrite same by lia. f_equal. apply IH. intros. apply same. lia.
Qed.

Lemma sum_over_insert amounts A p :
  A p = false -> sum_over amounts (union (only p) A) = sum_over amounts A + nth p amounts 0.
Proof.
  intros new. pose proof (sum_over_union_inter amounts (only p) A) as sums.
  rewrite (sum_over_ext _ (inter _ _) nobody), sum_over_nobody, sum_over_only in sums; [lia|].
  intros q. unfold inter, only. now destruct (Nat.eqb_spec p q) as [<-|].
Qed.

(** [Coalition::new], then [add] for each of [parties], the last of the list first. *)
Definition coalition_of (committee : Committee) (parties : list Party) : Coalition :=
  fold_right (fun p coalition => fst (coalition_add coalition committee (N.of_nat p)))
    (coalition_new committee) parties.

Section Coalition.
  Variables (stakes : list N) (committee : Committee).
  Hypothesis valid : committee_new stakes = inl committee.

  Lemma coalition_of_spec parties (coalition := coalition_of committee parties) :
    length (members coalition) = length stakes /\
    (forall p, (p < length stakes)%nat -> nth p (members coalition) false = among parties p) /\
    coalition_stake coalition = sum_over stakes (among parties) /\
    coalition_total coalition = total stakes.
  Proof.
    subst coalition. apply committee_new_iff in valid as (_ & bounds & ->).
    induction parties as [|p parties (size & member & stake & all)].
    - cbn. rewrite repeat_length. repeat split; [intros; apply nth_repeat|].
      symmetry. apply sum_over_nobody.
    - cbn [coalition_of fold_right]. fold (coalition_of
        {| committee_stakes := stakes; committee_total := total stakes |} parties).
      set (before := coalition_of _ parties) in *.
      assert (cons : forall q, among (p :: parties) q = union (only p) (among parties) q).
      { intros q. unfold union, only. now rewrite Nat.eqb_sym. }
      rewrite (sum_over_ext _ _ _ cons). setoid_rewrite cons.
      unfold coalition_add, committee_contains, party_index, len. rewrite Nat2N.id, size.
      cbn [committee_stakes]. destruct (_ && _) eqn:new; cbn [fst members coalition_stake].
      + rewrite mark_length. repeat split; auto.
        * intros q ?. rewrite mark_nth, member by lia. reflexivity.
        * rewrite stake. unfold saturating_add.
          rewrite <- sum_over_insert by (rewrite <- member; lia).
          pose proof (sum_over_le_total stakes (union (only p) (among parties))).
          pose proof total_limits. lia.
      + assert (same : forall q, (q < length stakes)%nat ->
                         among parties q = union (only p) (among parties) q).
        { intros q ?. unfold union, only. destruct (Nat.eqb_spec p q) as [<-|]; [|easy].
          rewrite <- member; lia. }
        repeat split; auto.
        * intros q ?. rewrite member; auto.
        * rewrite stake. now apply sum_over_ext_below.
  Qed.

  (** Repeats and strangers count for nothing, and no sum saturates. *)
  Theorem coalition_counts_quorums parties :
    coalition_is_quorum (coalition_of committee parties) = true <-> quorum stakes (among parties).
  Proof.
    unfold coalition_is_quorum. now destruct (coalition_of_spec parties) as (_ & _ & -> & ->).
  Qed.
End Coalition.
