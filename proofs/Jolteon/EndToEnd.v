(** From the kernel's checks on a committee and a plan to the properties of Definition 8. *)

From Prefin Require Export Jolteon.Safety Rounding.Plan.

Section EndToEnd.
  Variables (stakes : list N) (committee : Committee) (corrupt : Parties).
  Variables (weights : list N) (plan : Plan) (tc : Scheme (Statement Block)).
  Let b := deploy stakes corrupt weights plan tc (jolteon stakes corrupt).

  Hypothesis valid : committee_new stakes = inl committee.
  Hypothesis ok : accepted committee weights plan = true.
  Hypothesis few : sum_over stakes corrupt <= fault_bound (total stakes).
  Hypothesis combines : Robust tc (enough b).

  Lemma accepted_jolteon_is_sound : Sound b.
  Proof.
    assert (tolerated stakes corrupt) by (apply committee_new_iff in valid; now split).
    split; [easy|now apply jolteon_is_mbb_ft|easy|].
    now apply (accepted_plan_keeps_rules stakes committee).
  Qed.

  Theorem accepted_jolteon_is_safe (s : State b) :
    Reachable s -> Agreement s /\ Secrecy s /\ OutputSecrecy s /\ TotalOrder s.
  Proof.
    pose proof accepted_jolteon_is_sound.
    auto 6 using btc_agreement, btc_secrecy, btc_output_secrecy, btc_total_order.
  Qed.
End EndToEnd.

Corollary fast_jolteon_is_safe stakes committee corrupt weights slow fast tc :
  let b := deploy stakes corrupt weights (FastPlan slow fast) tc (jolteon stakes corrupt) in
  committee_new stakes = inl committee ->
  accepts_plan committee weights slow (Some fast) = true ->
  sum_over stakes corrupt <= fault_bound (total stakes) ->
  Robust tc (enough b) ->
  forall s : State b, Reachable s -> Agreement s /\ Secrecy s /\ OutputSecrecy s /\ TotalOrder s.
Proof.
  exact (accepted_jolteon_is_safe stakes committee corrupt weights (FastPlan slow fast) tc).
Qed.
