(** A plan that the kernel accepts gives the hypotheses of the theorems on Algorithms 1 to 3. *)

From Coq Require Import ZifyBool.
From Prefin Require Export Btc.Safety Rounding.Check.

(** The thresholds of Algorithms 1, 2 and 3. Both sharings of Algorithm 3 have the same weights. *)
Inductive Plan := SlowPlan (slow : N) | TightPlan (tight : N) | FastPlan (slow fast : N).

Definition accepted (committee : Committee) (weights : list N) (plan : Plan) : bool :=
  match plan with
  | SlowPlan slow => accepts_plan committee weights slow None
  | TightPlan tight => is_tight committee weights tight
  | FastPlan slow fast => accepts_plan committee weights slow (Some fast)
  end.

(** The algorithm that [plan] is for, on top of [host]. *)
Definition deploy {M} `{Eq M} (stakes : list N) (corrupt : Parties) (weights : list N) (plan : Plan)
    (tc : Scheme (Statement M)) (host : Consensus M) : Btc := {|
  stakes := stakes;
  corrupt := corrupt;
  path := match plan with SlowPlan _ => Slow | TightPlan _ => Tight | FastPlan _ _ => Fast end;
  weights _ := weights;
  threshold sharing :=
    match plan, sharing with
    | SlowPlan w, _ | TightPlan w, _ | FastPlan _ w, Fast | FastPlan w _, _ => w
    end;
  scheme := tc;
  consensus := host;
|}.

Theorem accepted_plan_keeps_rules {M} `{Eq M} stakes committee corrupt weights plan tc host :
  committee_new stakes = inl committee ->
  accepted committee weights plan = true ->
  let b := deploy (M := M) stakes corrupt weights plan tc host in
  SecrecyRules b (threshold b) /\ LivenessRule b.
Proof.
  intros valid ok. unfold SecrecyRules, LivenessRule, enough, reaches_threshold, has_honest_party.
  destruct plan as [slow|tight|slow fast]; cbn -[total fault_bound] in *.
  - apply (accepts_plan_iff _ _ _ valid) in ok as [_ rules]. split.
    + intros k A [<-|[]]. destruct (rules A) as (secret & _). lia.
    + intros A big%quorum_iff. now apply N.leb_le, (rules A).
  - apply (is_tight_iff _ _ _ valid) in ok as [_ exact]. split.
    + intros k A [<-|[]] ?%N.leb_le. now apply exact.
    + intros A ?. now apply N.leb_le, exact.
  - apply (accepts_plan_iff _ _ _ valid) in ok as [_ rules]. split.
    + intros k A [<-|[<-|[]]]; destruct (rules A) as (secret & _ & early); [lia|].
      specialize (early fast eq_refl). rewrite quorum_iff. unfold finalization_threshold. lia.
    + intros A big%quorum_iff. now apply N.leb_le, (rules A).
Qed.
