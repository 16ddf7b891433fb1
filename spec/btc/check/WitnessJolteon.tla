---------------------------- MODULE WitnessJolteon -----------------------------
(* More formulas for TLC to refute, under the reductions of Jolteon's models. *)
EXTENDS CheckJolteon, BtcWitnesses

NoTwoChainDecision ==
    (\A p \in Honest : orderVotes[p] = {})
        => \A p \in Honest : finalized[p] = <<>>

\* A block is certified, draws an order vote with its share, and then loses.
NoAbandonedBlock ==
    \A p \in Honest : \A b \in orderVotes[p] : decided[RoundOf(b)] \subseteq {b}
================================================================================
