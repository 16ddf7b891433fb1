----------------------- MODULE L6ImplicitPrefinalization -----------------------
(* L6 for TLC. The rule has a module of its own, which a replay uses too.     *)
EXTENDS CheckJolteon, ImplicitPrefinalization
================================================================================
