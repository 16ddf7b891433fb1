(** Lemma 1, and Theorem 1 for the two notions of global finalization. *)

From Prefin Require Export LowerBound.Ramp.

Section Finality.
  Variables (p : Protocol) (v : Value p).
  Hypothesis growth : H1_growth p v.

  Theorem leak_univalent : Definition8 p -> H2_secrecy p v (Univalent p v).
  Proof.
    intros btc s possible (k & used & big) t i later member.
    pose proof (possible_moves _ _ _ _ possible later) as possible_t.
    destruct (can_terminate p btc t i possible_t member) as (u & w & more & out).
    pose proof (possible_moves _ _ _ _ possible_t more) as possible_u.
    assert (v = w) as <-.
    { apply (others_stay_secret p btc u i); [easy..|]. exists k. split; [easy|].
      apply (N.le_trans _ _ _ big), with_faulty_mono.
      exact (set_grows _ _ _ _ _ (sh_grows p v growth k) (reachable_trans _ _ _ _ later more)). }
    apply (outputs_finalized p btc) in out; [|easy]. eauto using finalizes_once.
  Qed.

  Theorem secrecy_from_definition8 t_fin :
    Definition8 p -> (forall s, Possible p s -> Univalent p v s -> Threshold p t_fin v s) ->
    H2_secrecy p v (Threshold p t_fin v).
  Proof. intros btc only_if s possible leak. now apply only_if, leak_univalent. Qed.

  Hypothesis ramp : H3_real_ramp p.

  Theorem ramp_bound_threshold t_fin :
    sum_over (party_stakes p) (faulty p) < t_fin ->
    Definition8 p -> (forall s, Possible p s -> Univalent p v s -> Threshold p t_fin v s) ->
    RecFollowsFin p v (Threshold p t_fin v) /\
    (H4_attainable p (Threshold p t_fin v) -> H5_finalizes_alone p v (Threshold p t_fin v) ->
     SomeoneWaits p v).
  Proof.
    intros open%(threshold_starts_false p v growth) btc secrecy%(secrecy_from_definition8 _ btc).
    split; [now apply rec_follows_fin|now apply someone_waits].
  Qed.

  Theorem ramp_bound_univalent :
    ~ Univalent p v (start p) -> Definition8 p ->
    RecFollowsFin p v (Univalent p v) /\
    (H4_attainable p (Univalent p v) -> H5_finalizes_alone p v (Univalent p v) -> SomeoneWaits p v).
  Proof.
    intros open secrecy%leak_univalent. split; [now apply rec_follows_fin|now apply someone_waits].
  Qed.
End Finality.
