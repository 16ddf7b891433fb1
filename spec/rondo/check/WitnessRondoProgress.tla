------------------------- MODULE WitnessRondoProgress --------------------------
(* The formula says that something never happens, and TLC must show that it   *)
(* can.                                                                       *)
EXTENDS CheckRondoProgress

\* A node leaves while another is still behind.
NoLeaverAndLaggard == left = {} \/ \A p \in Honest : LastDelivered(p) > 0
================================================================================
