------------------------------ MODULE EarlyLeaver ------------------------------
(* A leaver stops as soon as it has delivered its last epoch.                 *)
EXTENDS CheckRondoProgress

\* @type: (Int, Int, Int, Int) => Bool;
MayLeaveAtOnce(last, lastOutput, epoch, batch) == EpochOf(last + 1, batch) > epoch
================================================================================
