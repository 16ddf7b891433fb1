(** Theorems 5, 6, 8 and 9, and the message delay of the slow path. *)

From Prefin Require Export Latency.Deadlines.

Section Latency.
  Variables (b : Btc) (e : Execution b).
  Hypothesis sound : Sound b.

  Theorem tight_gft_is_grt :
    LivenessRule b -> IdealMbbFt b -> path b = Tight -> forall r t, GFT e r t <-> GRT e r t.
  Proof.
    intros live only_if tight r. apply first_iff. intros t.
    split; apply by_weaken; intros s reached [v ?]; exists v; now apply tight_decided_iff_known.
  Qed.

  Lemma error_free_quorum A :
    ErrorFree b -> quorum (stakes b) A -> quorum (stakes b) (inter A (honest b)).
  Proof.
    rewrite !quorum_iff. intros no_faults big. apply (N.le_trans _ _ _ big), sum_over_members.
    intros i ? chosen. unfold inter. rewrite chosen. now apply honest_iff.
  Qed.

  Theorem tight_no_latency prefins r :
    LivenessRule b -> path b = Tight -> ErrorFree b -> Prompt e ->
    DirectFinalization e prefins r -> OneMessage e prefins -> NoLatency e r.
  Proof.
    intros live tight no_faults prompt direct together. apply no_latency_intro.
    intros i t done. apply by_output; [easy..|]. intros q v [_ bound] done_q.
    exists (final_sharing (path b)). split; [apply final_sharing_used|].
    apply (by_enough e _ _ _ (inter (prefins i (q, v) t) (honest b))).
    - exact (by_started _ _ _ done).
    - now intros j ?%andb_prop.
    - apply live, error_free_quorum; auto.
    - intros j [arrived member]%andb_prop.
      destruct (together i j _ _ (by_finalizer_honest _ _ _ _ done_q) member arrived)
        as (n & ? & brings).
      apply brings, prefinalizer_released; [now rewrite tight|apply execution_reachable|easy].
  Qed.

  Lemma all_prefinalized x t :
    Synchronized e x t -> By e (fun s => subset (honest b) (who (prefinalized s) x)) t.
  Proof.
    intros together. destruct (some_honest b sound) as [i [started%by_started _]%together].
    eapply by_weaken, (by_each e (fun j => Prefinalizes j x) (honest b));
      [| |easy..|apply together].
    - intros s _ all j ?. now apply who_In, all.
    - intros j s s' later. apply (steps_extend _ _ _ later).
  Qed.

  Lemma synchronized_decides x t : Synchronized e x t -> By e (fun s => Decided s x) t.
  Proof.
    intros all%all_prefinalized. revert all. apply by_weaken. intros s reached all.
    apply (quorum_decided sound _ _ reached). eapply quorum_mono, honest_are_quorum, sound.
    intros i ?. apply union_iff. auto.
  Qed.

  Lemma execution_decides_once m n r v v' :
    Decided (state e m) (r, v) -> Decided (state e n) (r, v') -> v = v'.
  Proof.
    intros first second.
    apply (decided_unique sound (state e (Nat.max m n)) r); [apply execution_reachable|..].
    - eapply (decided_later sound), first; [apply execution_reachable|apply execution_later; lia].
    - eapply (decided_later sound), second; [apply execution_reachable|apply execution_later; lia].
  Qed.

  Theorem fast_gft_is_grt r v t :
    IdealMbbFt b -> path b = Fast -> enough b Fast (union (corrupt b) (honest b)) = true ->
    Synchronized e (r, v) t -> GFT e r t /\ GRT e r t.
  Proof.
    intros only_if fast big together. pose proof (synchronized_decides _ _ together) as decides.
    assert (not_before : forall t', By e (fun s => exists w, Decided s (r, w)) t' -> t <= t').
    { intros t' (n & ? & w & known). destruct decides as (m & _ & known').
      rewrite (execution_decides_once _ _ _ _ _ known known') in known.
      pose proof (execution_reachable e n) as reached.
      apply decided_threshold, (quorum_has_honest _ _ _ (few_corrupt b sound)) in known
        as (i & ? & [|?%who_In]%union_iff & ?); [congruence| |easy..].
      apply (together i); [now apply honest_iff|now exists n]. }
    split; split.
    - revert decides. apply by_weaken. eauto.
    - exact not_before.
    - eapply by_weaken, all_prefinalized, together. intros s reached all. exists v, Fast.
      split; [rewrite fast; cbn; auto|]. revert big. apply reaches_mono, union_mono.
      intros i ?%all%who_In. apply who_In, prefinalizer_released; [now rewrite fast|easy..].
    - intros t' known. apply not_before. revert known. apply by_weaken.
      intros s reached [w ?]. exists w. now apply (btc_secrecy b sound s reached).
  Qed.

  Theorem fast_no_latency prefins delay r :
    LivenessRule b -> path b = Fast -> ErrorFree b -> enough b Fast (honest b) = true ->
    Prompt e -> DirectFinalization e prefins r ->
    PrefinsTakeAtLeast e prefins delay -> SharesTakeAtMost e delay ->
    (forall q, 0 < q <= r -> exists v t, Synchronized e (q, v) t) -> NoLatency e r.
  Proof.
    intros live fast no_faults big prompt direct slow_prefins quick_shares rounds.
    apply no_latency_intro. intros i t done. apply by_output; [easy..|]. intros q w range done_q.
    destruct (is_quorum (sum_over (stakes b) (only i)) (total (stakes b))) eqn:dominant.
    { (* A party that is a quorum by itself needs its own slow share only. *)
      exists (final_sharing (path b)). split; [apply final_sharing_used|].
      revert done_q. apply by_weaken. intros s reached own%(finalizer_released _ reached).
      apply live. revert dominant. apply quorum_mono.
      intros j <-%PeanoNat.Nat.eqb_eq. now apply holds_own. }
    destruct (rounds q range) as (v & start & together).
    assert (w = v) as ->.
    { destruct done_q as (n & _ & known), (synchronized_decides _ _ together) as (m & _ & known').
      apply (finalized_decided sound _ (execution_reachable e n)) in known.
      exact (execution_decides_once _ _ _ _ _ known known'). }
    (* To finalize, [i] needed the PREFIN of another party. *)
    assert (waited : start + delay <= t).
    { pose proof (direct _ _ _ _ (proj2 range) done_q) as heard%quorum_iff.
      apply N.leb_gt in dominant.
      destruct (sum_over_lt_witness (stakes b) (prefins i (q, v) t) (only i))
        as (j & ? & arrived & other%PeanoNat.Nat.eqb_neq); [lia|].
      assert (member : honest b j = true) by now apply honest_iff.
      destruct (slow_prefins i j (q, v) t) as (sent & ? & ?%(together j member)); auto. lia. }
    exists Fast. split; [rewrite fast; cbn; auto|].
    apply (by_enough e _ _ _ (honest b)); [exact (by_started _ _ _ done)|easy..|]. intros j member.
    apply (by_mono _ _ _ _ waited), quick_shares; [exact (by_finalizer_honest _ _ _ _ done_q)|].
    eapply by_weaken, (together j member). intros s reached.
    now apply prefinalizer_released; rewrite ?fast.
  Qed.

  Theorem output_within_delay delay r t i :
    LivenessRule b -> Prompt e -> SharesTakeAtMost e delay ->
    (forall j, honest b j = true -> By e (HasFinalized j r) t) ->
    honest b i = true -> By e (HasOutput i r) (t + delay).
  Proof.
    intros live prompt quick all member.
    pose proof (by_mono e _ t (t + delay) (N.le_add_r _ _) (all i member)) as done.
    apply by_output; [easy..|]. intros q v range (n & _ & done_i).
    exists (final_sharing (path b)). split; [apply final_sharing_used|].
    apply (by_enough e _ _ _ (honest b));
      [exact (by_started _ _ _ done)|easy|now apply live, honest_are_quorum|].
    intros j [w (m & ? & done_j)]%all%(by_finalized e j r q t range). apply quick; [easy|].
    exists m. split; [easy|]. apply finalizer_released; [apply execution_reachable|].
    enough (v = w) as -> by easy.
    apply (execution_decides_once n m q); eapply finalized_decided; eauto using execution_reachable.
  Qed.
End Latency.

Lemma no_adoption_is_not_early b (e : Execution b) delay :
  NoAdoption e -> OutputsTakeAtLeast e delay.
Proof.
  intros combines n i x sigma out. left. induction n as [|n IH]; [now rewrite starts in out|].
  assert (exists k, In k (sharings (path b)) /\ enough b k (holds (state e n) i k x) = true)
    as (k & used & big).
  { destruct (combines n) as [idle|(a & step & own)]; [rewrite idle in out; auto|].
    destruct step as [h guard _]. apply in_app_or in out as [new|old]; [|auto].
    destruct a as [| |j k [r v]|]; try easy. destruct new as [[= -> <- _]|[]].
    apply output_enabled_iff in guard as (_ & _ & ?). eauto. }
  exists k. split; [easy|]. revert big. eapply reaches_mono, holds_grows, execution_later. lia.
Qed.

Theorem slow_waits_delay b (e : Execution b) delay r first i t :
  path b = Slow -> SharesTakeAtLeast e delay -> OutputsTakeAtLeast e delay ->
  enough b Slow (union (corrupt b) (only i)) = false ->
  0 < r -> (forall j t', By e (HasFinalized j r) t' -> first <= t') ->
  By e (HasOutput i r) t -> first + delay <= t.
Proof.
  intros slow slow_shares slow_outputs short%N.leb_gt positive earliest (n & ? & ?).
  destruct (output_upto _ i r (execution_reachable e n)) as (v & sigma & out); [easy|].
  assert (exists j sent, sent + delay <= t /\ By e (Releases j Slow (r, v)) sent)
    as (j & sent & ? & m & ? & share).
  { apply slow_outputs in out as [(k & used & big)|(known & ? & m & ? & k & used & big)].
    all: rewrite slow in used; destruct used as [<-|[]]; apply N.leb_le in big.
    all: destruct (sum_over_lt_witness _ _ _ (N.lt_le_trans _ _ _ short big))
      as (j & _ & got & [? other%PeanoNat.Nat.eqb_neq]%orb_false_elim); exists j.
    - apply (slow_shares i); [auto|easy|now exists n].
    - apply union_iff in got as [|?%who_In]; [congruence|].
      exists known. split; [lia|now exists m]. }
  apply (released_why _ (execution_reachable e m)) in share as [done%last_round_ge|[]]; [|easy].
  enough (first <= sent) by lia. apply (earliest j). now exists m.
Qed.
