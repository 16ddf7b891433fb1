------------------------- MODULE ReplayJolteonMutants --------------------------
(* ReplayJolteon with the mutants' rules at hand. The code must part from     *)
(* each.                                                                      *)
EXTENDS ReplayJolteon, OrderVoteAfterTimeout, ImplicitPrefinalization
================================================================================
