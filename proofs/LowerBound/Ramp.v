(** Theorem 1: a real ramp costs a step, and a message delay. *)

From Prefin Require Export LowerBound.Protocol.

Lemma moves_lead p allowed s t : Moves p allowed s t -> Leads p s t.
Proof. induction 1 as [|? ? _ ? (actor & _ & ?)]; econstructor; eauto. Qed.

Lemma possible_moves p allowed s t : Possible p s -> Moves p allowed s t -> Possible p t.
Proof. intros before run%moves_lead. exact (reachable_trans _ _ _ _ before run). Qed.

Lemma set_grows p set allowed s t :
  GrowsByActor p set -> Moves p allowed s t -> subset (set s) (set t).
Proof.
  intros [_ grows]. induction 1 as [|? ? _ IH (actor & _ & [sub _]%grows)]; intros i; auto.
Qed.

Lemma with_faulty_mono p k A B : subset A B -> with_faulty p k A <= with_faulty p k B.
Proof.
  intros sub. apply sum_over_mono. intros i. unfold union. rewrite !orb_true_iff. intuition.
Qed.

Lemma run_leads p s run len m n :
  RunFrom p s run len -> (m <= n)%nat -> (n <= len)%nat -> Leads p (run m) (run n).
Proof.
  intros [_ steps]. induction 1 as [|n _ IH]; intros bound; [constructor|].
  destruct (steps n bound). econstructor; [apply IH; lia|eauto].
Qed.

Lemma leak_or_not p v s : Leak p v s \/ ~ Leak p v s.
Proof.
  unfold Leak. rewrite <- Exists_exists. edestruct Exists_dec; [|left|right]; [|eassumption..].
  intros k. destruct (N.leb_spec0 (t_sec p k) (with_faulty p k (Sh k s v))); auto.
Qed.

