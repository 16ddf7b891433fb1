(** What holds in every reachable state of Algorithms 1, 2 and 3. *)

From Prefin Require Export Btc.Protocol Btc.Logs.

Section Invariant.
  Context {b : Btc}.
  Implicit Types (s t : State b) (a : Action b) (i j : Party) (k : Path) (x : Statement (Msg b)).

  (** * Steps *)

  Lemma step_steps (allowed : Action b -> Prop) s a t :
    allowed a -> Step s a t -> Steps allowed s t.
  Proof. econstructor; [constructor|eauto]. Qed.

  Lemma steps_trans allowed s t u : Steps allowed s t -> Steps allowed t u -> Steps allowed s u.
  Proof. apply reachable_trans. Qed.

  Lemma steps_weaken (P Q : Action b -> Prop) s t :
    (forall a, P a -> Q a) -> Steps P s t -> Steps Q s t.
  Proof. intros sub. induction 1 as [|? ? _ ? (a & ? & ?)]; econstructor; eauto. Qed.

  Lemma steps_later allowed s t : Steps allowed s t -> Later s t.
  Proof. now apply steps_weaken. Qed.

  Lemma step_later s a t : Step s a t -> Later s t.
  Proof. now apply step_steps. Qed.

  Lemma steps_reachable allowed s t : Reachable s -> Steps allowed s t -> Reachable t.
  Proof. intros reached later%steps_later. exact (steps_trans _ _ _ _ reached later). Qed.

  Lemma reachable_induction (P : State b -> Prop) :
    P (Init b) -> (forall s a t, Reachable s -> P s -> Step s a t -> P t) ->
    forall s, Reachable s -> P s.
  Proof.
    intros start kept. apply reachable_invariant; [easy|]. intros s t ? ? (a & _ & ?). eauto.
  Qed.

  Record Extends s t : Prop := {
    prefinalized_grows : incl (prefinalized s) (prefinalized t);
    finalized_grows : incl (finalized s) (finalized t);
    released_grows : incl (released s) (released t);
    received_grows : incl (received s) (received t);
    outputs_grows : incl (outputs s) (outputs t);
  }.

  Lemma steps_extend allowed s t : Steps allowed s t -> Extends s t.
  Proof.
    induction 1 as [|t ? _ [] (a & _ & [])]; split; cbn; auto using incl_refl, incl_appr.
  Qed.

  Lemma last_finalized_grows allowed s t i :
    Steps allowed s t -> last_finalized s i <= last_finalized t i.
  Proof. intros []%steps_extend. now apply last_round_mono. Qed.

  Lemma last_output_grows allowed s t i : Steps allowed s t -> last_output s i <= last_output t i.
  Proof. intros []%steps_extend. now apply last_round_mono, incl_map. Qed.

  Lemma held_In s i k x entry : In entry (held s i k x) <-> In (i, (k, x), entry) (received s).
  Proof.
    unfold held. rewrite in_map_iff. split.
    - intros ([key ?] & <- & [? found%same_iff]%filter_In). cbn in found. now subst key.
    - exists (i, (k, x), entry). now rewrite filter_In, same_iff.
  Qed.

  (** [i] holds a verified share from [j]. *)
  Definition holds s i k x : Parties := senders (held s i k x).

  Lemma holds_iff s i k x j :
    holds s i k x j = true <-> exists share, In (i, (k, x), (j, share)) (received s).
  Proof. unfold holds. rewrite senders_In. now setoid_rewrite held_In. Qed.

  Lemma holds_grows allowed s t i k x : Steps allowed s t -> subset (holds s i k x) (holds t i k x).
  Proof. intros []%steps_extend j. rewrite !holds_iff. intros [share ?]. eauto. Qed.

  Lemma output_enabled_iff s i k r v :
    enabled s (Output i k (r, v)) = true <->
    r = last_output s i + 1 /\ In (i, (r, v)) (finalized s) /\ In k (sharings (path b))
    /\ enough b k (holds s i k (r, v)) = true.
  Proof.
    cbn [enabled]. unfold may_output.
    rewrite !andb_true_iff, is_next_round_iff, N.leb_le, who_In, existsb_same.
    pose proof (last_round_ge (finalized s) i r v). tauto.
  Qed.

  Lemma is_known_iff s x : is_known s x = true <-> Knows s x.
  Proof. apply existsb_exists. Qed.

  Lemma adopt_enabled_iff s i r v sigma :
    enabled s (Adopt i (r, v) sigma) = true <->
    r = last_output s i + 1 /\ In (i, (r, v)) (finalized s)
    /\ verify (scheme b) (r, v) sigma = true /\ Knows s (r, v).
  Proof.
    cbn [enabled]. unfold may_output.
    rewrite !andb_true_iff, is_next_round_iff, N.leb_le, who_In, is_known_iff.
    pose proof (last_round_ge (finalized s) i r v). tauto.
  Qed.

  Lemma finalize_enabled_iff s i r v :
    enabled s (ByHost (Finalize i (r, v))) = true <-> honest b i = true /\
    r = last_finalized s i + 1.
  Proof. cbn. unfold may_finalize. now rewrite andb_true_iff, is_next_round_iff. Qed.

  Lemma releases_iff s a i k x :
    In (i, (k, x)) (releases s a) <->
    a = ByHost (Prefinalize i x) /\ share_at_prefinalize (path b) = Some k \/
    a = ByHost (Finalize i x) /\ share_at_finalize (path b) (who (prefinalized s) x i) = Some k.
  Proof.
    split.
    - destruct a as [[|j y|j y]| | |]; cbn; try easy.
      + destruct (share_at_prefinalize _); [intros [[= -> -> ->]|[]]; auto|easy].
      + destruct (share_at_finalize _ _) eqn:sharing; [intros [[= -> -> ->]|[]]; auto|easy].
    - intros [[-> sharing]|[-> sharing]]; cbn; rewrite sharing; now left.
  Qed.

  Lemma received_after s a h i k x j share :
    In (i, (k, x), (j, share)) (received (after s a h)) ->
    In (i, (k, x), (j, share)) (received s) \/ a = Receive i j k x share \/
    j = i /\ share = peval (scheme b) k i x /\ In (i, (k, x)) (releases s a).
  Proof.
    cbn. intros [new|old]%in_app_or; [right|now left]. destruct a; [right|left|easy..].
    - apply in_map_iff in new as ([? [? ?]] & [= -> -> -> <- <-] & ?). auto.
    - now destruct new as [[= -> -> -> -> ->]|[]].
  Qed.

  (** * Invariants that hold over any consensus and any cryptosystem *)

  Lemma host_history s : Reachable s -> history (consensus b) (prefinalized s) (host s).
  Proof.
    revert s. apply reachable_induction; [constructor|]. intros s a t _ IH [h _ moves].
    destruct a; cbn; [econstructor; eauto|now subst..].
  Qed.

  Lemma finalizer_honest s :
    Reachable s -> forall i x, In (i, x) (finalized s) -> honest b i = true.
  Proof.
    revert s. refine (reachable_induction _ _ _); [easy|].
    intros s a t _ IH [h guard _] i x [new|old]%in_app_or; [|eauto].
    destruct a as [[| |j [r v]]| | |]; try easy. destruct new as [[= -> _]|[]].
    now apply andb_prop in guard.
  Qed.

  Lemma finalized_consecutive s : Reachable s -> consecutive (finalized s).
  Proof.
    revert s. apply reachable_induction; [constructor|]. intros s a t _ IH [h guard _].
    destruct a as [[| |i [r v]]| | |]; try exact IH.
    apply finalize_enabled_iff in guard as [_ ->]. now constructor.
  Qed.

  Lemma outputs_consecutive s : Reachable s -> consecutive (map fst (outputs s)).
  Proof.
    revert s. apply reachable_induction; [constructor|]. intros s a t _ IH [h guard _].
    destruct a as [| |i k [r v]|i [r v] sigma]; try exact IH.
    - apply output_enabled_iff in guard as [-> _]. now constructor.
    - apply adopt_enabled_iff in guard as [-> _]. now constructor.
  Qed.

  Lemma finalized_upto s i r :
    Reachable s -> 0 < r <= last_finalized s i -> exists v, In (i, (r, v)) (finalized s).
  Proof. intros ?%finalized_consecutive. now apply consecutive_gapless. Qed.

  Lemma output_upto s i r :
    Reachable s -> 0 < r <= last_output s i -> exists v sigma, In (i, (r, v), sigma) (outputs s).
  Proof.
    intros ordered%outputs_consecutive range.
    destruct (consecutive_gapless _ _ _ ordered range) as (v & ([? sigma] & found & ?)%in_map_iff).
    cbn in found. subst. eauto.
  Qed.

  Lemma released_why s :
    Reachable s -> forall i k x, In (i, (k, x)) (released s) ->
    In (i, x) (finalized s) \/ k <> Slow /\ In (i, x) (prefinalized s).
  Proof.
    revert s. refine (reachable_induction _ _ _); [easy|].
    intros s a t _ IH [h _ _] i k x [new|old%IH]%in_app_or.
    - apply releases_iff in new as [[-> sharing]|[-> _]]; cbn; [right|auto].
      split; [|auto]. now destruct (path b), k.
    - cbn. rewrite !in_app_iff. tauto.
  Qed.

  Lemma prefinalizer_released s k :
    share_at_prefinalize (path b) = Some k ->
    Reachable s -> forall i x, In (i, x) (prefinalized s) -> In (i, (k, x)) (released s).
  Proof.
    intros sharing. revert s. refine (reachable_induction _ _ _); [easy|].
    intros s a t _ IH [h _ _] i x [new|old]%in_app_or; apply in_or_app; [left|auto].
    destruct a as [[]| | |]; try easy. destruct new as [[= -> ->]|[]]. apply releases_iff. auto.
  Qed.

  (** This fails for Algorithm 2 as printed (L1). *)
  Lemma finalizer_released s :
    Reachable s -> forall i x, In (i, x) (finalized s) ->
    In (i, (final_sharing (path b), x)) (released s).
  Proof.
    revert s. refine (reachable_induction _ _ _); [easy|].
    intros s a t reached IH [h _ _] i x [new|old]%in_app_or; apply in_or_app; [|auto].
    destruct a as [[]| | |]; try easy. destruct new as [[= -> ->]|[]]. rewrite releases_iff.
    pose proof (fun k sharing => prefinalizer_released s k sharing reached i x) as early.
    destruct (path b); cbn; auto. destruct (who _ x i) eqn:sent; auto.
    right. now apply early, who_In.
  Qed.

  Lemma holds_own s :
    Reachable s -> forall i k x, In (i, (k, x)) (released s) -> holds s i k x i = true.
  Proof.
    revert s. refine (reachable_induction _ _ _); [easy|].
    intros s a t _ IH step i k x.
    pose proof (holds_grows _ _ _ i k x (step_later _ _ _ step)) as grows.
    destruct step. intros [new|old]%in_app_or; [|auto]. apply holds_iff.
    exists (peval (scheme b) k i x). apply in_or_app. left. destruct a; try easy.
    apply in_map_iff. now exists (i, (k, x)).
  Qed.

  Lemma holds_sent s i k x :
    Reachable s -> subset (holds s i k x) (union (corrupt b) (who (released s) (k, x))).
  Proof.
    revert s. apply reachable_induction; [easy|].
    intros s a t _ IH [h guard _] j [share got%received_after]%holds_iff.
    assert (grows := union_mono (corrupt b) _ _
                       (who_mono (released s) _ (k, x) (incl_appr (releases s a) (incl_refl _)))).
    destruct got as [old|[->|(-> & _ & own)]].
    - apply grows, IH, holds_iff. eauto.
    - apply grows. now apply andb_prop in guard as [[_ ?]%andb_prop _].
    - apply union_iff. right. apply who_In, in_or_app. auto.
  Qed.

  (** A party outputs only what it has finalized, and what enough shares have been sent for. *)
  Lemma output_why s :
    Reachable s -> forall i x sigma, In (i, x, sigma) (outputs s) ->
    In (i, x) (finalized s) /\ Knows s x.
  Proof.
    revert s. refine (reachable_induction _ _ _); [easy|].
    intros s a t reached IH step i x sigma out.
    assert (In (i, x) (finalized s) /\ Knows s x) as (done & k & used & big).
    { destruct step as [h guard _]. apply in_app_or in out as [new|old]; [|eauto].
      destruct a as [| |j k [r v]|j [r v] ?]; try easy; destruct new as [[= -> <- _]|[]].
      - apply output_enabled_iff in guard as (_ & ? & ? & big). split; [easy|].
        exists k. split; [easy|]. revert big. now apply reaches_mono, holds_sent.
      - now apply adopt_enabled_iff in guard. }
    apply step_later, steps_extend in step. split; [now apply step|].
    exists k. split; [easy|]. revert big. apply reaches_mono, union_mono, who_mono, step.
  Qed.

  (** * Invariants of a sound system *)

  Hypothesis sound : Sound b.

  Lemma received_valid s :
    Reachable s -> forall i k x j share,
    In (i, (k, x), (j, share)) (received s) -> pver (scheme b) k j x share = true.
  Proof.
    revert s. refine (reachable_induction _ _ _); [easy|].
    intros s a t _ IH [h guard _] i k x j share [old|[->|(-> & -> & _)]]%received_after.
    - eauto.
    - now apply andb_prop in guard.
    - apply (robust b sound).
  Qed.

  Lemma output_is_eval s :
    Reachable s -> forall i x sigma, In (i, x, sigma) (outputs s) -> sigma = eval (scheme b) x.
  Proof.
    revert s. refine (reachable_induction _ _ _); [easy|].
    intros s a t reached IH [h guard _] i x sigma [new|old]%in_app_or; [|eauto].
    destruct a as [| |j k [r v]|j [r v] ?]; try easy; destruct new as [[= -> <- <-]|[]].
    - apply output_enabled_iff in guard.
      apply (valid_shares_combine _ _ (robust b sound)); [|apply guard].
      intros j share ?%held_In. eapply received_valid; eauto.
    - apply adopt_enabled_iff in guard. now apply (only_eval_verifies _ _ (robust b sound)).
  Qed.

  Lemma decided_later allowed s t x :
    Reachable s -> Steps allowed s t -> Decided s x -> Decided t x.
  Proof.
    intros reached. induction 1 as [|t ? later IH (a & _ & [h _ moves])]; [easy|]. intros known%IH.
    destruct a; [|now subst..].
    pose proof (host_history _ (steps_reachable _ _ _ reached later)) as run.
    exact (decided_stays _ _ _ (mbb_ft b sound) _ _ _ _ _ run moves known).
  Qed.

  Lemma decided_unique s r v v' : Reachable s -> Decided s (r, v) -> Decided s (r, v') -> v = v'.
  Proof. intros run%host_history. exact (decided_once _ _ _ (mbb_ft b sound) _ _ _ _ _ run). Qed.

  Lemma quorum_decided s x :
    Reachable s -> threshold_met (stakes b) (corrupt b) (prefinalized s) x -> Decided s x.
  Proof. intros run%host_history. exact (threshold_decides _ _ _ (mbb_ft b sound) _ _ _ run). Qed.

  Lemma finalized_decided s : Reachable s -> forall i x, In (i, x) (finalized s) -> Decided s x.
  Proof.
    revert s. refine (reachable_induction _ _ _); [easy|]. intros s a t reached IH step i x done.
    apply (decided_later _ _ _ _ reached (step_later _ _ _ step)).
    destruct step as [h _ moves]. apply in_app_or in done as [new|old]; [|eauto].
    destruct a as [[]| | |]; try easy. destruct new as [[= -> ->]|[]].
    eapply (finalizes_decided _ _ _ (mbb_ft b sound)); eauto using host_history.
  Qed.

  Lemma finalized_agree s i j r v v' :
    Reachable s -> In (i, (r, v)) (finalized s) -> In (j, (r, v')) (finalized s) -> v = v'.
  Proof. eauto using decided_unique, finalized_decided. Qed.
End Invariant.
