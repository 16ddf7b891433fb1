-------------------------- MODULE WitnessRandomRondo ---------------------------
(* The formula says that something never happens, and TLC must show that it   *)
(* can.                                                                       *)
EXTENDS RandomRondo

\* Random runs get as far as the last beacon and a departure.
NoLastBeacon == left = {} \/ \A p \in Honest : LastOutput(p) < LastHeight
================================================================================