Section Ramp.
  Variables (p : Protocol) (v : Value p).
  Hypothesis growth : H1_growth p v.

  Lemma threshold_starts_false t_fin :
    sum_over (party_stakes p) (faulty p) < t_fin -> ~ Threshold p t_fin v (start p).
  Proof.
    unfold Threshold. rewrite (sum_over_ext _ (union _ _) (faulty p)); [lia|].
    intros i. unfold union. now rewrite (proj1 (pre_grows p v growth)), orb_false_r.
  Qed.

  Hypothesis ramp : H3_real_ramp p.

  (** Even with the share of [h], no sharing reconstructs. *)
  Definition Short (h : Party) (s : Config p) : Prop :=
    forall k, In k (all_sharings p) -> with_faulty p k (union (Sh k s v) (only h)) < t_rec p k.

  Lemma no_leak_short h s : Honest p h -> ~ Leak p v s -> Short h s.
  Proof.
    intros member secret k used. specialize (ramp k h used member).
    destruct (N.le_gt_cases (t_sec p k) (with_faulty p k (Sh k s v)));
      [destruct secret; now exists k|].
    pose proof (sum_over_union (share_weights p k) (union (faulty p) (Sh k s v)) (only h)) as split.
    rewrite sum_over_only in split. unfold with_faulty in *.
    rewrite (sum_over_ext _ _ (union (union (faulty p) (Sh k s v)) (only h))); [lia|].
    intros i. apply orb_assoc.
  Qed.

  Lemma short_not_rec h s : Short h s -> ~ Rec p v s.
  Proof.
    intros short (k & used%short & big). apply N.lt_nge in used. apply used, (N.le_trans _ _ _ big).
    apply with_faulty_mono. intros i sent. unfold union. now rewrite sent.
  Qed.

  Lemma short_step h s actor t :
    moves p s actor t -> (forall i, actor = Some i -> Honest p i -> i = h) -> Short h s ->
    Short h t.
  Proof.
    intros step by_h short k used%short. eapply N.le_lt_trans, used. apply with_faulty_mono.
    intros i. unfold union, only. rewrite !orb_true_iff, PeanoNat.Nat.eqb_eq.
    intros [[|[]]%(proj2 (sh_grows p v growth k) _ _ _ step)|]; auto. right. symmetry. auto.
  Qed.

  Lemma short_alone h s t : Moves p (alone p h) s t -> Short h s -> Short h t.
  Proof.
    induction 1 as [|t u _ IH (actor & by_h & step)]; [easy|]. intros short%IH.
    apply (short_step _ _ _ _ step); [|easy]. intros i -> [_ ?]. destruct by_h; congruence.
  Qed.

  (** The heart of the theorem: one step does not cross the ramp. *)
  Lemma one_step_short s actor t :
    moves p s actor t -> ~ Leak p v s -> exists h, Honest p h /\ Short h t.
  Proof.
    intros step secret.
    assert (exists h, Honest p h /\ forall i, actor = Some i -> Honest p i -> i = h) as (h & ? & ?).
    { destruct (someone_honest p v growth) as [other ?].
      destruct actor as [h|]; [|now exists other].
      destruct (faulty p h) eqn:?, (PeanoNat.Nat.lt_ge_cases h (length (party_stakes p))).
      3: exists h; split; [easy|congruence].
      all: exists other; split; [easy|]; intros i [= <-] []; congruence || lia. }
    eauto using short_step, no_leak_short.
  Qed.

  Lemma short_waits h s : Short h s -> WaitsOneDelay p v h s.
  Proof.
    intros short run len time delay n k collected _ forward used%short sources big.
    apply N.nlt_ge. intros early. apply N.lt_nge in used. apply used, (N.le_trans _ _ _ big).
    apply sum_over_mono. intros j. unfold union, only. rewrite !orb_true_iff, PeanoNat.Nat.eqb_eq.
    intros [|[|[|(m & _ & _ & ?)]]]%sources; auto. specialize (forward m). lia.
  Qed.

  Variable Fin : Config p -> Prop.
  Hypotheses (open_at_start : ~ Fin (start p)) (secrecy : H2_secrecy p v Fin).

  Theorem rec_follows_fin : RecFollowsFin p v Fin.
  Proof.
    intros run len n is_run bound [final first]. pose proof is_run as [from_start steps].
    assert (not_yet : ~ Rec p v (run n)).
    { destruct n as [|n]; [congruence|]. destruct (steps n bound) as [actor step].
      destruct (one_step_short _ _ _ step) as (h & _ & ?%short_not_rec); [|easy].
      intros leak. apply (first n), secrecy; [lia| |easy].
      unfold Possible. rewrite <- from_start. apply (run_leads _ _ _ _ _ _ is_run); lia. }
    split; [easy|]. intros time m increasing _ (k & used & big).
    apply increasing, PeanoNat.Nat.nle_gt.
    intros before. apply not_yet. exists k. split; [easy|].
    apply (N.le_trans _ _ _ big), with_faulty_mono.
    exact (set_grows _ _ _ _ _ (sh_grows p v growth k) (run_leads _ _ _ _ _ _ is_run before bound)).
  Qed.

  Hypothesis attainable : H4_attainable p Fin.

  (** [Fin] need not be decidable, so look for the first state that leaks instead. *)
  Lemma final_and_short : exists h s, Honest p h /\ Possible p s /\ Fin s /\ Short h s.
  Proof.
    set (goal := exists h s, _).
    assert (search : forall s, Possible p s -> ~ Leak p v s \/ goal).
    { induction 1 as [|s t before [secret|] (actor & _ & step)]; [left| |now right].
      - intros leak. apply open_at_start, secrecy; [constructor|easy].
      - destruct (leak_or_not p v t); [right|now left].
        destruct (one_step_short _ _ _ step secret) as (h & ? & ?).
        assert (Possible p t) by (econstructor; eauto). exists h, t. auto. }
    destruct attainable as (s & possible & ?), (search s possible); [|easy].
    destruct (someone_honest p v growth) as [h ?]. exists h, s. auto using no_leak_short.
  Qed.

  Theorem fin_without_rec : exists s, Possible p s /\ Fin s /\ ~ Rec p v s.
  Proof. destruct final_and_short as (h & s & _ & ? & ? & ?%short_not_rec). eauto. Qed.

  Theorem someone_waits : H5_finalizes_alone p v Fin -> SomeoneWaits p v.
  Proof.
    intros finalizes. destruct final_and_short as (h & s & member & possible & final & short).
    destruct (finalizes s h possible final member) as (t & run & ?).
    apply (short_alone _ _ _ run) in short. exists h, t.
    pose proof (possible_moves _ _ _ _ possible run). pose proof (short_not_rec _ _ short).
    auto 6 using short_waits.
  Qed.
End Ramp.
