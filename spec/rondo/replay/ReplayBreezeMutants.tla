-------------------------- MODULE ReplayBreezeMutants --------------------------
(* ReplayBreeze with the mutants' rules at hand. The code must part from      *)
(* each.                                                                      *)
EXTENDS ReplayBreeze, R10EarlyRelease, FramedDealer
================================================================================
