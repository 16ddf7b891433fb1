------------------------- MODULE ReplayJolteonMutants --------------------------
(* ReplayJolteon with the mutants' rules at hand. The code must part from     *)
(* each. Shares do not travel here, so that order votes come soon.            *)
EXTENDS ReplayJolteon, OrderVoteAfterTimeout, ImplicitPrefinalization

MutantNext ==
    \/ PlayVote \/ PlayTimeout \/ PlayCommit
    \/ \E odds \in 1..2 : PlayJoiningVote \/ PlayOrderVote

MutantSpec == ReplayInit /\ [][MutantNext]_<<jolteonVars, replayVars>>
================================================================================
