---------------------------- MODULE UndecidedQuorum ----------------------------
(* A quorum of PREFINs does not bind consensus.                               *)
EXTENDS CheckBtc

\* @type: (PARTY, Int, VALUE) => Bool;
NeverCompletes(p, r, v) == FALSE
================================================================================
