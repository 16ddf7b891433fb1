------------------------------ MODULE UncheckedTc ------------------------------
(* A TC justifies any parent, however high the QCs that it reports.           *)
EXTENDS CheckJolteon

\* @type: (Int, Int, $tc) => Bool;
IsJustifiedByAnyTc(round, qcRound, tc) ==
    \/ IsNextRound(qcRound, round)
    \/ IsNextRound(tc.round, round) /\ qcRound < round
================================================================================
