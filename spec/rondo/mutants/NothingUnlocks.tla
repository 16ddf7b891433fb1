---------------------------- MODULE NothingUnlocks -----------------------------
(* A node prepares only the block that it is locked on.                       *)
EXTENDS CheckRondoProgress

\* @type: ($bft, Int) => Bool;
UnlocksNever(state, qcView) == FALSE
================================================================================
