(** Algorithm 2 reveals an output in the very step that decides its value. *)

From Prefin Require Export Btc.Safety.

Lemma decided_threshold b (s : State b) x :
  IdealMbbFt b -> Reachable s -> Decided s x ->
  threshold_met (stakes b) (corrupt b) (prefinalized s) x.
Proof. intros only_if run%host_history. exact (only_if _ _ _ run). Qed.

Theorem tight_decided_iff_known b :
  Sound b -> LivenessRule b -> IdealMbbFt b -> path b = Tight ->
  forall (s : State b) x, Reachable s -> Decided s x <-> Knows s x.
Proof.
  intros sound live only_if tight s x reached.
  split; [|exact (exposed_decided b sound _ s x (secrecy_rules b sound) reached)].
  intros met%decided_threshold; [|easy..]. exists (final_sharing (path b)).
  split; [rewrite tight; now left|]. apply live. revert met. apply quorum_mono, union_mono.
  intros i. rewrite !who_In. apply prefinalizer_released; [now rewrite tight|easy].
Qed.
