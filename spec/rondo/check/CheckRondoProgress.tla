-------------------------- MODULE CheckRondoProgress ---------------------------
(* The liveness of Rondo-BFT, under RondoClock. Here nodes do lag and leave,  *)
(* and the clock leaves a height only when an honest member has delivered it. *)
(* Votes at that height then stop, which can only make progress harder.       *)
(*                                                                            *)
(* In LastView there is one proposal, so votes commute, and corrupt ones only *)
(* bring a QC sooner. There the node that is furthest behind votes first.     *)
EXTENDS RondoClock, RondoLeader, TLC

vars == <<bftVars, proposals, clock>>

Init == BftInit /\ ClockInit /\ proposals = {}

IsOpen ==
    /\ clock.height <= LastHeight
    /\ \A p \in Honest :
        LastDelivered(p) >= clock.height => p \notin Members(p, EpochOf(clock.height, Batch))

\* At most one node.
Slowest ==
    LET voting == Voting
        ties == {p \in voting :
                    \A q \in voting : PhaseRank(bft[p].voted) <= PhaseRank(bft[q].voted)}
    IN  IF ties = {} THEN {} ELSE {CHOOSE p \in ties : TRUE}

\* Any honest member may be the leader, and all would propose alike.
\* @type: Set(NODE) => Bool;
Lead(helpers) == UNCHANGED clock /\ \E p \in Slowest : Propose(p, helpers)

Assured ==
    \/ UNCHANGED <<proposals, clock>> /\ \E p \in Honest : AssuredDelivery(p)
    \/ IF ~IsOpen THEN clock.height <= LastHeight /\ NextHeight /\ UNCHANGED proposals
       ELSE IF ~IsInStep THEN Follow /\ UNCHANGED <<proposals, clock>>
       ELSE IF clock.view < LastView THEN NextView /\ UNCHANGED proposals
       ELSE \/ Lead({})
            \/ UNCHANGED <<proposals, clock>> /\ \E p \in Slowest : AssuredVote(p)

Possible ==
    \/ /\ UNCHANGED <<proposals, clock>>
       /\ \E p \in Honest : Retire(p, LastDelivered(p)) \/ \E qc \in Qcs("commit") : Deliver(p, qc)
    \/ /\ (IsOpen /\ IsInStep) = TRUE
       /\ IF clock.view = LastView THEN Lead(Corrupt)
          ELSE (NextPhase \/ (VoteNow /\ UNCHANGED clock)) /\ UNCHANGED proposals

\* The clock leaves a delivered height at once, which no node can notice.
Next ==
    IF clock.height <= LastHeight /\ ~IsOpen THEN NextHeight /\ UNCHANGED proposals
    ELSE Assured \/ Possible

SafeSpec == Init /\ [][Next]_vars

\* While an assured step is enabled, some step is taken. Weak fairness of each
\* assured step implies this.
Spec == SafeSpec /\ ([]<>(~ENABLED Assured) \/ []<><<TRUE>>_vars)

\* No step undoes another, so Progress comes to this invariant, which unlike
\* liveness can be checked under symmetry.
NeverStuck == (\A p \in Honest \ left : LastDelivered(p) = LastHeight) \/ ENABLED Assured

ProgressEssence ==
    [rest |-> Essence,
     proposals |-> {proposal \in proposals : HeightOf(proposal.block) = clock.height},
     nodes |-> [p \in Voting |-> [highQc |-> bft[p].highQc,
                                  voted |-> IF clock.view = LastView THEN bft[p].voted ELSE ""]]]

Symmetry == Permutations(Honest)
================================================================================
