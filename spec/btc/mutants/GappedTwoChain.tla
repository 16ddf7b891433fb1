---------------------------- MODULE GappedTwoChain -----------------------------
(* Any certified child decides its parent, even with rounds between them.     *)
EXTENDS CheckJolteon

\* @type: (Int, Int) => Bool;
IsAnyChain(parentRound, childRound) == parentRound < childRound
================================================================================
