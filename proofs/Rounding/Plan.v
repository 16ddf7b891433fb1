(** A plan that the kernel accepts gives the hypotheses of the theorems on Algorithms 1 to 3. *)

From Prefin Require Export Btc.Safety Rounding.Setup.

(** The thresholds of Algorithms 1, 2 and 3. Both sharings of Algorithm 3 have the same weights. *)
Inductive Plan := SlowPlan (slow : N) | TightPlan (tight : N) | FastPlan (slow fast : N).

Definition accepted (committee : Committee) (weights : list N) (plan : Plan) : bool :=
  match plan with
  | SlowPlan slow => accepts_plan committee weights slow None
  | TightPlan tight => is_tight committee weights tight
  | FastPlan slow fast => accepts_plan committee weights slow (Some fast)
  end.

Definition plan_path (plan : Plan) : Path :=
  match plan with SlowPlan _ => Slow | TightPlan _ => Tight | FastPlan _ _ => Fast end.

Definition plan_threshold (plan : Plan) (sharing : Path) : N :=
  match plan, sharing with
  | SlowPlan w, _ | TightPlan w, _ | FastPlan _ w, Fast | FastPlan w _, _ => w
  end.

(** The algorithm that [plan] is for, on top of [host]. *)
Definition deploy {M} `{Eq M} (stakes : list N) (corrupt : Parties) (weights : list N) (plan : Plan)
    (tc : Scheme (Statement M)) (host : Consensus M) : Btc :=
  set_up stakes corrupt (plan_path plan) (fun _ => weights) (plan_threshold plan) tc host.

Lemma accepted_plan_is_accepted_setup committee weights plan :
  accepted committee weights plan = true ->
  accepts_setup committee (plan_path plan) (fun _ => weights) (plan_threshold plan) = true.
Proof.
  unfold accepted, accepts_setup, accepts_plan, is_tight, check_rounding.
  unfold slow_secrecy, fast_secrecy, keeps_secret.
  destruct plan; cbn [forallb sharings plan_path plan_threshold].
  all: rewrite !andb_true_iff, !orb_true_iff, !same_iff; tauto.
Qed.

Theorem accepted_plan_keeps_rules {M} `{Eq M} stakes committee corrupt weights plan tc host :
  committee_new stakes = inl committee ->
  accepted committee weights plan = true ->
  let b := deploy (M := M) stakes corrupt weights plan tc host in
  SecrecyRules b (threshold b) /\ LivenessRule b.
Proof.
  intros valid ok%accepted_plan_is_accepted_setup.
  now apply (accepted_setup_keeps_rules stakes committee).
Qed.
