------------------------- MODULE L5OrderVoteForgetsQc --------------------------
(* L5, the repair's second half left out: an order vote does not raise the    *)
(* high QC, so a later timeout can report a lower one.                        *)
EXTENDS CheckJolteon

\* @type: ($voting, Int) => $voting;
KeepState(state, round) == state
================================================================================
