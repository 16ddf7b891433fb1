--------------------------------- MODULE Rondo ---------------------------------
(* The beacon (Figure 2 of the paper): Rondo-BFT and Breeze side by side.     *)
(* Breeze reads the delivered blocks; Rondo-BFT reads the certificates before *)
(* it prepares, and the outputs before a node leaves.                         *)
EXTENDS RondoBft, Breeze

rondoVars == <<bftVars, breezeVars>>

RondoInit == BftInit /\ BreezeInit

\* @type: (NODE, BLOCK, Int) => Bool;
PrepareWithDealings(p, b, qcView) == Prepare(p, b, qcView) /\ HasValidDealings(p, b)

AgreementStep ==
    \/ \E p \in Honest :
        \/ \E b \in Offers(Tip(p)), qcView \in 0..LastView :
            PrepareWithDealings(p, b, qcView)
        \/ Proceed(p)
        \/ Retire(p, LastOutput(p))
    \/ \E level \in Level : Forget(level)

RondoNext ==
    \/ AgreementStep /\ UNCHANGED breezeVars
    \/ BreezeNext /\ UNCHANGED bftVars

RondoSpec == RondoInit /\ [][RondoNext]_rondoVars
================================================================================
