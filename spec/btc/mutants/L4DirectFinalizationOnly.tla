----------------------- MODULE L4DirectFinalizationOnly ------------------------
(* L4. A party finalizes only on t_fin PREFINs. It may get the corrupt        *)
(* parties' PREFINs, but fairness can promise only the honest ones.           *)
EXTENDS CheckBtc

\* @type: PARTY => Bool;
FinalizeUnaided(p) ==
    \E r \in Round, v \in Value :
        IsQuorum(Prefinalizers(r, v)) /\ Finalize(p, r, v)

\* Under IdealSpec, "decided" is "t_fin PREFINs, counting the corrupt parties",
\* so this differs from FairIdealSpec in what a party is sure to learn.
PrintedSpec ==
    /\ IdealSpec
    /\ \A p \in Honest : IdealProgress(p) /\ WF_btcVars(FinalizeUnaided(p))
================================================================================
