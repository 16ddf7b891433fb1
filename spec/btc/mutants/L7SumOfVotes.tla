----------------------------- MODULE L7SumOfVotes ------------------------------
(* L7, a wrong repair: order votes for a block and votes for its next-round   *)
(* child are added up. A party may vote for the child after its timeout has   *)
(* reported a lower QC.                                                       *)
EXTENDS CheckJolteon

\* @type: VALUE => Bool;
HasSummedProof(b) ==
    \/ \E child \in certified : IsTwoChainChild(b, child)
    \/ IsQuorumWithCorrupt(OrderVoters(b) \cup
        {p \in Honest : \E child \in votes[p] : IsTwoChainChild(b, child)})
================================================================================
