------------------------------ MODULE CheckBreeze ------------------------------
(* Breeze on an ideal consensus, which delivers one valid block a height.     *)
(* There is no reduction.                                                     *)
(*                                                                            *)
(* Fairness is stated as: while an assured step is enabled, some step is      *)
(* taken. Weak fairness of each assured step implies this.                    *)
EXTENDS Breeze, RondoBlocks

vars == <<chainVars, breezeVars>>

Init == ChainInit /\ BreezeInit

\* @type: NODE => Bool;
CatchUp(p) ==
    /\ \E q \in Honest :
        /\ LastDelivered(q) > LastDelivered(p)
        /\ Extend(p, delivered[q][LastDelivered(p) + 1])
    /\ UNCHANGED breezeVars

\* @type: NODE => Bool;
Decide(p) ==
    /\ ~IsCommitted(LastDelivered(p) + 1)
    /\ \E b \in Offers(Tip(p)) :
        IsValidBlock(p, b) /\ HasValidDealings(p, b) = TRUE /\ Extend(p, b)
    /\ UNCHANGED breezeVars

\* @type: (NODE, Int) => Bool;
Fallback(p, h) == OpenLeaves(p, h) \/ Output(p, h) \/ \E d \in Chosen(p, h) : Convict(p, d)

Reconstruct ==
    /\ UNCHANGED chainVars
    /\ \E p \in Honest : \E h \in OpenHeights(p) : SendSum(p, h) \/ Fallback(p, h)

Next ==
    \/ UNCHANGED chainVars /\ \E d \in Offered : Deal(d) \/ \E p \in Honest : Accept(p, d)
    \/ \E p \in Honest : Decide(p) \/ CatchUp(p)
    \/ Reconstruct

\* Sharing need not go on once a block has its certificates.
Assured == \E p \in Honest : CatchUp(p) \/ \E h \in OpenHeights(p) : AssuredReconstruction(p, h)

Fairness == []<>(~ENABLED Assured) \/ []<><<TRUE>>_vars

Spec == Init /\ [][Next]_vars /\ Fairness

ReconstructionEnds == <>[]AreOut(Height)

--------------------------------------------------------------------------------
SharingSpec ==
    /\ Init /\ [][BreezeNext /\ UNCHANGED chainVars]_vars
    /\ []<>(~ENABLED AssuredSharing) \/ []<><<TRUE>>_vars

\* The first leader comes to hold enough certificates, with no corrupt signer.
SharingEnds ==
    LET members == RosterOf(Genesis)
        dealers == {d.dealer : d \in {d \in dealt : IsQuorum(Holders(d), members)}}
    IN  <>HasHonestParty(dealers, members)
================================================================================
