--------------------------- MODULE R12OpenMembership ---------------------------
(* R12. Requests need no authorisation, and nothing bounds the committee's    *)
(* size. Each of these two operators makes a mutant of its own.               *)
EXTENDS RondoBft

\* @type: (Set(NODE), Set(NODE), Int) => Bool;
IsAlwaysRequested(before, after, e) == TRUE

\* @type: (Int, Int, Int) => Bool;
MayShrinkFreely(height, batch, nextSize) == OpensEpoch(height, batch)
================================================================================
