(** From the kernel's checks on a committee and a plan to the properties of Definition 8. *)

From Prefin Require Export Jolteon.Safety Rounding.Plan.

Section EndToEnd.
  Variables (stakes : list N) (committee : Committee) (corrupt : Parties).
  Notation host := (jolteon stakes corrupt).

  Theorem set_up_jolteon_is_safe path weights threshold tc :
    let b := set_up stakes corrupt path weights threshold tc host in
    committee_new stakes = inl committee ->
    accepts_setup committee path weights threshold = true ->
    sum_over stakes corrupt <= fault_bound (total stakes) ->
    Robust tc (enough b) ->
    forall s : State b, Reachable s -> Agreement s /\ Secrecy s /\ OutputSecrecy s /\ TotalOrder s.
  Proof.
    intros b valid ok few combines.
    enough (Sound b)
      by auto 7 using btc_agreement, btc_secrecy, btc_output_secrecy, btc_total_order.
    assert (tolerated stakes corrupt) by (apply committee_new_iff in valid; now split).
    split; [easy|now apply jolteon_is_mbb_ft|easy|].
    now apply (accepted_setup_keeps_rules stakes committee).
  Qed.

  Theorem accepted_jolteon_is_safe weights plan tc :
    let b := deploy stakes corrupt weights plan tc host in
    committee_new stakes = inl committee ->
    accepted committee weights plan = true ->
    sum_over stakes corrupt <= fault_bound (total stakes) ->
    Robust tc (enough b) ->
    forall s : State b, Reachable s -> Agreement s /\ Secrecy s /\ OutputSecrecy s /\ TotalOrder s.
  Proof.
    intros b valid ok%accepted_plan_is_accepted_setup. now apply set_up_jolteon_is_safe.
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
