----------------------------- MODULE FramedDealer ------------------------------
(* Certificates do not sign the root of the shares, or a leaf does not bind   *)
(* its holder and index. A corrupt holder can then make a fault proof against *)
(* anyone.                                                                    *)
EXTENDS Breeze

\* @type: $dealing => Bool;
AlwaysHasFaultProof(d) == TRUE
================================================================================
