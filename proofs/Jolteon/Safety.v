(** Jolteon never decides two values for one round, and meets Definition 4 as repaired. *)

From Coq Require Import ZifyBool.
From Prefin Require Export Btc.Logs Jolteon.Invariant.

Lemma justified_round round qc_round tc : is_justified round qc_round tc = true -> qc_round < round.
Proof. unfold is_justified, is_next_round. destruct tc; lia. Qed.

Section Safety.
  Variables (stakes : list N) (corrupt : Parties).
  Hypothesis few : tolerated stakes corrupt.
  Notation quorum_signed := (quorum_signed stakes corrupt).
  Notation certified := (certified stakes corrupt).
  Notation committed := (committed stakes corrupt).
  Notation decides := (decides stakes corrupt).
  Notation run := (history (jolteon stakes corrupt)).

  Section OneState.
    Variable s : JolteonState.
    Hypothesis inv : JolteonInvariant stakes corrupt s.

    Lemma quorums_compatible a b : quorum_signed s a -> quorum_signed s b -> compatible a b.
    Proof.
      intros (A & QA & all_a) (B & QB & all_b).
      destruct (quorum_intersection _ _ _ _ few QA QB) as (p & _ & [|]%all_a & [|]%all_b & ?);
        try congruence.
      eapply sent_compatible; eauto.
    Qed.

    Lemma quorum_meets_tc a tc :
      quorum_signed s a -> timed_out stakes corrupt s tc ->
      exists reported, reported <= tc_high_qc tc /\ compatible a (Timeout (tc_round tc) reported).
    Proof.
      intros (A & QA & all_a) (B & QB & all_b).
      destruct (quorum_intersection _ _ _ _ few QA QB)
        as (p & _ & [|]%all_a & (reported & ? & [|])%all_b & ?); try congruence.
      exists reported. split; [easy|]. eapply sent_compatible; eauto.
    Qed.

    Lemma quorum_supported a : quorum_signed s a -> supported stakes corrupt s a.
    Proof.
      intros (Q & big & all).
      destruct (quorum_has_honest _ _ _ few big) as (p & _ & [|]%all & ?); [congruence|].
      eapply sent_supported; eauto.
    Qed.

    Lemma certified_parent parent round payload :
      certified s (Child parent round payload) -> certified s parent /\ round_of parent < round.
    Proof. intros [[=]|(? & ? & _ & ?%justified_round)%quorum_supported]. easy. Qed.

    Lemma certified_unique a b : certified s a -> certified s b -> round_of a = round_of b -> a = b.
    Proof.
      intros qa qb same. destruct a as [|? ra], b as [|? rb]; cbn in same.
      - easy.
      - apply certified_parent in qb. lia.
      - apply certified_parent in qa. lia.
      - destruct qa as [[=]|qa], qb as [[=]|qb]. exact (quorums_compatible _ _ qa qb same).
    Qed.

    Lemma committed_certified b : committed s b -> certified s b.
    Proof. intros [votes|? ? _ votes]; apply quorum_supported in votes; apply votes. Qed.

    (** The heart of the proof: no later block can step over a committed one. Its TC meets the
        committing quorum in an honest party, whose timeout reported the committed block's QC. *)
    Lemma never_stepped_over b parent round payload :
      committed s b -> certified s (Child parent round payload) -> round_of b < round ->
      round_of b <= round_of parent.
    Proof.
      intros proof [[=]|qc] later.
      destruct (quorum_supported _ qc) as (_ & tc & valid & just).
      unfold is_justified, is_next_round in just. cbn in just.
      destruct tc as [tc|]; [specialize (valid tc eq_refl)|lia].
      destruct proof as [votes|next ? two_chain votes];
        destruct (quorum_meets_tc _ _ votes valid) as (reported & ? & reports); cbn in reports.
      - lia.
      - unfold is_two_chain, is_next_round in two_chain.
        destruct (N.eq_dec next round) as [same|]; [|lia].
        injection (quorums_compatible _ _ votes qc same) as ->. lia.
    Qed.

    Lemma certified_extends_committed b c :
      committed s b -> certified s c -> round_of b <= round_of c -> extends c b.
    Proof.
      intros proof. pose proof (committed_certified _ proof) as qb.
      induction c as [|parent IH round payload]; intros qc [later|same]%N.le_lteq;
        try (rewrite (certified_unique _ _ qb qc same); constructor).
      - cbn in later. lia.
      - constructor. apply IH; [eapply certified_parent|eapply never_stepped_over]; eauto.
    Qed.

    Lemma extends_value c b :
      extends c b -> certified s c ->
      round_of b <= round_of c /\ forall r, r <= round_of b -> value_at c r = value_at b r.
    Proof.
      induction 1 as [|parent round payload b _ IH]; [easy|].
      intros [[? same]%IH ?]%certified_parent. cbn. split; [lia|].
      intros r ?. destruct (N.eqb_spec round r); [lia|auto].
    Qed.

    Lemma committed_same_value a b r :
      committed s a -> committed s b -> r <= round_of a <= round_of b ->
      value_at b r = value_at a r.
    Proof.
      intros pa qb%committed_certified [? ?].
      apply extends_value; auto using certified_extends_committed.
    Qed.
  End OneState.

  Theorem one_qc_per_round prefins s a b :
    run prefins s -> certified s a -> certified s b -> round_of a = round_of b -> a = b.
  Proof. intros inv%invariant_holds. now apply certified_unique. Qed.

  Theorem commits_form_a_chain prefins s a b :
    run prefins s -> committed s a -> committed s b -> extends a b \/ extends b a.
  Proof.
    intros inv%invariant_holds pa pb.
    destruct (N.le_ge_cases (round_of b) (round_of a)); [left|right];
      apply (certified_extends_committed s inv); auto using committed_certified.
  Qed.

  Theorem decides_once prefins s r v w : run prefins s -> decides s r v -> decides s r w -> v = w.
  Proof.
    intros inv%invariant_holds (a & pa & ? & <-) (b & pb & ? & <-).
    destruct (N.le_ge_cases (round_of a) (round_of b)); [symmetry|];
      apply (committed_same_value s inv); auto; lia.
  Qed.

  (** The first two clauses of Definition 4: one block a round for all honest parties, never ⊥. *)
  Theorem prefinalizations_agree prefins s p q r v w :
    run prefins s -> In (p, (r, v)) prefins -> In (q, (r, w)) prefins -> v = w /\ v <> None.
  Proof.
    intros ran (a & [= -> ->] & _ & qa)%(prefinalized_order_voted _ _ _ _ _ _ ran)
      (b & [= same ->] & _ & qb)%(prefinalized_order_voted _ _ _ _ _ _ ran).
    apply invariant_holds in ran. apply (sent_supported _ _ _ ran) in qa, qb.
    now rewrite (certified_unique s ran a b).
  Qed.

  Lemma order_quorum_decides prefins s x :
    run prefins s -> threshold_met stakes corrupt prefins x -> decides s (fst x) (snd x).
  Proof.
    intros ran met. pose proof (fun p => prefinalized_order_voted _ _ _ _ p x ran) as voted.
    destruct (quorum_has_honest _ _ _ few met) as (p & _ & [|member%who_In]%orb_prop & ?);
      [congruence|].
    destruct (voted p member) as (b & -> & positive & _). exists b. cbn [fst snd]. split; [|split].
    - left. eexists. split; [exact met|].
      intros q [|(? & [= _ <-] & _ & ?)%who_In%voted]%orb_prop; [now left|now right].
    - lia.
    - destruct b; cbn in *; [lia|]. now rewrite N.eqb_refl.
  Qed.

  Theorem jolteon_is_mbb_ft : MbbFt stakes corrupt (jolteon stakes corrupt).
  Proof.
    split.
    - exact decides_once.
    - intros prefins s e t x _ next. eapply decides_grows, step_grows, next.
    - exact order_quorum_decides.
    - intros prefins s i x t _ (p & _ & act). now inversion act; subst.
  Qed.
End Safety.
