------------------------------ MODULE ReplaySetup ------------------------------
(* The constants of a replay, copied into its behaviours so that the harness  *)
(* needs no second copy of them.                                              *)
EXTENDS Btc, Weights

VARIABLE
    \* @type: { path: Str, corrupt: Set(PARTY), stake: PARTY -> Int,
    \*          weight: PARTY -> Int, slowThreshold: Int, fastThreshold: Int };
    setup

SetupInit ==
    setup = [path |-> Path, corrupt |-> Corrupt, stake |-> Stake,
             weight |-> Weight, slowThreshold |-> SlowThreshold,
             fastThreshold |-> FastThreshold]
================================================================================
