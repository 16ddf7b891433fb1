------------------------- MODULE OrderVoteAfterTimeout -------------------------
(* L5. Appendix E.2 as printed: a party order-votes at "local round <= r".    *)
(* Timing out in r does not end round r, so it may still order-vote there.    *)
EXTENDS Jolteon

\* @type: ($voting, Int) => Bool;
PrintedMayOrderVote(state, round) ==
    /\ state.lastVoted <= round
    /\ state.lastTimeout <= round
    /\ state.highQc <= round
================================================================================
