---------------------------- MODULE L11TwoTPlusOne -----------------------------
(* L11. t_fin = 2t + 1, whatever the total stake.                             *)
EXTENDS CheckJolteon

\* @type: Int => Int;
TwoTPlusOne(total) == 2 * FaultBound(total) + 1
================================================================================
