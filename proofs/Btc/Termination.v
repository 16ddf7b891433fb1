(** The heart of Termination: once all honest parties have finalized, their shares suffice. *)

From Prefin Require Export Btc.Invariant.

Lemma honest_iff b i : honest b i = true <-> (i < length (stakes b))%nat /\ corrupt b i = false.
Proof. unfold honest. now rewrite andb_true_iff, PeanoNat.Nat.ltb_lt, negb_true_iff. Qed.

Lemma honest_are_quorum b : Sound b -> quorum (stakes b) (honest b).
Proof.
  intros [big%honest_quorum%quorum_iff _ _ _]. apply quorum_iff, (N.le_trans _ _ _ big).
  apply sum_over_members. intros i ? ?%negb_true_iff. now apply honest_iff.
Qed.

Lemma some_honest b : Sound b -> exists i, honest b i = true.
Proof.
  intros sound.
  destruct (quorum_has_honest _ _ _ (few_corrupt b sound) (honest_are_quorum b sound)) as (i & ?).
  now exists i.
Qed.

Lemma final_sharing_used path : In (final_sharing path) (sharings path).
Proof. destruct path; now left. Qed.

Section Progress.
  Context {b : Btc} (allowed : Action b -> Prop).
  Implicit Types s t : State b.

  (** Goals that stay met, and can each be met from any later state, can be met together. *)
  Lemma for_each_honest (goal : Party -> State b -> Prop) s :
    (forall i t u, Reachable t -> Steps allowed t u -> goal i t -> goal i u) ->
    (forall i t, honest b i = true -> Steps allowed s t ->
    exists u, Steps allowed t u /\ goal i u) ->
    Reachable s -> exists t, Steps allowed s t /\ forall i, honest b i = true -> goal i t.
  Proof.
    intros stays attainable reached.
    enough (forall n, exists t, Steps allowed s t /\
                                forall i, (i < n)%nat -> honest b i = true -> goal i t) as upto.
    { destruct (upto (length (stakes b))) as (t & ? & met). exists t. split; [easy|].
      intros i member. apply met; [now apply honest_iff|easy]. }
    induction n as [|n (t & run & met)]; [exists s; split; [constructor|lia]|].
    destruct (honest b n) eqn:member.
    - destruct (attainable n t member run) as (u & more & ?).
      exists u. split; [eapply steps_trans; eauto|]. intros i ? ?.
      destruct (eq_dec i n) as [->|]; [easy|].
      apply (stays i t); [eapply steps_reachable; eauto|easy|apply met; [lia|easy]].
    - exists t. split; [easy|]. intros i ? ?.
      destruct (eq_dec i n); [congruence|apply met; [lia|easy]].
  Qed.

  (** A counter that can always rise by one, up to [r], can reach [r]. *)
  Lemma count_up (count : State b -> N) r s :
    (forall t, Steps allowed s t -> count t < r ->
    exists u, Steps allowed t u /\ count t < count u) ->
    exists t, Steps allowed s t /\ r <= count t.
  Proof.
    intros rises.
    enough (forall q, q <= r -> exists t, Steps allowed s t /\ q <= count t)
      by auto using N.le_refl.
    induction q as [|q IH] using N.peano_ind; intros bound; [exists s; split; [constructor|lia]|].
    destruct IH as (t & run & ?); [lia|].
    destruct (N.lt_ge_cases (count t) r) as [below|]; [|exists t; split; [easy|lia]].
    destruct (rises t run below) as (u & ? & ?). exists u. split; [eapply steps_trans; eauto|lia].
  Qed.
End Progress.

Lemma output_step {b} (s : State b) i k r v :
  enabled s (Output i k (r, v)) = true ->
  exists t, Step s (Output i k (r, v)) t /\ r <= last_output t i.
Proof.
  intros guard. eexists. split; [now constructor|]. apply (last_round_ge _ _ _ v). now left.
Qed.

Section Termination.
  Variable b : Btc.
  Hypotheses (sound : Sound b) (live : LivenessRule b).
  Implicit Types s t : State b.
  Let k := final_sharing (path b).

  Lemma all_released s i r v :
    Reachable s -> AllFinalized s r -> In (i, (r, v)) (finalized s) ->
    subset (honest b) (who (released s) (k, (r, v))).
  Proof.
    intros reached all done j member%all.
    pose proof (consecutive_positive _ _ _ _ (finalized_consecutive _ reached) done).
    destruct (finalized_upto s j r) as [v' done']; [easy..|].
    rewrite (finalized_agree sound _ _ _ _ _ _ reached done done').
    now apply who_In, finalizer_released.
  Qed.

  Theorem shares_suffice s i r v :
    Reachable s -> AllFinalized s r -> In (i, (r, v)) (finalized s) ->
    enough b k (who (released s) (k, (r, v))) = true.
  Proof.
    intros reached all done. apply live. eapply quorum_mono, honest_are_quorum, sound.
    eapply all_released; eauto.
  Qed.

  Theorem output_enabled s i r v :
    Reachable s -> AllFinalized s r -> In (i, (r, v)) (finalized s) -> r = last_output s i + 1 ->
    subset (who (released s) (k, (r, v))) (senders (held s i k (r, v))) ->
    enabled s (Output i k (r, v)) = true.
  Proof.
    intros reached all done next delivered. apply output_enabled_iff.
    repeat split; [easy..|apply final_sharing_used|].
    eapply reaches_mono, shares_suffice; eauto.
  Qed.

  Lemma deliver_all s i x :
    Reachable s -> honest b i = true -> subset (honest b) (who (released s) (k, x)) ->
    exists t, Steps (collects i) s t /\ subset (honest b) (holds t i k x).
  Proof.
    intros reached member sent.
    apply (for_each_honest _ (fun j t => holds t i k x j = true)); [|intros j t sender run|easy].
    - intros j t u _ run. now apply (holds_grows _ _ _ _ _ _ run).
    - set (a := Receive i j k x (peval (scheme b) k j x)). exists (after t a (host t)). split.
      + apply (step_steps _ _ a); [easy|]. constructor; [cbn|easy].
        rewrite member, (own_share_verifies _ _ (robust b sound)).
        rewrite (who_mono (released s)), orb_true_r; auto. apply (steps_extend _ _ _ run).
      + apply holds_iff. eexists. now left.
  Qed.

  Theorem output_follows s i r :
    Reachable s -> AllFinalized s r -> honest b i = true ->
    exists t, Steps (collects i) s t /\ r <= last_output t i.
  Proof.
    intros reached all member. apply (count_up _ (fun t => last_output t i)). intros t run behind.
    set (q := last_output t i + 1).
    assert (all_q : AllFinalized s q) by (intros j ?%all; lia).
    destruct (finalized_upto s i q reached) as [v done]; [split; [lia|auto]|].
    destruct (deliver_all t i (q, v)) as (u & more & got); [eauto using steps_reachable|easy|..].
    { intros j ?. eapply who_mono, all_released; eauto. apply (steps_extend _ _ _ run). }
    pose proof (last_output_grows _ _ _ i more).
    destruct (N.lt_ge_cases (last_output t i) (last_output u i)); [eauto|].
    destruct (output_step u i k q v) as (w & step & ?).
    - apply output_enabled_iff. repeat split; [lia| |apply final_sharing_used|].
      + now apply (steps_extend _ _ _ more), (steps_extend _ _ _ run).
      + apply live, (quorum_mono _ _ _ got), honest_are_quorum, sound.
    - exists w. split; [|lia]. eapply steps_trans, step_steps; [exact more| |exact step]. easy.
  Qed.
End Termination.
