------------------------ MODULE L5OrderVoteAfterTimeout ------------------------
(* L5 for TLC. The rule has a module of its own, which a replay uses too.     *)
EXTENDS CheckJolteon, OrderVoteAfterTimeout
================================================================================
