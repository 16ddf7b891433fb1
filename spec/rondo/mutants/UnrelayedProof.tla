---------------------------- MODULE UnrelayedProof -----------------------------
(* A node keeps a fault proof to itself.                                      *)
EXTENDS CheckThinBreeze

\* @type: $dealing => Bool;
IsNeverRelayed(d) == FALSE
================================================================================
