------------------------- MODULE CheckRondoBftMutants --------------------------
(* CheckRondoBft with the rules at hand that the replays use too, and that    *)
(* therefore extend no wrapper.                                               *)
EXTENDS CheckRondoBft, R12OpenMembership, StaleLock
================================================================================
