-------------------------------- MODULE Weights --------------------------------
(* Weighted sharings: ReachesThreshold <- ReachesWeightThreshold.             *)
EXTENDS Stakes

CONSTANTS
    \* @type: PARTY -> Int;
    Weight,
    \* The paper's w.
    \* @type: Int;
    SlowThreshold,
    \* The paper's w'.
    \* @type: Int;
    FastThreshold

\* @type: Int => Set(Set(PARTY));
Reaching(threshold) ==
    {coalition \in SUBSET Party : Sum(Weight, coalition) >= threshold}

SlowCoalitions == Reaching(SlowThreshold)
FastCoalitions == Reaching(FastThreshold)

\* The tight sharing's threshold is exactly a quorum (Algorithm 2, setup).
\* @type: (Str, Set(PARTY)) => Bool;
ReachesWeightThreshold(sharing, coalition) ==
    CASE sharing = "slow"  -> coalition \in SlowCoalitions
      [] sharing = "fast"  -> coalition \in FastCoalitions
      [] sharing = "tight" -> IsQuorum(coalition)
================================================================================
