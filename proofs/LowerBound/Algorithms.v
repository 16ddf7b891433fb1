(** Algorithms 1, 2 and 3 meet the hypotheses of Theorem 1, H3 aside. *)

From Prefin Require Export LowerBound.View LowerBound.Finality Btc.IdealProgress Btc.Tight.

Section AnyConsensus.
  Variables (b : Btc) (sec : Path -> N) (r : N).
  Notation p := (view b sec r).

  Lemma view_moves (allowed : Actor -> Prop) s t :
    Moves p allowed s t <-> Steps (fun a => allowed (actor_of a)) s t.
  Proof.
    split.
    - induction 1 as [|? ? _ ? (? & ? & a & <- & ?)]; econstructor; eauto.
    - induction 1 as [|? ? _ ? (a & ? & ?)]; econstructor; cbn; eauto.
  Qed.

  Lemma view_leads s t : Leads p s t <-> Later s t.
  Proof. apply view_moves. Qed.

  Lemma view_possible s : Possible p s <-> Reachable s.
  Proof. apply view_moves. Qed.

  Lemma view_honest i : Honest p i <-> honest b i = true.
  Proof. now rewrite honest_iff. Qed.

  Lemma view_leak v s : Leak p v s <-> Exposed sec s (r, v).
  Proof. unfold Exposed, reaches_threshold. now setoid_rewrite N.leb_le. Qed.

  Lemma view_rec v s : Rec p v s <-> Knows s (r, v).
  Proof. unfold Knows, Exposed, reaches_threshold. now setoid_rewrite N.leb_le. Qed.

  Lemma view_out v s i :
    Out (p := p) s v i = true <-> exists sigma, In (i, (r, v), sigma) (outputs s).
  Proof.
    cbn. rewrite who_In, in_map_iff. split.
    - intros ([? sigma] & found & ?). cbn in found. subst. eauto.
    - intros [sigma ?]. now exists (i, (r, v), sigma).
  Qed.

  Lemma log_grows {X} `{Eq X} (log : State b -> Log X) (x : X) :
    log (Init b) = [] ->
    (forall s a h, exists new, log (after s a h) = new ++ log s /\
       forall i, In (i, x) new ->
       exists y, a = ByHost (Prefinalize i y) \/ a = ByHost (Finalize i y)) ->
    GrowsByActor p (fun s => who (log s) x).
  Proof.
    intros empty adds. split; [cbn; now rewrite empty|]. intros s actor t (a & <- & [h guard _]).
    destruct (adds s a h) as (new & -> & by_actor). split; [apply who_mono, incl_appr, incl_refl|].
    intros i. rewrite !who_In, view_honest.
    intros [([] & [->| ->])%by_actor|]%in_app_or; [right..|now left]; now apply andb_prop in guard.
  Qed.

  Hypothesis sound : Sound b.

  Theorem view_growth v : H1_growth p v.
  Proof.
    split; [setoid_rewrite view_honest; now apply some_honest| |intros k|].
    all: apply log_grows; [easy|]; intros s a h; eexists; (split; [reflexivity|]); intros i.
    - destruct a as [[]| | |]; try easy. intros [[= -> ->]|[]]. eauto.
    - intros [[-> _]|[-> _]]%releases_iff; eauto.
    - destruct a as [[]| | |]; try easy. intros [[= -> ->]|[]]. eauto.
  Qed.

  Lemma few_faulty : sum_over (stakes b) (corrupt b) < t_fin b.
  Proof.
    apply N.nle_gt. intros big%quorum_iff. revert big.
    now apply (corrupt_no_quorum _ _ _ (few_corrupt b sound)).
  Qed.

  Hypothesis rules : SecrecyRules b sec.

  Theorem view_secrecy v : H2_secrecy p v (fun s => Decided s (r, v)).
  Proof. intros s ?%view_possible ?%view_leak. now apply (exposed_decided b sound sec). Qed.
End AnyConsensus.

Theorem view_meets_h1_h2 b sec r v :
  Sound b -> SecrecyRules b sec ->
  H1_growth (view b sec r) v /\ H2_secrecy (view b sec r) v (fun s => Decided s (r, v)).
Proof. auto using view_growth, view_secrecy. Qed.

Section OverIdeal.
  Variables (base : Btc) (sec : Path -> N) (r : N).
  Notation b := (over_ideal base).
  Notation p := (view b sec r).
  Hypotheses (sound : Sound b) (positive : 0 < r).

  Lemma view_threshold v s : Possible p s -> Threshold p (t_fin b) v s <-> Decided s (r, v).
  Proof. intros ?%view_possible. rewrite ideal_decided by easy. symmetry. apply quorum_iff. Qed.

  Lemma view_finalizes_alone v : H5_finalizes_alone p v (Threshold p (t_fin b) v).
  Proof.
    intros s h possible known%view_threshold member%view_honest; [|easy].
    apply view_possible in possible.
    destruct (can_finalize base sound s h r v) as (t & run & ?); auto.
    exists t. split; [|now apply who_In]. apply view_moves. revert run. apply steps_weaken.
    intros a [x ->]. now left.
  Qed.

  Lemma view_attainable v : H4_attainable p (Threshold p (t_fin b) v).
  Proof.
    destruct (can_decide_anything base sound r v positive) as (s & reached & ?).
    apply (view_possible b sec r) in reached. exists s. now rewrite view_threshold.
  Qed.

  Theorem ideal_meets_hypotheses : SecrecyRules b sec -> forall v, MeetsAllButH3 p (t_fin b) v.
  Proof.
    intros rules v. split; [exact (few_faulty b sound)|]. split; [now apply view_growth|].
    split; [|auto using view_attainable, view_finalizes_alone].
    intros s ? ?. apply view_threshold; [easy|]. now apply (view_secrecy b sec r).
  Qed.

  Theorem ideal_meets_definition8 : SecrecyRules b sec -> LivenessRule b -> Definition8 p.
  Proof.
    intros rules live. split.
    - intros s t i v v' reached%view_possible later%view_leads done%who_In done'%who_In.
      apply (steps_extend _ _ _ later) in done.
      exact (finalized_agree sound _ _ _ _ _ _ (steps_reachable _ _ _ reached later) done done').
    - intros s i v reached%view_possible [sigma out]%view_out. apply who_In.
      now apply (output_why _ reached) in out.
    - intros s i ?%view_possible ?%view_honest.
      destruct (can_output base sound live s i r) as (t & v & sigma & ? & ?); [easy..|].
      exists t, v. rewrite view_leads, view_out. eauto.
    - intros s i v v' reached%view_possible _ [sigma out]%view_out leak%view_leak.
      apply (output_why _ reached) in out as [done%(finalized_decided sound _ reached) _].
      apply (exposed_decided b sound) in leak; [|easy..].
      exact (decided_unique sound _ _ _ _ reached leak done).
  Qed.

  Theorem tight_escapes :
    LivenessRule b -> path b = Tight -> SecrecyRules b sec -> forall v,
    MeetsAllButH3 p (t_fin b) v /\ ~ H3_real_ramp p /\
    forall s, Possible p s -> Threshold p (t_fin b) v s <-> Rec p v s.
  Proof.
    intros live tight rules v. pose proof (ideal_meets_hypotheses rules v) as meets.
    assert (at_once : forall s, Possible p s -> Threshold p (t_fin b) v s <-> Rec p v s).
    { intros s possible. rewrite view_threshold, view_rec by easy. apply view_possible in possible.
      apply tight_decided_iff_known; [easy..|apply ideal_only_threshold|easy|easy]. }
    split; [easy|]. split; [|easy]. intros ramp.
    destruct meets as (few & growth & secrecy & some & _).
    apply (threshold_starts_false p v growth) in few.
    destruct (fin_without_rec p v growth ramp _ few secrecy some) as (s & ? & ? & []).
    now apply at_once.
  Qed.
End OverIdeal.
