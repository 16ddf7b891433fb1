----------------------------- MODULE WholeRondoBft -----------------------------
(* RondoBft with no reduction but symmetry, as a check on RondoClock. It      *)
(* leaves out Forget, which only takes steps away.                            *)
EXTENDS RondoBft, RondoBlocks, TLC

Next ==
    \E p \in Honest :
        \/ \E b \in Offers(Tip(p)), qcView \in 0..LastView : Prepare(p, b, qcView)
        \/ Proceed(p)

Spec == BftInit /\ [][Next]_bftVars

Symmetry == Permutations(Honest)
================================================================================
