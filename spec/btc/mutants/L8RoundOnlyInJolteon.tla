------------------------- MODULE L8RoundOnlyInJolteon --------------------------
(* L8 over Jolteon. It is safe while early shares ride on direct order votes  *)
(* alone, and unsafe with L6's implicit prefinalization.                      *)
EXTENDS L6ImplicitPrefinalization, RoundOnlyInput
================================================================================
