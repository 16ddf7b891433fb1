(** Agreement, Secrecy and Total Order: the safety parts of Theorems 4 and 7. *)

From Prefin Require Export Btc.Invariant.

Section Safety.
  Variable b : Btc.
  Hypothesis sound : Sound b.
  Implicit Types s t : State b.

  (** Before a value is decided, its shares come from prefinalizers alone, and none is slow. *)
  Lemma decided_or_early s k x :
    Reachable s ->
    Decided s x \/ forall i, In (i, (k, x)) (released s) -> k <> Slow /\ In (i, x) (prefinalized s).
  Proof.
    intros reached. destruct (in_dec eq_dec x (map snd (finalized s))) as [done|none].
    - left. apply in_map_iff in done as ([i ?] & <- & done). eapply finalized_decided; eauto.
    - right. intros i [done|early]%(released_why _ reached); [|easy].
      destruct none. apply (in_map snd _ _ done).
  Qed.

  Lemma exposed_decided limit s x :
    SecrecyRules b limit -> Reachable s -> Exposed limit s x -> Decided s x.
  Proof.
    intros rules reached (k & used & big%(rules _ _ used)).
    destruct (decided_or_early s k x reached) as [|early]; [easy|].
    assert (prefinalizers : subset (who (released s) (k, x)) (who (prefinalized s) x)).
    { intros i. rewrite !who_In. apply early. }
    destruct k.
    2, 3: apply (quorum_decided sound _ _ reached); revert big; now apply quorum_mono, union_mono.
    exfalso. apply N.ltb_lt in big. destruct (few_corrupt b sound) as [_ few].
    destruct (sum_over_lt_witness _ _ _ (N.le_lt_trans _ _ _ few big))
      as (i & _ & [?|sent%who_In%early]%union_iff & ?); [congruence|easy].
  Qed.

  Theorem btc_secrecy s : Reachable s -> Secrecy s.
  Proof.
    intros reached r v known%(exposed_decided _ _ _ (secrecy_rules b sound) reached).
    split; [easy|]. intros t v' later.
    apply (decided_later sound _ _ _ _ reached later) in known.
    apply (steps_reachable _ _ _ reached) in later.
    split; eauto using decided_unique, finalized_decided.
  Qed.

  Theorem btc_output_secrecy s : Reachable s -> OutputSecrecy s.
  Proof.
    intros reached i r v sigma out. split; [eapply output_is_eval; eauto|].
    intros v' [known _]%(btc_secrecy _ reached). apply (output_why _ reached) in out as [done _].
    eauto using decided_unique, finalized_decided.
  Qed.

  Theorem btc_agreement s : Reachable s -> Agreement s.
  Proof.
    intros reached i j r v v' sigma sigma' out out'.
    destruct (btc_output_secrecy _ reached _ _ _ _ out) as [-> _].
    destruct (btc_output_secrecy _ reached _ _ _ _ out') as [-> only_v'].
    now rewrite (only_v' v (proj2 (output_why _ reached _ _ _ out))).
  Qed.

  (** This one rests on [may_output] alone. *)
  Theorem btc_total_order s : Reachable s -> TotalOrder s.
  Proof.
    intros ordered%outputs_consecutive newer older i r v sigma r' v' sigma' split before.
    rewrite split, map_app in ordered. apply consecutive_at in ordered.
    apply (in_map fst), last_round_ge in before.
    subst r'. rewrite N.add_1_r. now apply N.lt_succ_r.
  Qed.
End Safety.
