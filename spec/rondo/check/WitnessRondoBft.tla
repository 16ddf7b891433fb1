---------------------------- MODULE WitnessRondoBft ----------------------------
(* Each formula says that something never happens, and TLC must show that it  *)
(* can.                                                                       *)
EXTENDS CheckRondoBft

\* The unlock rule is used.
NoChangeOfMind ==
    \A p \in Honest : \A vote \in votes[p] :
        locked[p] # Genesis /\ vote.phase = "prepare" => vote.block = locked[p]

\* Everyone delivers every height, beside a commitQC, and knows three committees.
NoJoinThenLeave ==
    ~ /\ \A p \in Honest : LastDelivered(p) = LastHeight
      /\ Qcs("commit") # {}
      /\ \A p \in Honest : Cardinality({Members(p, e) : e \in 0..2}) = 3
================================================================================
