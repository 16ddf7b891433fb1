----------------------------- MODULE CheckRondoBft -----------------------------
(* The safety of Rondo-BFT, under RondoClock and three more reductions. The   *)
(* mutants of RondoBft run under the same ones.                               *)
(*                                                                            *)
(* Everyone catches up before the next height's votes. A delivery that comes  *)
(* sooner takes no later step from its node, and hides no violation.          *)
(*                                                                            *)
(* Only a block with payload 1 is built on. All that a height passes on is    *)
(* its block, and a run that commits another payload has a twin that commits  *)
(* this one.                                                                  *)
(*                                                                            *)
(* Nobody leaves, and highQc is ignored: leaving only takes steps away, and   *)
(* no guard of RondoBft reads highQc.                                         *)
EXTENDS RondoClock, TLC

vars == <<bftVars, clock>>

Init == BftInit /\ ClockInit

IsDecided ==
    \E qc \in Qcs("commit") :
        /\ HeightOf(qc.block) = clock.height
        /\ clock.height = LastHeight \/ PayloadOf(qc.block) = 1

CatchUp == \E p \in Laggards, qc \in certified : Deliver(p, qc)

Next ==
    IF Laggards # {} THEN CatchUp /\ UNCHANGED clock
    ELSE IF ~IsInStep THEN Follow /\ UNCHANGED clock
    ELSE /\ clock.height <= LastHeight
         /\ \/ VoteNow /\ UNCHANGED clock
            \/ NextPhase \/ NextView \/ (IsDecided = TRUE /\ NextHeight)

Spec == Init /\ [][Next]_vars

\* For one committee: there are no leaders.
Symmetry == Permutations(Honest)
================================================================================
