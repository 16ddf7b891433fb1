--------------------------- MODULE L13UnkeyedResult ----------------------------
(* L13. sigma[r] holds whichever result of round r was combined first, and    *)
(* goes out with the finalized value. That needs two results for one round,   *)
(* which L3 allows and its repair does not.                                   *)
EXTENDS L3TwoQuorums

\* @type: (Int, VALUE) => Set($input);
AnyInputOfRound(r, v) == {Input(r, other) : other \in Value}
================================================================================
