(** Reasoning about what has happened by a given time. *)

From Prefin Require Export Latency.Timed Btc.Tight Btc.Termination.

Section Deadlines.
  Context {b : Btc} (e : Execution b).
  Implicit Types (P Q : State b -> Prop) (i j : Party) (r t : N).

  Lemma execution_later m n : (m <= n)%nat -> Later (state e m) (state e n).
  Proof.
    induction 1 as [|n _ IH]; [constructor|].
    destruct (advances b e n) as [->|[a step%step_later]];
      [easy|exact (steps_trans _ _ _ _ IH step)].
  Qed.

  Lemma execution_reachable n : Reachable (state e n).
  Proof. unfold Reachable. rewrite <- (starts b e). apply execution_later. lia. Qed.

  Lemma time_mono m n : (m <= n)%nat -> time e m <= time e n.
  Proof. induction 1 as [|n]; [|pose proof (forward b e n)]; lia. Qed.

  Lemma by_weaken P Q t : (forall s, Reachable s -> P s -> Q s) -> By e P t -> By e Q t.
  Proof. intros implies (n & ? & ?). exists n. auto using execution_reachable. Qed.

  Lemma by_mono P t t' : t <= t' -> By e P t -> By e P t'.
  Proof. intros ? (n & ? & ?). exists n. split; [lia|easy]. Qed.

  Lemma by_started P t : By e P t -> time e O <= t.
  Proof. intros (n & ? & _). pose proof (time_mono O n). lia. Qed.

  Lemma first_iff P Q : (forall t, By e P t <-> By e Q t) -> forall t, First e P t <-> First e Q t.
  Proof. intros same t. unfold First. now setoid_rewrite same. Qed.

  Definition Stable P : Prop := forall s s', Later s s' -> P s -> P s'.

  Lemma by_both P Q t :
    Stable P -> Stable Q -> By e P t -> By e Q t -> By e (fun s => P s /\ Q s) t.
  Proof.
    intros stays stays' (m & ? & ?) (n & ? & ?).
    destruct (PeanoNat.Nat.le_ge_cases m n) as [later|later]; apply execution_later in later.
    - exists n. eauto.
    - exists m. eauto.
  Qed.

  Lemma by_each (P : Party -> State b -> Prop) (A : Parties) t :
    (forall j, Stable (P j)) -> time e O <= t -> subset A (honest b) ->
    (forall j, A j = true -> By e (P j) t) -> By e (fun s => forall j, A j = true -> P j s) t.
  Proof.
    intros stays started members each.
    enough (upto : forall n, By e (fun s => forall j, (j < n)%nat -> A j = true -> P j s) t).
    { eapply by_weaken, (upto (length (stakes b))). intros s _ all j chosen.
      apply all; [now apply honest_iff, members|easy]. }
    induction n as [|n IH]; [exists O; split; [easy|lia]|]. destruct (A n) eqn:chosen.
    - eapply by_weaken, by_both, (each n chosen); [| |apply stays|exact IH].
      + intros s _ [before now] j ? ?.
        destruct (eq_dec j n) as [->|]; [easy|apply before; [lia|easy]].
      + intros s s' later all j ? ?. eapply stays; eauto.
    - revert IH. apply by_weaken. intros s _ before j ? ?.
      destruct (eq_dec j n); [congruence|apply before; [lia|easy]].
  Qed.

  Lemma by_enough i k x (A : Parties) t :
    time e O <= t -> subset A (honest b) -> enough b k A = true ->
    (forall j, A j = true -> By e (Holds i k x j) t) ->
    By e (fun s => enough b k (holds s i k x) = true) t.
  Proof.
    intros started members big each. eapply by_weaken, (by_each (Holds i k x) A); try easy.
    - intros s _ all. exact (reaches_mono _ _ _ _ all big).
    - intros j s s' later. apply (holds_grows _ _ _ _ _ _ later).
  Qed.

  Lemma by_finalized i r q t :
    0 < q <= r -> By e (HasFinalized i r) t ->
    exists v, By e (fun s => In (i, (q, v)) (finalized s)) t.
  Proof.
    unfold HasFinalized. intros range (n & ? & ?).
    destruct (finalized_upto (state e n) i q (execution_reachable n)) as [v ?]; [lia|].
    now exists v, n.
  Qed.

  Lemma by_finalizer_honest i x t : By e (fun s => In (i, x) (finalized s)) t -> honest b i = true.
  Proof. intros (n & _ & done). exact (finalizer_honest _ (execution_reachable n) _ _ done). Qed.

  (** The queue: a finalized round is output once all rounds up to it can be reconstructed. *)
  Lemma by_output i r t :
    Prompt e -> By e (HasFinalized i r) t ->
    (forall q v, 0 < q <= r -> By e (fun s => In (i, (q, v)) (finalized s)) t ->
       exists k, In k (sharings (path b)) /\
       By e (fun s => enough b k (holds s i k (q, v)) = true) t) ->
    By e (HasOutput i r) t.
  Proof.
    intros prompt done reconstructs.
    enough (forall q, q <= r -> By e (HasOutput i q) t) by auto using N.le_refl.
    induction q as [|q IH] using N.peano_ind; intros bound.
    { revert done. apply by_weaken. intros s _ _. apply N.le_0_l. }
    destruct (by_finalized i r (N.succ q) t) as [v done_q]; [lia|easy|].
    destruct (reconstructs (N.succ q) v) as (k & used & big); [lia|easy|].
    apply (by_both _ _ _) with (3 := done_q) in big.
    - apply (by_both (HasOutput i q)) in big as (n & early & before & ? & ?); [| | |apply IH; lia].
      + destruct (N.le_gt_cases (N.succ q) (last_output (state e n) i)); [now exists n|].
        apply (by_mono _ _ _ early), (prompt n i k _ v), output_enabled_iff.
        unfold HasOutput in before. split; [lia|easy].
      + intros s s' ?%(last_output_grows _ _ _ i). unfold HasOutput. lia.
      + intros s s' later [? big']. split; [now apply (steps_extend _ _ _ later)|].
        revert big'. apply reaches_mono, (holds_grows _ _ _ _ _ _ later).
    - intros s s' later. apply (steps_extend _ _ _ later).
    - intros s s' later. apply reaches_mono, (holds_grows _ _ _ _ _ _ later).
  Qed.

  Lemma output_after_finalize (s : State b) i :
    Reachable s -> last_output s i <= last_finalized s i.
  Proof.
    intros reached. destruct (N.eq_0_gt_0_cases (last_output s i)); [lia|].
    destruct (output_upto s i (last_output s i)) as (v & sigma & out); [easy..|].
    apply (output_why _ reached) in out as [done _]. exact (last_round_ge _ _ _ _ done).
  Qed.

  Lemma no_latency_intro r :
    (forall i t, By e (HasFinalized i r) t -> By e (HasOutput i r) t) -> NoLatency e r.
  Proof.
    intros at_once i. apply first_iff. intros t. split; [auto|]. apply by_weaken.
    intros s ?%(output_after_finalize _ i). unfold HasOutput, HasFinalized. lia.
  Qed.
End Deadlines.
