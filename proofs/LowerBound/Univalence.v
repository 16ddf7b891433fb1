(** Over the ideal MBB_FT, when is "univalent" (Definition 3) the same as "at the threshold"? *)

From Prefin Require Export LowerBound.Algorithms.

Section Univalence.
  Variables (base : Btc) (sec : Path -> N) (r : N).
  Notation b := (over_ideal base).
  Notation p := (view b sec r).
  Hypotheses (sound : Sound b) (positive : 0 < r).
  Implicit Types s t : State b.

  Theorem threshold_univalent v s : Possible p s -> Threshold p (t_fin b) v s -> Univalent p v s.
  Proof.
    intros possible known%view_threshold t i later%view_leads member%view_honest; [|easy].
    apply view_possible in possible. apply (decided_later sound _ _ _ _ possible later) in known.
    apply (steps_reachable _ _ _ possible) in later. split.
    - intros v' done%who_In%(finalized_decided sound _ later).
      exact (decided_unique sound _ _ _ _ later done known).
    - destruct (can_finalize base sound t i r v) as (u & ?%steps_later & ?%who_In); [easy..|].
      exists u. now rewrite view_leads.
  Qed.

  Lemma univalent_only v s t w :
    Reachable s -> Univalent p v s -> Later s t -> Decided t (r, w) -> w = v.
  Proof.
    intros reached univalent later known. destruct (some_honest b sound) as [i member].
    destruct (can_finalize base sound t i r w) as (u & more%steps_later & ?%who_In);
      eauto using steps_reachable.
    apply (univalent u i); [apply view_leads; eapply steps_trans; eauto|now apply view_honest|easy].
  Qed.

  (** An undecided round can still go to ⊥. *)
  Lemma univalent_decided_or_bottom v s :
    Reachable s -> Univalent p v s -> Decided s (r, v) \/ v = None /\ forall w, ~ Decided s (r, w).
  Proof.
    intros reached univalent.
    destruct (round_decided_or_not base sound s r reached) as [[w known]|undecided]; [left|right].
    - now rewrite <- (univalent_only v s s w reached univalent (reachable_start _ _) known).
    - destruct (can_open_and_decide base sound s r None everybody) as (t & ? & ?);
        auto using everybody_quorum; [now left|].
      split; [symmetry|easy]. eapply univalent_only; eauto.
  Qed.

  Theorem univalent_message_threshold m s :
    Possible p s -> Univalent p (Some m) s -> Threshold p (t_fin b) (Some m) s.
  Proof.
    intros possible univalent. apply view_threshold; [easy|]. apply view_possible in possible.
    now destruct (univalent_decided_or_bottom _ _ possible univalent) as [|[]].
  Qed.

  Lemma some_message_unopposed (default : Msg b) s :
    Reachable s -> exists m, Unopposed base s r (Some m).
  Proof.
    intros reached.
    destruct (in_dec eq_dec r (map fst (messages (prefinalized s))))
      as [([? [m|]] & found & (? & i & ?)%messages_In)%in_map_iff|none]; [|easy|].
    - cbn in found. subst. exists m. right. intros j m' ?. eapply one_message; eauto.
    - exists default. right. intros j m ?. destruct none.
      apply (in_map fst _ (r, Some m)), messages_In. split; [easy|eauto].
  Qed.

  (** For ⊥ it takes a full adversary: N = 3t + 1, of which t is corrupt. *)
  Theorem univalent_threshold :
    inhabited (Msg b) -> total (stakes b) = 3 * sum_over (stakes b) (corrupt b) + 1 ->
    forall v s, Possible p s -> Univalent p v s -> Threshold p (t_fin b) v s.
  Proof.
    intros [default] full v s possible univalent. apply view_threshold; [easy|].
    apply view_possible in possible.
    destruct (univalent_decided_or_bottom _ _ possible univalent) as [|[-> undecided]]; [easy|].
    destruct (some_message_unopposed default s possible) as [m unopposed].
    set (gone := who (prefinalized s) (r, None)).
    destruct (can_open_and_decide base sound s r (Some m) (complement gone)) as (t & later & known);
      [easy..| | |now pose proof (univalent_only _ _ _ _ possible univalent later known)].
    - specialize (undecided None). rewrite ideal_decided in undecided by easy.
      unfold threshold_met in undecided. fold gone in undecided. rewrite quorum_iff in *.
      pose proof (sum_over_union_inter (stakes b) (union (corrupt b) gone)
                    (union (corrupt b) (complement gone))) as both.
      rewrite (sum_over_ext _ (union (union _ _) _) everybody),
        (sum_over_ext _ (inter _ _) (corrupt b)) in both
        by (intros i; unfold inter, union, complement; now destruct (corrupt b i), (gone i)).
      fold (total (stakes b)) in both. pose proof (fault_bound_spec (total (stakes b))).
      unfold finalization_threshold in *. lia.
    - intros i free sent%who_In. unfold complement, gone in free. now rewrite sent in free.
  Qed.

  Theorem univalent_iff_threshold v s :
    Possible p s ->
    (Threshold p (t_fin b) v s -> Univalent p v s) /\
    (v <> None \/ inhabited (Msg b) /\ total (stakes b) = 3 * sum_over (stakes b) (corrupt b) + 1 ->
     Univalent p v s -> Threshold p (t_fin b) v s).
  Proof.
    intros possible. split; [now apply threshold_univalent|]. intros [message|[]].
    - destruct v; [now apply univalent_message_threshold|easy].
    - now apply univalent_threshold.
  Qed.

  Lemma starts_multivalent v : inhabited (Msg b) -> ~ Univalent p v (start p).
  Proof.
    intros [m] univalent.
    assert (only_v : forall w, w = v).
    { intros w. destruct (can_decide_anything base sound r w positive) as (t & later & known).
      exact (univalent_only v _ t w (reachable_start _ _) univalent later known). }
    pose proof (only_v None). pose proof (only_v (Some m)). congruence.
  Qed.

  Lemma no_message_after_bottom s t i m :
    Later s t -> In (i, (r, None)) (prefinalized s) ->
    In (i, (r, Some m)) (prefinalized t) -> In (i, (r, Some m)) (prefinalized s).
  Proof.
    intros later bottom. induction later as [|t ? later IH (a & _ & [h guard _])]; [easy|].
    intros [new|old]%in_app_or; [|auto]. destruct a as [[]| | |]; try easy.
    destruct new as [[= -> ->]|[]].
    apply (steps_extend _ _ _ later), who_In in bottom. cbn [enabled] in guard.
    unfold may_prefinalize, prefinalized_before in guard.
    now rewrite bottom, !andb_false_r in guard.
  Qed.

  (** ⊥ is univalent once the parties that began with ⊥ leave no quorum for a message. *)
  Lemma blocked_univalent s (gone : Parties) :
    LivenessRule b -> Reachable s -> ~ quorum (stakes b) (union (corrupt b) (complement gone)) ->
    (forall i, gone i = true ->
       In (i, (r, None)) (prefinalized s) /\ forall m, ~ In (i, (r, Some m)) (prefinalized s)) ->
    Univalent p None s.
  Proof.
    intros live reached blocked began.
    assert (only_bottom : forall t i v, Later s t -> In (i, (r, v)) (finalized t) -> v = None).
    { intros t i [m|] later done; [|easy].
      pose proof (steps_reachable _ _ _ reached later) as reached_t.
      apply (finalized_decided sound _ reached_t), ideal_decided in done; [|easy].
      destruct blocked. revert done. apply quorum_mono, union_mono. intros j sent%who_In.
      apply negb_true_iff, not_true_is_false. intros [bottom never]%began.
      eapply never, no_message_after_bottom; eauto. }
    intros t i later%view_leads member%view_honest. split; [intros v ?%who_In; eauto|].
    pose proof (steps_reachable _ _ _ reached later) as reached_t.
    destruct (can_output base sound live t i r) as (u & v & sigma & more & out); [easy..|].
    apply (output_why _ (steps_reachable _ _ _ reached_t more)) in out as [done _].
    rewrite (only_bottom u i v (steps_trans _ _ _ _ later more) done) in done.
    exists u. split; [now apply view_leads|now apply who_In].
  Qed.
End Univalence.
