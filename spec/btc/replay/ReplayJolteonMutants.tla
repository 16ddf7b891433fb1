------------------------- MODULE ReplayJolteonMutants --------------------------
(* ReplayJolteon with the mutants' rules at hand. The code must part from     *)
(* each. They are written for CheckJolteon, whose clock none of them reads.   *)
EXTENDS ReplayJolteon

L5 == INSTANCE L5OrderVoteAfterTimeout WITH clock <- 0
L6 == INSTANCE L6ImplicitPrefinalization WITH clock <- 0

\* @type: ($voting, Int) => Bool;
PrintedMayOrderVote(state, round) == L5!PrintedMayOrderVote(state, round)

\* @type: (PARTY, VALUE) => Set(Int);
PrintedPrefinalizedRounds(p, b) == L6!PrintedPrefinalizedRounds(p, b)
================================================================================
