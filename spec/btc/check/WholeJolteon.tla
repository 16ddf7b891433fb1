----------------------------- MODULE WholeJolteon ------------------------------
(* Jolteon's own JolteonSpec, without any reduction, for the smallest bounds. *)
EXTENDS Chains, Weights
================================================================================
