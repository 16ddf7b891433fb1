(** The ideal MBB_FT meets Definition 4, "only if" included. *)

From Prefin Require Export Btc.Ideal Btc.Logs.

Section Ideal.
  Context {M : Type} `{Eq M} (stakes : list N) (corrupt : Parties).
  Implicit Types (prefins : Log (Statement M)) (x : Statement M).

  Lemma one_per_round_iff (xs : list (Statement M)) :
    one_per_round xs = true <-> forall r v v', In (r, v) xs -> In (r, v') xs -> v = v'.
  Proof.
    unfold one_per_round. rewrite forallb_forall. setoid_rewrite forallb_forall.
    setoid_rewrite implb_true_iff. setoid_rewrite N.eqb_eq. setoid_rewrite same_iff. split.
    - intros one r v v' first second. now injection (one _ first _ second eq_refl).
    - intros one [r v] ? [? v'] ?; cbn; intros <-. f_equal. eauto.
  Qed.

  Lemma messages_In prefins r v :
    In (r, v) (messages prefins) <-> v <> None /\ exists i, In (i, (r, v)) prefins.
  Proof.
    unfold messages. rewrite filter_In, in_map_iff. split.
    - intros [([i ?] & found & ?) ?]. cbn in found. subst. split; [now destruct v|eauto].
    - intros [? [i ?]]. split; [now exists (i, (r, v))|now destruct v].
  Qed.

  Lemma threshold_met_mono prefins prefins' x :
    (forall i, In (i, x) prefins -> In (i, x) prefins') ->
    threshold_met stakes corrupt prefins x -> threshold_met stakes corrupt prefins' x.
  Proof. intros sub. apply quorum_mono, union_mono. intros i. rewrite !who_In. apply sub. Qed.

  Lemma ideal_history prefins h :
    history (ideal stakes corrupt) prefins h ->
    h = prefins /\ one_per_round (messages prefins) = true
    /\ one_per_round (decisions stakes corrupt prefins) = true.
  Proof.
    induction 1 as [|prefins h e h' _ (-> & IH) [guard ->]]; [easy|]. split; [easy|].
    destruct e; [easy| |easy]. now apply andb_prop in guard as [[_ ?]%andb_prop ?].
  Qed.

  Theorem ideal_only_threshold :
    OnlyThresholdDecides (M := M) stakes corrupt (ideal stakes corrupt).
  Proof. now intros prefins h x [-> _]%ideal_history. Qed.

  Hypothesis few : tolerated stakes corrupt.

  Lemma threshold_met_witness prefins x :
    threshold_met stakes corrupt prefins x -> exists i, In (i, x) prefins.
  Proof.
    intros (i & _ & [?|?%who_In]%union_iff & ?)%(quorum_has_honest _ _ _ few); [congruence|eauto].
  Qed.

  Lemma decisions_In prefins x :
    In x (decisions stakes corrupt prefins) <-> threshold_met stakes corrupt prefins x.
  Proof.
    unfold decisions. rewrite filter_In. split; [easy|]. intros met. split; [|easy].
    destruct (threshold_met_witness _ _ met) as [i sent]. apply (in_map snd _ _ sent).
  Qed.

  Theorem ideal_is_mbb_ft : MbbFt (M := M) stakes corrupt (ideal stakes corrupt).
  Proof.
    split.
    - intros prefins h r v v' (-> & _ & one)%ideal_history ?%decisions_In ?%decisions_In.
      eapply one_per_round_iff; eauto.
    - intros prefins h e h' x _ [_ ->]. apply threshold_met_mono. auto using in_or_app.
    - now intros prefins h x [-> _]%ideal_history.
    - now intros prefins h i x h' _ [? _].
  Qed.
End Ideal.
