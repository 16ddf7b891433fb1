-------------------------------- MODULE NoQueue --------------------------------
(* A round is output as soon as it is ready, without waiting its turn.        *)
EXTENDS CheckBtcRounds

\* @type: (Int, Int, Int) => Bool;
MayOutputAnyRound(lastOutput, lastFinalized, round) ==
    round # lastOutput /\ round <= lastFinalized
================================================================================
