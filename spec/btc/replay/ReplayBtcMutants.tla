--------------------------- MODULE ReplayBtcMutants ----------------------------
(* ReplayBtc with the mutants' rules at hand. The code must part from each.   *)
EXTENDS ReplayBtc, L1ShareOncePerRound, EarlySlowShare
================================================================================
