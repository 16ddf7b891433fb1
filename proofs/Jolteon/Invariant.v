(** What the kernel's guards keep true of the messages that honest parties have signed. *)

From Coq Require Import PeanoNat ZifyBool.
From Prefin Require Export Jolteon.Protocol.

Section Invariant.
  Variables (stakes : list N) (corrupt : Parties).
  Notation certified := (certified stakes corrupt).
  Notation timed_out := (timed_out stakes corrupt).
  Notation decides := (decides stakes corrupt).
  Notation step := (jolteon_step stakes corrupt).

  (** [block] extends a certified block as [is_justified] allows. *)
  Definition justified (s : JolteonState) (block : Block) : Prop :=
    certified s (parent_of block) /\
    exists tc, (forall summary, tc = Some summary -> timed_out s summary) /\
      is_justified (round_of block) (round_of (parent_of block)) tc = true.

  (** The voting state remembers enough of a ballot. *)
  Definition remembers (state : VotingState) (ballot : Ballot) : Prop :=
    match ballot with
    | Vote b => round_of b <= last_voted state /\ round_of (parent_of b) <= high_qc state
    | OrderVote b => round_of b <= high_qc state
    | Timeout round _ => round <= last_timeout state
    end.

  (** One party may sign both ballots. *)
  Definition compatible (a b : Ballot) : Prop :=
    match a, b with
    | Vote x, Vote y => round_of x = round_of y -> x = y
    | Vote x, Timeout round reported | Timeout round reported, Vote x =>
        round_of x <= round -> round_of (parent_of x) <= reported
    | OrderVote x, Timeout round reported | Timeout round reported, OrderVote x =>
        round_of x <= round -> round_of x <= reported
    | _, _ => True
    end.

  (** The certificates that a ballot rests on exist. *)
  Definition supported (s : JolteonState) (ballot : Ballot) : Prop :=
    match ballot with
    | Vote b => justified s b
    | OrderVote b => certified s b
    | Timeout _ _ => True
    end.

  Record JolteonInvariant (s : JolteonState) : Prop := {
    sent_remembered p a : In (p, a) (sent s) -> remembers (voting s p) a;
    sent_compatible p a b : In (p, a) (sent s) -> In (p, b) (sent s) -> compatible a b;
    sent_supported p a : In (p, a) (sent s) -> supported s a;
  }.

  Section Growth.
    Variables s t : JolteonState.
    Hypothesis grows : incl (sent s) (sent t).

    Lemma signed_grows p a : signed corrupt s p a -> signed corrupt t p a.
    Proof. unfold signed. intuition. Qed.

    Lemma quorum_signed_grows a :
      quorum_signed stakes corrupt s a -> quorum_signed stakes corrupt t a.
    Proof. intros (Q & big & all). exists Q. auto using signed_grows. Qed.

    Lemma certified_grows b : certified s b -> certified t b.
    Proof. intros [?|?]; [left|right]; auto using quorum_signed_grows. Qed.

    Lemma timed_out_grows tc : timed_out s tc -> timed_out t tc.
    Proof.
      intros (Q & big & all). exists Q. split; [easy|].
      intros p (reported & ? & ?)%all. eauto using signed_grows.
    Qed.

    Lemma supported_grows a : supported s a -> supported t a.
    Proof.
      destruct a; cbn; [|apply certified_grows|easy].
      intros (? & tc & ? & ?). split; [|exists tc]; auto using certified_grows, timed_out_grows.
    Qed.

    Lemma decides_grows r v : decides s r v -> decides t r v.
    Proof.
      intros (b & proof & ?). exists b. split; [|easy].
      destruct proof; eauto using committed, quorum_signed_grows.
    Qed.
  End Growth.

  Lemma step_grows s e t : step s e t -> incl (sent s) (sent t).
  Proof. intros (p & _ & []); cbn; auto using incl_refl, incl_tl. Qed.

  Lemma compatible_sym a b : compatible a b -> compatible b a.
  Proof. destruct a, b; cbn; auto. intros same ?. symmetry. auto. Qed.

  (** What a step must show of its new state and its new ballot, if it has one. *)
  Lemma cast_keeps s p state ballots :
    JolteonInvariant s ->
    (length ballots <= 1)%nat ->
    (forall a, remembers (voting s p) a -> remembers state a) ->
    (forall a, In a ballots ->
       remembers state a /\ supported s a /\
       forall b, remembers (voting s p) b -> compatible a b) ->
    JolteonInvariant (cast s p state ballots).
  Proof.
    intros [remembered compat support] one rises new.
    assert (grows : incl (sent s) (sent (cast s p state ballots))) by apply incl_appr, incl_refl.
    assert (cases : forall q a, In (q, a) (sent (cast s p state ballots)) ->
                      q = p /\ In a ballots \/ In (q, a) (sent s)).
    { intros q a [(? & [= <- <-] & ?)%in_map_iff|?]%in_app_or; auto. }
    split.
    - intros q a [[-> (? & _)%new]|old%remembered]%cases; cbn; unfold update.
      + now rewrite Nat.eqb_refl.
      + destruct (Nat.eqb_spec q p) as [->|]; auto.
    - intros q a b [[-> new_a]|old_a]%cases [[same new_b]|old_b]%cases; try subst q.
      + destruct ballots as [|x [|]]; cbn in *; [easy| |lia].
        destruct new_a as [<-|[]], new_b as [<-|[]]. now destruct x.
      + apply (new a new_a); auto.
      + apply compatible_sym, (new b new_b); auto.
      + eauto.
    - intros q a [[_ (_ & ? & _)%new]|?]%cases; eapply supported_grows; eauto.
  Qed.

  Lemma after_qc_remembers state round a : remembers state a -> remembers (after_qc state round) a.
  Proof. destruct a; cbn; destruct (N.ltb_spec (high_qc state) round); lia. Qed.

  Lemma step_keeps s e t : JolteonInvariant s -> step s e t -> JolteonInvariant t.
  Proof.
    intros inv (p & _ & [b qc|parent r payload tc qc valid guard|b qc guard|r guard|r guard|r v _]).
    - apply cast_keeps; cbn; auto using after_qc_remembers. easy.
    - unfold may_vote in guard. apply andb_prop in guard as [guard just].
      apply cast_keeps; auto.
      + intros []; cbn; destruct (N.ltb_spec (high_qc (voting s p)) (round_of parent)); lia.
      + intros ? [<-|[]]. split; [|split].
        * cbn. destruct (N.ltb_spec (high_qc (voting s p)) (round_of parent)); lia.
        * split; [easy|now exists tc].
        * intros []; cbn; lia.
    - unfold may_order_vote in guard. apply cast_keeps; auto using after_qc_remembers.
      intros ? [<-|[]]. split; [|split].
      + cbn. destruct (N.ltb_spec (high_qc (voting s p)) (round_of b)); lia.
      + easy.
      + intros []; cbn; lia.
    - unfold may_timeout in guard. apply cast_keeps; auto.
      + intros []; cbn; lia.
      + intros ? [<-|[]]. split; [|split]; [cbn; lia|easy|]. intros []; cbn; lia.
    - apply cast_keeps; auto.
      intros ? [<-|[]]. split; [|split]; [cbn; lia|easy|]. intros []; cbn; lia.
    - exact inv.
  Qed.

  Theorem invariant_holds prefins s :
    history (jolteon stakes corrupt) prefins s -> JolteonInvariant s.
  Proof. induction 1 as [|? ? ? ? _ IH next]; [now split|exact (step_keeps _ _ _ IH next)]. Qed.

  Lemma prefinalized_order_voted prefins s p x :
    history (jolteon stakes corrupt) prefins s -> In (p, x) prefins ->
    exists b, x = (round_of b, Some b) /\ 0 < round_of b /\ In (p, OrderVote b) (sent s).
  Proof.
    induction 1 as [|prefins s e t _ IH next]; [easy|].
    intros [new|(b & ? & ? & ?)%IH]%in_app_or.
    - destruct next as (q & _ & act). destruct act as [| |b _ guard| | |]; try easy.
      destruct new as [[= <- <-]|[]]. exists b. unfold may_order_vote in guard.
      split; [easy|]. split; [lia|now left].
    - exists b. apply step_grows in next. auto.
  Qed.
End Invariant.
