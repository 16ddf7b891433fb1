----------------------------- MODULE WitnessRondo ------------------------------
(* The formula says that something never happens, and TLC must show that it   *)
(* can.                                                                       *)
EXTENDS CheckRondo

\* Everyone outputs a beacon of a new committee. The adversary knows it too, but
\* not the next one.
NoBeaconAfterSwap ==
    ~ \A p \in Honest :
        /\ LastOutput(p) = LastHeight
        /\ Members(p, 1) # Members(p, 0)
        /\ KnowsBeacon(p, LastHeight) /\ ~KnowsBeacon(p, LastHeight + 1)
================================================================================
