-------------------------------- MODULE Voting ---------------------------------
(* Jolteon's safety rules with order votes: the kernel's voting module, rule  *)
(* for rule. QC is a quorum certificate, and TC a timeout certificate.        *)
EXTENDS Rounds

\* @typeAlias: voting = { lastVoted: Int, lastTimeout: Int, highQc: Int };
\* @typeAlias: tc = { round: Int, highQc: Int };
VotingTypes == TRUE

\* @type: $voting;
InitialVoting == [lastVoted |-> 0, lastTimeout |-> 0, highQc |-> 0]

\* Stands for no TC: it justifies nothing that the QC alone does not.
\* @type: $tc;
NoTc == [round |-> 0, highQc |-> 0]

\* A block extends the previous round's, or a TC for that round shows that no
\* block above its parent can have been decided.
\* @type: (Int, Int, $tc) => Bool;
IsJustified(round, qcRound, tc) ==
    \/ IsNextRound(qcRound, round)
    \/ IsNextRound(tc.round, round) /\ tc.highQc <= qcRound /\ qcRound < round

\* @type: ($voting, Int, Int, $tc) => Bool;
MayVote(state, round, qcRound, tc) ==
    /\ round > state.lastVoted
    /\ round > state.lastTimeout
    /\ round > state.highQc
    /\ IsJustified(round, qcRound, tc)

\* A timeout of this round or a later one did not report this QC (L5).
\* @type: ($voting, Int) => Bool;
MayOrderVote(state, round) == round > state.lastTimeout

\* @type: ($voting, Int) => Bool;
MayTimeout(state, round) ==
    /\ round >= state.lastVoted
    /\ round > state.lastTimeout
    /\ round > state.highQc

\* Whether a QC for a block of childRound decides its parent.
\* @type: (Int, Int) => Bool;
IsTwoChain(parentRound, childRound) == IsNextRound(parentRound, childRound)

\* @type: ($voting, Int) => $voting;
AfterQc(state, qcRound) == [state EXCEPT !.highQc = Max(@, qcRound)]

\* @type: ($voting, Int, Int) => $voting;
AfterVote(state, round, qcRound) ==
    [AfterQc(state, qcRound) EXCEPT !.lastVoted = round]

\* Every later timeout must report the QC that was order-voted for (L5).
\* @type: ($voting, Int) => $voting;
AfterOrderVote(state, round) == AfterQc(state, round)

\* @type: ($voting, Int) => $voting;
AfterTimeout(state, round) == [state EXCEPT !.lastTimeout = round]
================================================================================
