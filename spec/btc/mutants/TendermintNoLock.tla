--------------------------- MODULE TendermintNoLock ----------------------------
(* A party prevotes for anything, whatever it has precommitted.               *)
EXTENDS CheckTendermint

\* @type: (PARTY, $ballot) => Bool;
IgnoresLock(p, ballot) == TRUE
================================================================================
