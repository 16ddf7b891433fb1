------------------------------ MODULE R5SumsOnly -------------------------------
(* R5. Figure 2, lines 21 to 26: a node sums its shares of the chosen         *)
(* dealings, and there is no other way to a beacon.                           *)
EXTENDS CheckThinBreeze

\* @type: (NODE, Int) => Bool;
NoFallback(p, h) == Output(p, h)

\* @type: (NODE, Int) => Bool;
PrintedReconstruction(p, h) ==
    \/ SendSum(p, h)
    \/ IsDue(p, h) /\ FromSums(p, h, {}) /\ Publish(p, Polynomial(p, h, TRUE))
================================================================================
