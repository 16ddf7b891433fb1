------------------------ MODULE ImplicitPrefinalization ------------------------
(* L6. Appendix E.2 as printed: an order vote "also implicitly prefinalizes   *)
(* all previous rounds that are not yet finalized", and so releases their     *)
(* fast shares.                                                               *)
EXTENDS Jolteon

\* @type: (PARTY, VALUE) => Set(Int);
PrintedPrefinalizedRounds(p, b) ==
    {r \in Round : LastFinalized(p) < r /\ r <= RoundOf(b)}
================================================================================
