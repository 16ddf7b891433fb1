--------------------------- MODULE WitnessTendermint ---------------------------
(* The witnesses of Btc, for Tendermint under the reductions of its models.   *)
EXTENDS CheckTendermint, BtcWitnesses
================================================================================
