(** The checks of [Setup::new] in impl/btc/src/setup.rs, where each sharing has its own weights. *)

From Coq Require Import ZifyBool.
From Prefin Require Export Btc.Termination Rounding.Check.

Definition check_rounding (committee : Committee) (sharing : Path) (weights : list N)
    (threshold : N) : bool :=
  is_well_formed committee weights
  && match sharing with
     | Slow => slow_secrecy committee weights threshold
     | Tight | Fast => fast_secrecy committee weights threshold
     end
  && (same sharing Fast || slow_liveness committee weights threshold).

Definition accepts_setup (committee : Committee) (path : Path) (weights : Path -> list N)
    (threshold : Path -> N) : bool :=
  forallb (fun k => check_rounding committee k (weights k) (threshold k)) (sharings path).

(** The algorithm for [path], on top of [host]. *)
Definition set_up {M} `{Eq M} (stakes : list N) (corrupt : Parties) (path : Path)
    (weights : Path -> list N) (threshold : Path -> N)
    (tc : Scheme (Statement M)) (host : Consensus M) : Btc :=
  {| stakes := stakes; corrupt := corrupt; path := path; weights := weights;
     threshold := threshold; scheme := tc; consensus := host |}.

Theorem accepted_setup_keeps_rules {M} `{Eq M} stakes committee corrupt path weights limit tc host :
  committee_new stakes = inl committee ->
  accepts_setup committee path weights limit = true ->
  let b := set_up (M := M) stakes corrupt path weights limit tc host in
  SecrecyRules b (threshold b) /\ LivenessRule b.
Proof.
  unfold accepts_setup, check_rounding, slow_secrecy, fast_secrecy, slow_liveness.
  intros valid. rewrite forallb_forall, (proj2 (committee_fields _ _ valid)). intros ok.
  unfold SecrecyRules, LivenessRule, enough, reaches_threshold, has_honest_party.
  cbn -[total fault_bound]. split.
  - intros k A [[_ secret]%andb_prop _]%ok%andb_prop.
    destruct k; apply (keeps_secret_iff _ _ _ valid) in secret as [_ secret].
    all: specialize (secret A); rewrite ?quorum_iff; lia.
  - intros A big%quorum_iff. apply N.leb_le.
    pose proof (final_sharing_used path) as used.
    apply ok, andb_prop in used as [_ [fast%same_iff|live]%orb_prop]; [now destruct path|].
    apply (reconstructs_iff _ _ _ valid) in live as [_ live]. now apply live.
Qed.
