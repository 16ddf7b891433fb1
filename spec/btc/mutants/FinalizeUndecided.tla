--------------------------- MODULE FinalizeUndecided ---------------------------
(* A party finalizes a value that anybody has prefinalized.                   *)
EXTENDS CheckBtc

\* @type: (Int, VALUE) => Bool;
IsPrefinalized(r, v) == Prefinalizers(r, v) # {}
================================================================================
