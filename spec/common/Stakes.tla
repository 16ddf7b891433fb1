-------------------------------- MODULE Stakes ---------------------------------
(* Quorums for stakes that fit TLC's integers: IsQuorum <- IsStakeQuorum.     *)
EXTENDS Committee, Quorums

CONSTANT
    \* @type: PARTY -> Int;
    Stake

\* One unit each, as stakes or as weights.
Unit == [p \in Party |-> 1]

\* TLC computes this table once.
StakeQuorums ==
    {coalition \in SUBSET Party :
        Sum(Stake, coalition) >= FinalizationThreshold(Sum(Stake, Party))}

\* @type: Set(PARTY) => Bool;
IsStakeQuorum(coalition) == coalition \in StakeQuorums
================================================================================
