----------------------------- MODULE R3FallingView -----------------------------
(* R3. A node can go back to an earlier view, as Figure 14, line 38 makes it  *)
(* on a late message. RondoClock assumes that it cannot, so this runs without *)
(* it.                                                                        *)
EXTENDS WholeRondoBft

\* @type: ($bft, Int, Int) => Bool;
MayEnterAnyView(state, height, view) == height = state.height /\ view # state.view
================================================================================
