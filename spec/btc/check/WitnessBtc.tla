------------------------------ MODULE WitnessBtc -------------------------------
(* The witnesses of Btc, under the reductions of its models.                  *)
EXTENDS CheckBtcRounds, BtcWitnesses
================================================================================
