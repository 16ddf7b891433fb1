----------------------------- MODULE AnyQcUnlocks ------------------------------
(* Any prepareQC frees a node from its lock, even an older one.               *)
EXTENDS CheckRondoBft

\* @type: ($bft, Int) => Bool;
UnlocksAlways(state, qcView) == qcView > 0
================================================================================
