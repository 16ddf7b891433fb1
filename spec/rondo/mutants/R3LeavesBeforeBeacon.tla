------------------------- MODULE R3LeavesBeforeBeacon --------------------------
(* R3. By Figure 14, line 16, a leaver waits for the next committee, but not  *)
(* for its own last beacon.                                                   *)
EXTENDS CheckThinBreeze

\* @type: (Int, Int, Int, Int) => Bool;
PrintedMayLeave(last, lastOutput, epoch, batch) == EpochOf(last, batch) > epoch
================================================================================
