------------------------------- MODULE L7OnlyIf --------------------------------
(* L7. Jolteon is unchanged here. Definition 4's "only if" is not true of it. *)
EXTENDS CheckJolteon

\* As printed, read generously: an order vote for a descendant counts too.
FinalOnlyIfPrefinalized ==
    \A r \in Round : \A v \in decided[r] :
        IsQuorumWithCorrupt({p \in Honest :
            \E b \in orderVotes[p] : r <= RoundOf(b) /\ ValueAt(b, r) = v})

\* With nobody corrupt, a block is beyond recall one order vote short of t_fin.
TwoOrderVotesFix ==
    \A b \in certified :
        Cardinality(OrderVoters(b)) >= 2 => decided[RoundOf(b)] \subseteq {b}

\* Its witness: two order votes, and later a decision for that round.
NoDecisionOnTwoOrderVotes ==
    \A b \in certified :
        Cardinality(OrderVoters(b)) = 2 => decided[RoundOf(b)] = {}
================================================================================
