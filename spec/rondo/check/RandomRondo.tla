------------------------------ MODULE RandomRondo ------------------------------
(* The whole beacon with no reduction, for TLC's simulator. A bound variable  *)
(* called `odds` only makes an action more likely.                            *)
EXTENDS Rondo, RondoBlocks, RondoOdds

\* @type: (NODE, Set(BLOCK)) => Bool;
PrepareOneOf(p, blocks) ==
    /\ UNCHANGED breezeVars /\ IsIdle(p)
    /\ \E b \in blocks, qcView \in 0..(bft[p].view - 1) : PrepareWithDealings(p, b, qcView)

\* @type: NODE => Bool;
UseQc(p) ==
    /\ UNCHANGED breezeVars
    /\ \E qc \in certified : PreCommit(p, qc) \/ Commit(p, qc) \/ Deliver(p, qc)

\* @type: NODE => Bool;
MoveOn(p) ==
    /\ UNCHANGED breezeVars
    /\ Retire(p, LastOutput(p)) \/ \E view \in LikelyViews(p) : EnterView(p, view)

\* @type: NODE => Bool;
Share(p) ==
    UNCHANGED bftVars /\ \E d \in Offered : (d.dealer = p /\ Deal(d)) \/ Accept(p, d)

\* @type: NODE => Bool;
Reconstruct(p) ==
    /\ UNCHANGED bftVars
    /\ \E h \in OpenHeights(p) :
        \/ SendSum(p, h) \/ OpenLeaves(p, h) \/ Output(p, h)
        \/ \E d \in Chosen(p, h) : Convict(p, d)

Next ==
    \E p \in Honest :
        \/ PrepareOneOf(p, Offers(Tip(p))) \/ MoveOn(p) \/ Share(p) \/ Reconstruct(p)
        \/ \E odds \in 1..4 : PrepareOneOf(p, Begun(p)) \/ UseQc(p)

Spec == RondoInit /\ [][Next]_rondoVars
================================================================================
