(** Rondo-BFT never forks, across any sequence of committees.

    By induction on the height: if only one block can be replayed below it, all who vote at it have
    that block, so one committee. Within that committee the argument is HotStuff's. *)

From Coq Require Import PeanoNat.
From Prefin Require Export Rondo.Invariant.

(** No rival of [block] can be replayed. *)
Definition unrivalled r s (block : Block) : Prop :=
  forall rival, replays r s rival -> height_of rival = height_of block -> rival = block.

Section OneHeight.
  Variables (r : Setup) (s : RondoState) (parent : Block).
  Hypothesis inv : RondoInvariant r s.
  Hypothesis one_parent : unrivalled r s parent.
  Hypothesis few : tolerates r (voters r parent) = true.
  Notation vote phase view block := (Vote phase (height_of parent + 1) view block).
  Notation qc phase view block := (certified r s parent (vote phase view block) = true).

  Lemma one_committee phase view block : has_qc r s (vote phase view block) -> qc phase view block.
  Proof.
    intros (other & replayed & same_height & accepted). cbn in same_height.
    rewrite (one_parent other) in accepted; [easy..|lia].
  Qed.

  Lemma common_signer a b :
    certified r s parent a = true -> certified r s parent b = true ->
    exists p, In (p, a) (sent s) /\ In (p, b) (sent s).
  Proof.
    intros QA QB. destruct (member_quorums_intersect _ _ _ _ few QA QB)
      as (p & [|?%who_In]%union_iff & [|?%who_In]%union_iff & ?); eauto; congruence.
  Qed.

  Lemma qcs_compatible a b :
    certified r s parent a = true -> certified r s parent b = true -> compatible r s a b.
  Proof. intros QA QB. destruct (common_signer _ _ QA QB) as (p & ? & ?). eapply inv; eauto. Qed.

  Lemma qc_supported a : certified r s parent a = true -> supported r s a.
  Proof. intros QA. destruct (common_signer _ _ QA QA) as (p & ? & _). eapply inv; eauto. Qed.

  Lemma qc_was_prepared phase view block : qc phase view block -> qc Prepare view block.
  Proof.
    destruct phase; [easy|now intros ?%qc_supported%one_committee|].
    now intros ?%qc_supported%one_committee%qc_supported%one_committee.
  Qed.

  (** The heart of the proof: from the view of a commitQC on, no other block gets a QC. A later
      prepareQC has a signer who was locked, and who prepared on the strength of a QC in between. *)
  Lemma commit_qc_is_final view block : qc Commit view block ->
    forall later phase other, view <= later -> qc phase later other -> block = other.
  Proof.
    intros committed later. induction later as [later IH] using (well_founded_ind N.lt_wf_0).
    intros phase other [above| <-]%N.lt_eq_cases prepared%qc_was_prepared.
    - destruct (qcs_compatible _ _ committed prepared eq_refl) as [_ lock].
      destruct (lock eq_refl eq_refl above) as (? & between & [? ?] & ?%one_committee). eauto.
    - now apply (qcs_compatible _ _ (qc_was_prepared _ _ _ committed) prepared).
  Qed.

  Lemma commit_qcs_agree v w a b : qc Commit v a -> qc Commit w b -> a = b.
  Proof. intros ? ?. destruct (N.le_ge_cases v w); [|symmetry]; eauto using commit_qc_is_final. Qed.
End OneHeight.

Section Safety.
  Variables (r : Setup) (s : RondoState).
  Hypothesis run : Run r s.
  Let inv := invariant_holds r s run.

  Lemma replays_prefix a b : extends a b -> replays r s a -> replays r s b.
  Proof. induction 1; [easy|]. inversion 1; auto. Qed.

  Lemma replayed_is_unrivalled block :
    replays r s block -> tolerated_along r block = true -> unrivalled r s block.
  Proof.
    induction 1 as [|parent contents view block _ IH committed].
    - intros _ [|] _; cbn; [easy|lia].
    - intros [one_parent%IH few]%andb_prop ? [|other ? ? ? replayed rival]; cbn; [lia|].
      intros same_height. assert (other = parent) as -> by (apply one_parent; [easy|lia]).
      exact (commit_qcs_agree r s parent inv one_parent few _ _ _ _ rival committed).
  Qed.

  (** The fault bound is needed along one of the two chains only. *)
  Theorem replays_are_consistent a b :
    replays r s a -> replays r s b -> tolerated_along r a = true -> consistent a b.
  Proof.
    intros replays_a replays_b few.
    destruct (N.le_ge_cases (height_of b) (height_of a)) as [(c & prefix & ?)%ancestor_at|
                                                             (c & prefix & ?)%ancestor_at].
    - left. rewrite (replayed_is_unrivalled c) with (rival := b);
        eauto using replays_prefix, tolerated_along_prefix.
    - right. rewrite <- (replayed_is_unrivalled a) with (rival := c); eauto using replays_prefix.
  Qed.

  Theorem delivered_replays p block : delivered s p block -> replays r s block.
  Proof. intros prefix. apply (replays_prefix _ _ prefix), inv. Qed.

  Hypothesis few : FaultsAreTolerated r s.

  Lemma delivered_is_unrivalled p block : delivered s p block -> unrivalled r s block.
  Proof.
    intros prefix. apply replayed_is_unrivalled; [now apply (delivered_replays p)|].
    apply (tolerated_along_prefix _ _ _ prefix), few.
  Qed.

  Theorem deliveries_agree p q a b :
    delivered s p a -> delivered s q b -> height_of a = height_of b -> a = b.
  Proof. intros ?%delivered_replays unique%delivered_is_unrivalled. now apply unique. Qed.

  Theorem outsider_follows p chain :
    replays r s (tip (nodes s p)) /\ (replays r s chain -> consistent (tip (nodes s p)) chain).
  Proof.
    split; [apply inv|]. intros ?. apply replays_are_consistent; [apply inv|easy|apply few].
  Qed.

  Theorem chains_are_consistent p q : consistent (tip (nodes s p)) (tip (nodes s q)).
  Proof. apply outsider_follows, inv. Qed.

  Theorem committees_agree p q epoch :
    let a := tip (nodes s p) in let b := tip (nodes s q) in
    knows_committee (height_of a) epoch (batch r) = true ->
    knows_committee (height_of b) epoch (batch r) = true ->
    committee r a epoch = committee r b epoch.
  Proof.
    intros a b ? ?. destruct (chains_are_consistent p q); [|symmetry]; now apply committee_is_fixed.
  Qed.

  Theorem voters_agree p q a b :
    delivered s p a -> delivered s q b ->
    epoch_of (height_of a + 1) (batch r) = epoch_of (height_of b + 1) (batch r) ->
    voters r a = voters r b.
  Proof.
    intros has_a has_b same_epoch. unfold voters.
    destruct (replays_are_consistent a b); eauto using delivered_replays, tolerated_along_prefix.
    - rewrite same_epoch. auto using committee_is_fixed, voters_are_known.
    - rewrite <- same_epoch. symmetry. auto using committee_is_fixed, voters_are_known.
  Qed.

  (** Delivery does not check a block, but an honest member of its prepareQC did. *)
  Theorem delivered_is_valid p parent contents :
    delivered s p (Child parent contents) ->
    is_valid r (Child parent contents) = true /\ tolerates r (voters r parent) = true.
  Proof.
    intros prefix. destruct (andb_prop _ _ (tolerated_along_prefix r _ _ prefix (few p))) as [? ok].
    apply delivered_replays in prefix. inversion prefix as [|? ? view ? replayed committed]; subst.
    apply qc_was_prepared, qc_supported in committed; auto using replayed_is_unrivalled.
  Qed.

  Theorem some_dealer_is_honest p parent contents :
    let block := Child parent contents in
    delivered s p block -> opens_epoch (height_of block) (batch r) = true ->
    exists i dealer, In i (dealers contents) /\
      nth_error (voters r parent) (N.to_nat i) = Some dealer /\ corrupt_keys r dealer = false.
  Proof.
    intros block [[valid _]%andb_prop ok]%delivered_is_valid opens. unfold block in opens.
    rewrite opens in valid. now apply enough_dealers_include_honest.
  Qed.
End Safety.

(** Chains only grow, so the theorems above also compare nodes at different times. *)
Theorem chains_only_grow r s t p block :
  reachable (rondo_step r) s t -> delivered s p block -> delivered t p block.
Proof.
  induction 1 as [|t ? _ IH [q move _ guard]]; [easy|]. intros earlier%IH. unfold delivered. cbn.
  destruct (Nat.eqb_spec p q) as [<-|]; [|easy]. destruct move; try exact earlier.
  apply andb_prop in guard as [[[contents ->]%is_child_inv _]%andb_prop _]. now constructor.
Qed.
