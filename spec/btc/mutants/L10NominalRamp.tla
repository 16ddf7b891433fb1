---------------------------- MODULE L10NominalRamp -----------------------------
(* L10. Theorem 1 says that under any ramp, reconstruction comes strictly     *)
(* after finalization in some run. But Definitions 5 and 6 let a tight scheme *)
(* be called a ramp.                                                          *)
EXTENDS CheckBtc

CONSTANTS
    \* t_sec and t_rec of the path's early sharing, in stake.
    \* @type: Int;
    SecrecyThreshold,
    \* @type: Int;
    ReconstructionThreshold

Tens == [p \in Party |-> 10]

\* The sharing is a ramp by those definitions.
ASSUME SecrecyThreshold < ReconstructionThreshold
ASSUME \A coalition \in SUBSET Party :
    LET stake == Sum(Stake, coalition) IN
    /\ stake < SecrecyThreshold => ~ReachesThreshold(Path, coalition)
    /\ stake >= ReconstructionThreshold => ReachesThreshold(Path, coalition)

\* GRT = GFT in every run. If this holds, the theorem as printed is false.
RevealedAsDecided ==
    \A r \in Round, v \in Value : v \in decided[r] <=> Knows(Input(r, v))
================================================================================
