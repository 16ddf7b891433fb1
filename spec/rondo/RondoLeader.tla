------------------------------ MODULE RondoLeader ------------------------------
(* What Rondo-BFT needs for progress. Partial synchrony is stated, not        *)
(* derived from timers: at each height, LastView stands for a view after GST  *)
(* whose leader is honest and which nobody leaves. Earlier views are the      *)
(* adversary's.                                                               *)
(*                                                                            *)
(* The steps below are the ones that must happen. They need no corrupt node   *)
(* and no node that has left.                                                 *)
EXTENDS RondoBft

VARIABLE
    \* What the leaders of LastView have proposed, at most once a height.
    \* @type: Set({ block: BLOCK, qcView: Int });
    proposals

\* The honest nodes that have sent a new-view message for p's height.
\* @type: NODE => Set(NODE);
NewViews(p) ==
    {q \in Honest \ left : bft[q].height = bft[p].height /\ bft[q].view = LastView}

\* The highest prepareQC reported is proposed again; a new block only if there is
\* none. Corrupt members may report a higher QC than the honest ones.
\* @type: (Int, Set(NODE)) => Bool;
IsHighest(qcView, reporters) == \A q \in reporters : bft[q].highQc <= qcView

\* @type: (NODE, Set(NODE)) => Bool;
Propose(p, helpers) ==
    /\ \A old \in proposals : HeightOf(old.block) # bft[p].height
    /\ p \in NewViews(p) /\ IsVoter(p) /\ MakeQc(p, NewViews(p) \cup helpers)
    /\ \E b \in Offers(Tip(p)), qcView \in 0..(LastView - 1) :
        /\ IsChild(b, Tip(p)) /\ HasValidRequests(b, Tip(p))
        /\ qcView # 0 => Vote("prepare", qcView, b) \in certified
        /\ (\E reporters \in SUBSET NewViews(p) :
                MakeQc(p, reporters \cup helpers) /\ IsHighest(qcView, reporters)) = TRUE
        /\ proposals' = proposals \cup {[block |-> b, qcView |-> qcView]}
    /\ UNCHANGED bftVars

\* Whether the honest leader has this QC: it needs no corrupt vote, or the leader
\* has sent it already.
\* @type: (NODE, $vote) => Bool;
IsAssured(p, qc) ==
    /\ qc.view = LastView
    /\ \/ MakeQc(p, Voters(qc))
       \/ \E next \in Phase :
            /\ PhaseRank(next) = PhaseRank(qc.phase) + 1
            /\ Voters([qc EXCEPT !.phase = next]) # {}

\* Whether an honest node that is still there answers with this commitQC.
\* @type: $vote => Bool;
IsServed(qc) == \E q \in Honest \ left : LastDelivered(q) >= HeightOf(qc.block)

\* @type: NODE => Bool;
PrepareProposal(p) ==
    /\ bft[p].view = LastView
    /\ \E proposal \in proposals : Prepare(p, proposal.block, proposal.qcView)

\* @type: NODE => Bool;
AssuredVote(p) ==
    \/ PrepareProposal(p)
    \/ \E qc \in certified : IsAssured(p, qc) /\ (PreCommit(p, qc) \/ Commit(p, qc))

\* @type: NODE => Bool;
AssuredDelivery(p) ==
    \E qc \in certified : (IsServed(qc) \/ IsAssured(p, qc)) = TRUE /\ Deliver(p, qc)

\* The paper's liveness and agreement: every height commits, and every honest
\* node that stays delivers it.
Progress == <>(\A p \in Honest \ left : LastDelivered(p) = LastHeight)
================================================================================
