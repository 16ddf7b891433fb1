(** What can still happen over the ideal MBB_FT: any round can be decided, finalized and output. *)

From Prefin Require Export Btc.IdealSafety Btc.Safety Btc.Termination.

Section IdealProgress.
  Variable base : Btc.
  Notation b := (over_ideal base).
  Hypothesis sound : Sound b.
  Implicit Types (s t : State b) (a : Action b) (x : Statement (Msg b)).

  Let few : tolerated (stakes b) (corrupt b) := few_corrupt b sound.

  Lemma ideal_host s : Reachable s -> host s = prefinalized s.
  Proof. now intros ?%host_history%ideal_history. Qed.

  Lemma ideal_decided s x :
    Reachable s -> Decided s x <-> threshold_met (stakes b) (corrupt b) (prefinalized s) x.
  Proof. intros reached. unfold Decided. now rewrite ideal_host. Qed.

  Lemma ideal_decisions s x :
    Reachable s -> In x (decisions (stakes b) (corrupt b) (prefinalized s)) <-> Decided s x.
  Proof. intros reached. rewrite ideal_decided by easy. now apply decisions_In. Qed.

  Lemma one_message s i j r m m' :
    Reachable s -> In (i, (r, Some m)) (prefinalized s) -> In (j, (r, Some m')) (prefinalized s) ->
    Some m = Some m'.
  Proof.
    intros (_ & one & _)%host_history%ideal_history ? ?.
    apply (proj1 (one_per_round_iff _) one r); apply messages_In; (split; [easy|eauto]).
  Qed.

  Lemma ideal_step s e :
    Reachable s -> enabled s (ByHost e) = true ->
    ideal_allows (stakes b) (corrupt b) (prefinalized s) e = true ->
    Step s (ByHost e) (after s (ByHost e) (prefins_of e ++ prefinalized s)).
  Proof. intros reached ? ?. constructor; [easy|]. now rewrite ideal_host. Qed.

  Lemma round_decided_or_not s r :
    Reachable s -> (exists v, Decided s (r, v)) \/ forall v, ~ Decided s (r, v).
  Proof.
    intros reached.
    destruct (in_dec eq_dec r (map fst (decisions (stakes b) (corrupt b) (prefinalized s))))
      as [([? v] & <- & ?%ideal_decisions)%in_map_iff|none]; eauto.
    right. intros v known%ideal_decisions; [|easy]. apply none, (in_map fst _ _ known).
  Qed.

  Definition Open s (r : N) : Prop := r = 1 \/ exists q v, r = q + 1 /\ Decided s (q, v).

  Lemma is_open_iff s r :
    Reachable s -> is_open (stakes b) (corrupt b) (prefinalized s) r = true <-> Open s r.
  Proof.
    intros reached. unfold is_open. rewrite orb_true_iff, N.eqb_eq, existsb_exists.
    apply or_iff_compat_l. split.
    - intros ([q v] & ?%ideal_decisions & <-%N.eqb_eq); eauto.
    - intros (q & v & -> & ?%ideal_decisions); [|easy]. exists (q, v). now rewrite N.eqb_eq.
  Qed.

  Lemma open_stays allowed s t r : Reachable s -> Steps allowed s t -> Open s r -> Open t r.
  Proof.
    intros reached run [|(q & v & ? & ?)]; [now left|right]. eauto using (decided_later sound).
  Qed.

  Lemma prefinalized_open s :
    Reachable s -> forall i r v, In (i, (r, v)) (prefinalized s) -> Open s r.
  Proof.
    revert s. refine (reachable_induction _ _ _); [easy|]. intros s a t reached IH step i r v sent.
    apply (open_stays _ _ _ _ reached (step_later _ _ _ step)).
    destruct step as [h _ moves]. apply in_app_or in sent as [new|old]; [|eauto].
    destruct a as [[]| | |]; try easy. destruct new as [[= -> ->]|[]].
    rewrite ideal_host in moves by easy. destruct moves as [[[? _]%andb_prop _]%andb_prop _].
    now apply is_open_iff.
  Qed.

  Lemma decided_in_order s r :
    Reachable s -> forall v q, Decided s (r, v) -> 0 < q <= r -> exists w, Decided s (q, w).
  Proof.
    intros reached. induction r as [|r IH] using N.peano_ind; intros v q known range; [lia|].
    destruct (N.eq_dec q (N.succ r)) as [->|]; [eauto|].
    apply ideal_decided, threshold_met_witness in known as [i sent]; [|easy..].
    destruct (prefinalized_open _ reached _ _ _ sent) as [|(r' & w & ? & ?)]; [lia|].
    assert (r' = r) as -> by lia. apply (IH w); [easy|lia].
  Qed.

  (** * Finalizing *)

  Definition finalizing (i : Party) a : Prop := exists x, a = ByHost (Finalize i x).

  Lemma can_finalize s i r v :
    Reachable s -> honest b i = true -> 0 < r -> Decided s (r, v) ->
    exists t, Steps (finalizing i) s t /\ In (i, (r, v)) (finalized t).
  Proof.
    intros reached member positive known.
    destruct (count_up (finalizing i) (fun t => last_finalized t i) r s) as (t & run & done).
    - intros t run behind. pose proof (steps_reachable _ _ _ reached run) as reached_t.
      apply (decided_later sound _ _ _ _ reached run) in known.
      destruct (decided_in_order t r reached_t v (last_finalized t i + 1)) as [w next]; [easy|lia|].
      eexists. split.
      + eapply step_steps, (ideal_step t (Finalize i (last_finalized t i + 1, w)));
          [now eexists|easy|..].
        * now apply finalize_enabled_iff.
        * now apply ideal_decided in next.
      + eapply N.lt_le_trans, last_round_ge; [|now left]. lia.
    - exists t. split; [easy|]. pose proof (steps_reachable _ _ _ reached run) as reached_t.
      destruct (finalized_upto t i r) as [w done_w]; [easy..|].
      rewrite (decided_unique sound t r v w); eauto using decided_later, finalized_decided.
  Qed.

  (** * Deciding *)

  Definition prefinalizing (P : Statement (Msg b) -> Prop) a : Prop :=
    exists i x, a = ByHost (Prefinalize i x) /\ P x.

  Lemma prefinalizing_adds P s t :
    Steps (prefinalizing P) s t ->
    finalized t = finalized s /\
    forall i x, In (i, x) (prefinalized t) -> In (i, x) (prefinalized s) \/ P x.
  Proof.
    induction 1 as [|t ? _ [? IH] (a & (j & y & -> & ?) & [])]; [auto|].
    split; [easy|]. intros i x [[= -> ->]|?]; auto.
  Qed.

  (** No party has prefinalized a message that rules out [v]. *)
  Definition Unopposed s r (v : option (Msg b)) : Prop :=
    v = None \/ forall j m, In (j, (r, Some m)) (prefinalized s) -> Some m = v.

  Lemma prefinalize_allowed s i r v :
    Reachable s -> Open s r -> Unopposed s r v -> (forall w, Decided s (r, w) -> w = v) ->
    ideal_allows (stakes b) (corrupt b) (prefinalized s) (Prefinalize i (r, v)) = true.
  Proof.
    intros reached open unopposed undecided. cbn [ideal_allows fst].
    rewrite !andb_true_iff, is_open_iff, !one_per_round_iff by easy. repeat split; [easy|..].
    - intros q [m|] [m'|] (? & j & first)%messages_In (? & j' & second)%messages_In; try easy.
      destruct first as [[= _ -> ->]|first], second as [second|second]; [congruence|..].
      + destruct unopposed as [|only_m]; [easy|]. symmetry. eauto.
      + injection second as _ -> ->. destruct unopposed as [|only_m]; [easy|eauto].
      + eauto using one_message.
    - assert (old : forall x,
        In x (decisions (stakes b) (corrupt b) ((i, (r, v)) :: prefinalized s)) ->
        x = (r, v) \/ Decided s x).
      { intros x met%decisions_In; [|easy]. destruct (eq_dec x (r, v)); [now left|right].
        apply ideal_decided; [easy|]. revert met. apply threshold_met_mono.
        intros j [?|?]; [congruence|easy]. }
      intros q w w' [[= -> ->]|?]%old [new|?]%old; [congruence|symmetry; auto|..].
      + injection new as -> ->. auto.
      + eauto using (decided_unique sound).
  Qed.

  Lemma prefinalize_enabled s i r v :
    honest b i = true -> last_finalized s i < r -> Unopposed s r v ->
    ~ In (i, (r, v)) (prefinalized s) -> ~ In (i, (r, None)) (prefinalized s) ->
    enabled s (ByHost (Prefinalize i (r, v))) = true.
  Proof.
    intros member ahead%N.ltb_lt unopposed fresh no_bottom. cbn [enabled].
    unfold may_prefinalize, prefinalized_before. rewrite member, ahead.
    destruct (who _ _ i) eqn:bottom; [now apply who_In in bottom|].
    destruct (existsb _ _) eqn:message; [|easy]. destruct unopposed as [->|only_m]; [easy|].
    apply existsb_exists in message as ([j [q [m|]]] & sent & [= <- <-]%same_iff); [|easy].
    now rewrite (only_m _ _ sent) in sent.
  Qed.

  Lemma can_decide s r v (A : Parties) :
    Reachable s -> Open s r -> (forall w, ~ Decided s (r, w)) -> Unopposed s r v ->
    quorum (stakes b) (union (corrupt b) A) ->
    (forall i, A i = true -> In (i, (r, None)) (prefinalized s) -> v = None) ->
    exists t, Steps (prefinalizing (eq (r, v))) s t /\ Decided t (r, v).
  Proof.
    intros reached open undecided unopposed big free.
    destruct (for_each_honest (prefinalizing (eq (r, v)))
                (fun i t => A i = true -> In (i, (r, v)) (prefinalized t)) s) as (t & run & all);
      [intros i t u _ []%steps_extend; auto|intros i t member run|easy|].
    - destruct (in_dec eq_dec (i, (r, v)) (prefinalized t)) as [|fresh];
        [exists t; now repeat constructor|].
      destruct (A i) eqn:chosen; [|exists t; now repeat constructor].
      pose proof (steps_reachable _ _ _ reached run) as reached_t.
      destruct (prefinalizing_adds _ _ _ run) as [unchanged added].
      assert (Unopposed t r v).
      { destruct unopposed as [|only_m]; [now left|right].
        intros j m [?|?]%added; [eauto|congruence]. }
      eexists. split; [eapply step_steps, (ideal_step t (Prefinalize i (r, v)))|now left].
      + now exists i, (r, v).
      + easy.
      + apply prefinalize_enabled; try easy.
        * unfold last_finalized. rewrite unchanged. apply N.nle_gt. intros behind.
          destruct (finalized_upto s i r) as [w ?];
            [easy|split; [destruct open as [|(? & _ & ? & _)]; lia|easy]|].
          eapply undecided, finalized_decided; eauto.
        * intros bottom. enough (v = None) by congruence.
          destruct (added _ _ bottom); [eauto|congruence].
      + apply prefinalize_allowed; eauto using open_stays.
        intros w known. destruct (eq_dec w v); [easy|]. destruct (undecided w).
        rewrite ideal_decided in * by easy. revert known. apply threshold_met_mono.
        intros j [?|?]%added; [easy|congruence].
    - exists t. split; [easy|]. apply ideal_decided; [eauto using steps_reachable|].
      apply quorum_iff in big. apply quorum_iff, (N.le_trans _ _ _ big), sum_over_members.
      intros i ?. rewrite !union_iff, who_In. destruct (corrupt b i) eqn:?; [auto|].
      intros [|chosen]; [easy|right]. apply all; [now apply honest_iff|easy].
  Qed.

  Lemma everybody_quorum : quorum (stakes b) (union (corrupt b) everybody).
  Proof. eapply quorum_mono, honest_are_quorum, sound. intros i _. apply orb_true_r. Qed.

  Lemma can_decide_something s r :
    Reachable s -> Open s r ->
    exists t v, Steps (prefinalizing (eq (r, None))) s t /\ Decided t (r, v).
  Proof.
    intros reached open. destruct (round_decided_or_not s r reached) as [[v ?]|undecided].
    - exists s, v. now repeat constructor.
    - destruct (can_decide s r None everybody) as (t & ?); eauto using everybody_quorum. now left.
  Qed.

  Lemma can_open s r :
    Reachable s -> 0 < r -> exists t, Steps (prefinalizing (fun x => fst x < r)) s t /\ Open t r.
  Proof.
    intros reached. induction r as [|r IH] using N.peano_ind; [easy|intros _].
    destruct (N.eq_0_gt_0_cases r) as [->|(t & run & open)%IH]; [exists s; split; now constructor|].
    destruct (can_decide_something t r) as (u & v & more & ?); [eauto using steps_reachable|easy|].
    exists u. split; [|right; exists r, v; split; [lia|easy]].
    apply (steps_trans _ _ t); [revert run|revert more]; apply steps_weaken;
      intros a (i & x & -> & ?); exists i, x; (split; [easy|subst; cbn in *; lia]).
  Qed.

  (** As [can_decide], for a round that need not be open yet. *)
  Lemma can_open_and_decide s r v (A : Parties) :
    Reachable s -> 0 < r -> (forall w, ~ Decided s (r, w)) -> Unopposed s r v ->
    quorum (stakes b) (union (corrupt b) A) ->
    (forall i, A i = true -> In (i, (r, None)) (prefinalized s) -> v = None) ->
    exists t, Later s t /\ Decided t (r, v).
  Proof.
    intros reached positive undecided unopposed big free.
    destruct (can_open s r reached positive) as (t & run & open).
    pose proof (steps_reachable _ _ _ reached run) as reached_t.
    assert (untouched : forall i w,
      In (i, (r, w)) (prefinalized t) -> In (i, (r, w)) (prefinalized s)).
    { intros i w [|?%N.lt_irrefl]%(prefinalizing_adds _ _ _ run); easy. }
    destruct (can_decide t r v A) as (u & more & ?); eauto.
    - intros w known. apply (undecided w). rewrite ideal_decided in * by easy.
      revert known. apply threshold_met_mono. auto.
    - destruct unopposed; [now left|right; eauto].
    - exists u. split; [|easy]. eapply steps_trans; eapply steps_later; eauto.
  Qed.

  Lemma can_decide_anything r v : 0 < r -> exists s, Reachable s /\ Decided s (r, v).
  Proof.
    intros positive. apply (can_open_and_decide (Init b) r v everybody); try easy.
    - constructor.
    - now intros w [? []]%(threshold_met_witness _ _ few).
    - now right.
    - apply everybody_quorum.
  Qed.

  Hypothesis live : LivenessRule b.

  Theorem can_output s i r :
    Reachable s -> honest b i = true -> 0 < r ->
    exists t v sigma, Later s t /\ In (i, (r, v), sigma) (outputs t).
  Proof.
    intros reached member positive.
    destruct (can_open s r reached positive) as (s1 & run1 & open).
    pose proof (steps_reachable _ _ _ reached run1) as reached1.
    destruct (can_decide_something s1 r reached1 open) as (s2 & v & run2 & known).
    pose proof (steps_reachable _ _ _ reached1 run2) as reached2.
    destruct (for_each_honest (fun _ => True) (fun j t => r <= last_finalized t j) s2)
      as (s3 & run3 & all); [intros j t u _ ?%(last_finalized_grows _ _ _ j); lia| |easy|].
    { intros j t ? run. destruct (can_finalize t j r v) as (u & ?%steps_later & ?%last_round_ge);
        eauto using steps_reachable, decided_later. }
    pose proof (steps_reachable _ _ _ reached2 run3) as reached3.
    destruct (output_follows b sound live s3 i r reached3 all member) as (t & run4 & ?).
    destruct (output_upto t i r) as (w & sigma & ?); [eauto using steps_reachable|easy|].
    exists t, w, sigma. split; [|easy].
    apply steps_later in run1, run2, run4. unfold Later. eauto using steps_trans.
  Qed.
End IdealProgress.
