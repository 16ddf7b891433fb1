---------------------------- MODULE TendermintTrap -----------------------------
(* Every precommit is taken for a PREFIN and carries a fast share. Shares of  *)
(* different views add up, though precommits of different views do not.       *)
EXTENDS CheckTendermint

\* @type: Int => Bool;
EveryView(view) == TRUE
================================================================================
