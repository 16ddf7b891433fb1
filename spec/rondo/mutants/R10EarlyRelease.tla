---------------------------- MODULE R10EarlyRelease ----------------------------
(* R10. Figure 2, line 25: a node serves any round on request.                *)
EXTENDS Breeze

\* @type: (Int, Int) => Bool;
PrintedMayRelease(last, height) == TRUE
================================================================================
