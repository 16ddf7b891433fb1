----------------------------- MODULE WholeJolteon ------------------------------
(* JolteonSpec as written, for the smallest bounds, reduced by symmetry only. *)
EXTENDS Chains, Weights, TLC

Symmetry == Permutations(Honest)
================================================================================
