(** What the kernel's guards keep true of each node, and of the votes that it has signed.
    None of it depends on how many keys are corrupt, or on nodes agreeing about a committee. *)

From Coq Require Import PeanoNat ZifyBool.
From Prefin Require Export Rondo.Chain Rondo.Quorum.

Definition rank (voted : option Phase) : N :=
  match voted with None => 0 | Some Prepare => 1 | Some PreCommit => 2 | Some Commit => 3 end.

Lemma may_cast_inv state phase height view :
  may_cast state phase height view = true ->
  height = bft_height state /\ view = bft_view state /\ rank (bft_voted state) < rank (Some phase).
Proof. unfold may_cast. destruct (bft_voted state) as [[]|], phase; cbn [rank]; lia. Qed.

(** The state remembers enough of a vote. *)
Definition remembers (state : BftState) (vote : Ballot) : Prop :=
  let '(Vote phase height view _) := vote in
  height < bft_height state \/
  height = bft_height state
  /\ (view < bft_view state \/ view = bft_view state /\ rank (Some phase) <= rank (bft_voted state))
  /\ (rank (Some phase) = rank (Some Commit) -> 0 < view <= bft_lock state).

Section Invariant.
  Variable r : Setup.
  Notation certified := (certified r).
  Notation replays := (replays r).

  (** Somebody who could be at the vote's height would accept a QC for it. *)
  Definition has_qc (s : RondoState) (vote : Ballot) : Prop :=
    exists parent,
      replays s parent /\ height_of parent + 1 = vote_height vote /\ certified s parent vote = true.

  (** What a vote rests on exists. *)
  Definition supported (s : RondoState) (vote : Ballot) : Prop :=
    let '(Vote phase height view block) := vote in
    match phase with
    | Prepare => is_valid r block = true
    | PreCommit => has_qc s (Vote Prepare height view block)
    | Commit => has_qc s (Vote PreCommit height view block)
    end.

  (** One node may sign both. It does not equivocate, and after a commit vote it prepares only a
      block that has had a QC since. *)
  Definition compatible (s : RondoState) (a b : Ballot) : Prop :=
    vote_height a = vote_height b ->
    (vote_phase a = vote_phase b -> vote_view a = vote_view b -> vote_block a = vote_block b) /\
    (vote_phase a = Commit -> vote_phase b = Prepare -> vote_view a < vote_view b ->
     exists phase view, vote_view a <= view < vote_view b /\
       has_qc s (Vote phase (vote_height b) view (vote_block b))).

  Record NodeInvariant (s : RondoState) (node : Node) : Prop := {
    tip_replays : replays s (tip node);
    above_tip : bft_height (bft node) = height_of (tip node) + 1;
    view_positive : 0 < bft_view (bft node);
    lock_is_past :
      bft_lock (bft node) < bft_view (bft node) \/
      bft_lock (bft node) = bft_view (bft node) /\ rank (bft_voted (bft node)) = rank (Some Commit);
    lock_has_qc block :
      locked node = Some block ->
      has_qc s (Vote PreCommit (bft_height (bft node)) (bft_lock (bft node)) block);
  }.

  Record RondoInvariant (s : RondoState) : Prop := {
    node_invariant p : NodeInvariant s (nodes s p);
    sent_remembered p a : In (p, a) (sent s) -> remembers (bft (nodes s p)) a;
    sent_compatible p a b : In (p, a) (sent s) -> In (p, b) (sent s) -> compatible s a b;
    sent_supported p a : In (p, a) (sent s) -> supported s a;
  }.

  Section Growth.
    Variables s t : RondoState.
    Hypothesis grows : incl (sent s) (sent t).

    Lemma certified_grows parent a : certified s parent a = true -> certified t parent a = true.
    Proof. now apply member_quorum_mono, union_mono, who_mono. Qed.

    Lemma replays_grows block : replays s block -> replays t block.
    Proof. induction 1; econstructor; eauto using certified_grows. Qed.

    Lemma has_qc_grows a : has_qc s a -> has_qc t a.
    Proof.
      intros (parent & ? & ? & ?). exists parent. auto using replays_grows, certified_grows.
    Qed.

    Lemma supported_grows a : supported s a -> supported t a.
    Proof. destruct a as [[]]; cbn; auto using has_qc_grows. Qed.

    Lemma compatible_grows a b : compatible s a b -> compatible t a b.
    Proof.
      intros old [once lock]%old. split; [easy|]. intros commit prepare later.
      destruct (lock commit prepare later) as (phase & view & ? & ?). eauto using has_qc_grows.
    Qed.

    Lemma node_invariant_grows node : NodeInvariant s node -> NodeInvariant t node.
    Proof. intros []. split; auto using replays_grows, has_qc_grows. Qed.
  End Growth.

  (** What a step must show of its node's new state, and of its new vote if it has one. *)
  Lemma cast_keeps s p node ballot :
    RondoInvariant s ->
    NodeInvariant s node ->
    (forall a, remembers (bft (nodes s p)) a -> remembers (bft node) a) ->
    (forall a, ballot = Some a ->
       remembers (bft node) a /\ supported s a /\
       forall b, remembers (bft (nodes s p)) b -> compatible s a b /\ compatible s b a) ->
    RondoInvariant (cast s p node ballot).
  Proof.
    intros [each remembered compat support] good rises new.
    assert (grows : incl (sent s) (sent (cast s p node ballot)))
      by (destruct ballot; cbn; auto using incl_refl, incl_tl).
    assert (cases : forall q a, In (q, a) (sent (cast s p node ballot)) ->
                      q = p /\ ballot = Some a \/ In (q, a) (sent s)).
    { destruct ballot; cbn; [|auto]. intros q a [[= <- <-]|]; auto. }
    split.
    - intros q. apply (node_invariant_grows s); [easy|]. cbn. now destruct (Nat.eqb q p).
    - intros q a [[-> (? & _)%new]|old%remembered]%cases; cbn.
      + now rewrite Nat.eqb_refl.
      + destruct (Nat.eqb_spec q p) as [->|]; auto.
    - intros q a b [[-> new_a]|old_a]%cases [[same new_b]|old_b]%cases; try subst q;
        apply (compatible_grows s); try easy.
      + replace b with a by congruence. split; [easy|congruence].
      + apply (new a new_a); auto.
      + apply (new b new_b); auto.
      + eauto.
    - intros q a [[_ (_ & ? & _)%new]|?]%cases; eapply supported_grows; eauto.
  Qed.

  (** A vote that [may_cast] allows can conflict with an earlier one only over the lock. *)
  Lemma may_cast_compatible s state phase height view block b :
    may_cast state phase height view = true -> remembers state b ->
    (phase = Prepare -> 0 < bft_lock state ->
     exists qc_phase qc_view, bft_lock state <= qc_view < view /\
       has_qc s (Vote qc_phase height qc_view block)) ->
    compatible s (Vote phase height view block) b /\ compatible s b (Vote phase height view block).
  Proof.
    intros guard%may_cast_inv old unlocked. destruct b as [old_phase old_height old_view old_block].
    unfold compatible, remembers in *. cbn [vote_phase vote_height vote_view vote_block].
    split; intros same_height; split; try (intros -> ?; lia).
    intros -> -> later. destruct unlocked as (qc_phase & qc_view & ? & ?); [easy|lia|].
    exists qc_phase, qc_view. split; [lia|easy].
  Qed.

  Lemma node_has_qc s node vote :
    NodeInvariant s node -> vote_height vote = bft_height (bft node) ->
    certified s (tip node) vote = true -> has_qc s vote.
  Proof. intros [] ? ?. exists (tip node). repeat split; congruence || easy. Qed.

  (** Unfolds the kernel's updates, and leaves the rest to arithmetic. *)
  Ltac by_fields :=
    cbn [remembers rank bft locked tip bft_height bft_view bft_voted bft_lock arrive at_height
         after_enter_view after_prepare after_pre_commit after_commit height_of] in *;
    try solve [assumption | lia].

  Section OneStep.
    Variables (s : RondoState) (p : Party).
    Hypothesis inv : RondoInvariant s.

    Let keeps move := allowed r s p move = true -> RondoInvariant (after_move s p move).

    Lemma entering_keeps height view : keeps (EntersView height view).
    Proof.
      intros [_ guard]%andb_prop. unfold may_enter_view in guard.
      destruct (node_invariant s inv p). apply cast_keeps; cbn [effect fst snd]; try easy.
      - split; by_fields.
      - intros []. by_fields.
    Qed.

    Lemma preparing_keeps height view block qc_view : keeps (Prepares height view block qc_view).
    Proof.
      intros [[[_ valid]%andb_prop shown]%andb_prop rule]%andb_prop.
      apply andb_prop in rule as [[guard old]%andb_prop free].
      destruct (may_cast_inv _ _ _ _ guard) as (-> & -> & first).
      pose proof (node_invariant s inv p) as node. destruct (node) as [? ? ? ? lock_qc].
      apply cast_keeps; cbn [effect fst snd]; try easy.
      - split; by_fields.
      - intros []. by_fields.
      - intros ? [= <-]. split; [by_fields|]. split; [easy|]. intros b remembered.
        eapply may_cast_compatible; eauto. intros _ is_locked.
        apply orb_prop in free as [[?|own%same_iff]%orb_prop|higher%N.ltb_lt]; [lia| |].
        + eexists _, _. split; [|exact (lock_qc _ own)]. by_fields.
        + apply orb_prop in shown as [?|qc]; [lia|].
          exists Prepare, qc_view. split; [lia|]. now apply (node_has_qc _ _ _ node).
    Qed.

    Lemma voting_on_qc_keeps height view block :
      keeps (PreCommits height view block) /\ keeps (Commits height view block).
    Proof.
      pose proof (node_invariant s inv p) as node.
      split; intros [[_ qc]%andb_prop guard]%andb_prop; unfold may_pre_commit, may_commit in guard.
      all: destruct (may_cast_inv _ _ _ _ guard) as (-> & -> & first).
      all: apply (node_has_qc _ _ _ node) in qc; [|easy].
      all: destruct node; apply cast_keeps; cbn [effect fst snd];
        [easy|split; by_fields; now intros ? [= <-]|intros []; by_fields|].
      all: intros ? [= <-]; split; [by_fields|]; split; [easy|]; intros b remembered.
      all: now apply (may_cast_compatible _ _ _ _ _ _ _ guard).
    Qed.

    Lemma delivering_keeps height view block : keeps (Delivers height view block).
    Proof.
      intros [[[contents ->]%is_child_inv qc]%andb_prop [->%N.eqb_eq fits]%andb_prop]%andb_prop.
      destruct (node_invariant s inv p) as [replayed above _ _ _]. rewrite above in qc.
      apply cast_keeps; cbn [effect fst snd]; try easy;
        unfold after_deliver, saturating_add; rewrite N.min_l by lia.
      - split; by_fields; [|easy]. now apply (replays_child _ _ _ _ view).
      - intros []. by_fields.
    Qed.
  End OneStep.

  Theorem invariant_holds s : Run r s -> RondoInvariant s.
  Proof.
    induction 1 as [|s t _ IH [p [] _ guard]].
    - split; try easy. split; try easy; [constructor|now left].
    - now apply entering_keeps.
    - now apply preparing_keeps.
    - now apply voting_on_qc_keeps.
    - now apply voting_on_qc_keeps.
    - now apply delivering_keeps.
  Qed.
End Invariant.
