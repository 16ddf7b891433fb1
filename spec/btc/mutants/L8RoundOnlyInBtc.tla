--------------------------- MODULE L8RoundOnlyInBtc ----------------------------
(* L8 over any MBB_FT: shares for a message and for bottom add up.            *)
EXTENDS CheckBtc, RoundOnlyInput
================================================================================
