----------------------------- MODULE WitnessBreeze -----------------------------
(* Each formula says that something never happens, and TLC must show that it  *)
(* can.                                                                       *)
EXTENDS CheckThinBreeze

\* @type: NODE => Bool;
IsOnlyFinisher(p) == {q \in Honest : LastOutput(q) > 0} = {p}

NoOutputFromSums ==
    \A p \in Honest : IsOnlyFinisher(p) => \E q \in Honest : opened[q] # {}

NoOutputFromLeaves ==
    \A p \in Honest : IsOnlyFinisher(p) => \E q \in Honest : summed[q] # {} \/ convicted[q] # {}

NoOutputFromRows ==
    \A p \in Honest : IsOnlyFinisher(p) /\ convicted[p] # {} => \E q \in Honest : summed[q] # {}
================================================================================
