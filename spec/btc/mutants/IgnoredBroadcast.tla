--------------------------- MODULE IgnoredBroadcast ----------------------------
(* Consensus may drop a timely broadcast.                                     *)
EXTENDS CheckBtcRounds

\* @type: (Int, Set(VALUE)) => Bool;
MessageOrBottom(r, values) ==
    \A m \in broadcast[r] : values \subseteq {m, Bottom}
================================================================================
