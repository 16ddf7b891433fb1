-------------------------- MODULE ReplayBreezeMutants --------------------------
(* ReplayBreeze with the rules of R10EarlyRelease and FramedDealer, whose     *)
(* wrapper has constants that this one lacks. The code must part from each.   *)
EXTENDS ReplayBreeze

\* @type: (Int, Int) => Bool;
PrintedMayRelease(last, height) == TRUE

\* @type: $dealing => Bool;
AlwaysHasFaultProof(d) == TRUE
================================================================================
