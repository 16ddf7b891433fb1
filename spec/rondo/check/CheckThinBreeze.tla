---------------------------- MODULE CheckThinBreeze ----------------------------
(* Instances of CheckBreeze for one way of dealing each, with as few holders  *)
(* as a certificate allows: a dealing reaches the nodes that IsServed names,  *)
(* at once. These are scenarios, not reductions.                              *)
EXTENDS CheckBreeze

CONSTANT
    \* Whether this dealer serves this node.
    \* @type: (NODE, NODE) => Bool;
    IsServed(_, _)

\* Node 3, the one that may leave, is one of two honest holders of 4's dealing.
\* @type: (Int, Int) => Bool;
AllButTwo(dealer, p) == dealer # 4 \/ p # 2

\* The certificates of R5: {1, 2, 3, 6, 7} and {3, 4, 5, 6, 7}.
\* @type: (Int, Int) => Bool;
Overlapping(dealer, p) == (dealer = 6 => p <= 3) /\ (dealer = 7 => p >= 3)

Undealt == {d \in Offered \ dealt : d.dealer \in Honest /\ TakesPart(d.dealer, d)}

\* @type: NODE => Set($dealing);
Unserved(p) == {d \in Offered \ rows[p] : IsServed(d.dealer, p) /\ TakesPart(p, d)}

Waiting == {p \in Honest : \E d \in Unserved(p) : d.dealer \in Corrupt \/ d \in dealt}

\* Sharing comes first, in a fixed order.
\* @type: Bool => Bool;
AfterSharing(Step) ==
    IF Undealt # {} THEN Deal(CHOOSE d \in Undealt : TRUE) /\ UNCHANGED chainVars
    ELSE IF Waiting = {} THEN Step
    ELSE LET p == CHOOSE p \in Waiting : TRUE IN
         /\ Accept(p, CHOOSE d \in Unserved(p) : d.dealer \in Corrupt \/ d \in dealt)
         /\ UNCHANGED chainVars

ThinNext == AfterSharing(Reconstruct \/ \E p \in Honest : Decide(p) \/ CatchUp(p))

ThinSpec == Init /\ [][ThinNext]_vars /\ Fairness

--------------------------------------------------------------------------------
\* The first beacon, across a swap and without sums. Only the leaver delivers the
\* second block, which is what lets it go.
AssuredFirst ==
    \E p \in Honest : IF LastDelivered(p) = 0 THEN CatchUp(p) ELSE AssuredReconstruction(p, 1)

SwapNext ==
    AfterSharing(\E p \in Honest :
        IF LastDelivered(p) = 0 THEN Decide(p) \/ CatchUp(p)
        ELSE \/ Fallback(p, 1) /\ UNCHANGED chainVars
             \/ p \notin Members(p, 1) /\ p \in Members(p, 0) /\ Decide(p)
             \/ Leave(p, LastOutput(p)) /\ UNCHANGED breezeVars)

IsSwapped == \A p \in Honest : LastDelivered(p) > 0 => RosterOf(Tip(p)) # RosterOf(Genesis)

SwapSpec ==
    /\ Init /\ [][SwapNext /\ IsSwapped']_vars
    /\ []<>(~ENABLED AssuredFirst) \/ []<><<TRUE>>_vars

FirstBeaconIsOut == <>[]AreOut({1})

--------------------------------------------------------------------------------
\* Seven members, without sums and up to the first output; the rest follow from its
\* polynomial. A fair run with no output ends with every delivery and opening
\* done, and no step needs them undone. So they can all come first.
Behind == {p \in Honest : LastDelivered(p) = 0}
Closed == {p \in Honest : opened[p] = {}}

SevenNext ==
    IF Behind # {}
    THEN AfterSharing(LET p == CHOOSE p \in Behind : TRUE IN Decide(p) \/ CatchUp(p))
    ELSE /\ UNCHANGED chainVars
         /\ IF Closed # {} THEN OpenLeaves(CHOOSE p \in Closed : TRUE, 1)
            ELSE ~FromPeer(1) /\ \E p \in Honest : Fallback(p, 1)

SevenSpec ==
    /\ Init /\ [][SevenNext]_vars
    /\ []<>(FromPeer(1) \/ ~ENABLED Assured) \/ []<><<TRUE>>_vars

SomeoneFinishes == <>[](IsCommitted(1) => FromPeer(1))
================================================================================
