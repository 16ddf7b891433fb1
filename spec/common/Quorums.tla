-------------------------------- MODULE Quorums --------------------------------
(* Thresholds on stake and on weight, as in the kernel's quorum module.       *)
EXTENDS Integers, FiniteSets

\* The stake or weight of a coalition. Counting units needs no recursion.
\* @type: (a -> Int, Set(a)) => Int;
Sum(amount, coalition) ==
    Cardinality(UNION {{p} \X (1..amount[p]) : p \in coalition})

\* t, the most stake that may be corrupt.
\* @type: Int => Int;
FaultBound(total) == (total - 1) \div 3

\* t_fin = N - t, which is 2t + 1 only when N = 3t + 1 (L11).
\* @type: Int => Int;
FinalizationThreshold(total) == total - FaultBound(total)

\* What rounding stakes to weights must guarantee, for every coalition.
\* @type: (a -> Int, a -> Int, Int, Int) => Bool;
IsSoundRounding(stake, weight, slowThreshold, fastThreshold) ==
    LET total == Sum(stake, DOMAIN stake) IN
    \A coalition \in SUBSET DOMAIN stake :
        LET s == Sum(stake, coalition)
            w == Sum(weight, coalition)
        IN  /\ s <= FaultBound(total) => w < slowThreshold
            /\ s >= FinalizationThreshold(total) => w >= slowThreshold
            /\ s < FinalizationThreshold(total) => w < fastThreshold
================================================================================
