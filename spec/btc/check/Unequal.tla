-------------------------------- MODULE Unequal --------------------------------
(* Five parties, 1 to 5, with unequal stakes: N = 13, t = 4 and t_fin = 9.    *)
(* The rounding is a real ramp: {2, 3, 4, 5} is a quorum, yet it is below the *)
(* fast threshold. Party 5 has weight 0.                                      *)
EXTENDS Quorums

\* @type: Seq(Int) => (Int -> Int);
ByParty(amounts) == [p \in 1..5 |-> amounts[p]]

UnequalStake  == ByParty(<<4, 3, 3, 2, 1>>)
UnequalWeight == ByParty(<<2, 1, 1, 1, 0>>)

\* The thresholds are 3 and 4, and neither can be lower.
ASSUME IsSoundRounding(UnequalStake, UnequalWeight, 3, 4)
ASSUME ~IsSoundRounding(UnequalStake, UnequalWeight, 2, 4)
ASSUME ~IsSoundRounding(UnequalStake, UnequalWeight, 3, 3)
================================================================================
