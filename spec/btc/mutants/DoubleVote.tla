------------------------------ MODULE DoubleVote -------------------------------
(* A party may vote twice in a round.                                         *)
EXTENDS CheckJolteon

\* @type: ($voting, Int, Int, $tc) => Bool;
MayVoteAgain(state, round, qcRound, tc) ==
    /\ round > state.lastTimeout
    /\ round > state.highQc
    /\ IsJustified(round, qcRound, tc)
================================================================================
