------------------------------ MODULE RondoRules -------------------------------
(* Rondo's safety rules: the kernel's rondo module, rule for rule. Heights    *)
(* and views count from 1, epochs and indices from 0, and view 0 stands for   *)
(* "none". `batch` is the paper's B, and QC a quorum certificate.             *)
EXTENDS Quorums, Rounds

\* @typeAlias: bft = { height: Int, view: Int, voted: Str, highQc: Int,
\*                     lock: Int };
RondoTypes == TRUE

Phase == {"prepare", "preCommit", "commit"}

\* @type: Str => Int;
PhaseRank(phase) ==
    CASE phase = "none"      -> 0
      [] phase = "prepare"   -> 1
      [] phase = "preCommit" -> 2
      [] phase = "commit"    -> 3

MinCommitteeSize == 4

\* n - t of these members, which is 2t + 1 only when n = 3t + 1 (R2).
\* @type: (Set(a), Set(a)) => Bool;
IsQuorum(signers, members) ==
    Cardinality(signers \cap members) >= FinalizationThreshold(Cardinality(members))

\* @type: (Set(a), Set(a)) => Bool;
HasHonestParty(nodes, members) ==
    Cardinality(nodes \cap members) > FaultBound(Cardinality(members))

--------------------------------------------------------------------------------
\* @type: (Int, Int) => Int;
EpochOf(height, batch) == Max(height - 1, 0) \div batch

\* @type: (Int, Int) => Int;
IndexOf(height, batch) == Max(height - 1, 0) % batch

\* Whether the block of this height names its epoch's dealers and fixes the
\* next committee.
\* @type: (Int, Int) => Bool;
OpensEpoch(height, batch) == height > 0 /\ IndexOf(height, batch) = 0

\* @type: (Int, Int, Int) => Bool;
KnowsCommittee(last, epoch, batch) ==
    epoch = 0 \/ (last > 0 /\ epoch - 1 <= EpochOf(last, batch))

\* @type: (Int, Int, Int) => Bool;
MayReconfigure(height, batch, nextSize) ==
    OpensEpoch(height, batch) /\ nextSize >= MinCommitteeSize

\* A leaver stays until its last beacon is out and the next committee has
\* committed.
\* @type: (Int, Int, Int, Int) => Bool;
MayLeave(last, lastOutput, epoch, batch) ==
    EpochOf(last, batch) > epoch /\ EpochOf(lastOutput + 1, batch) > epoch

--------------------------------------------------------------------------------
\* Locks are per height, so a joiner starts like anyone (R3).
\* @type: Int => $bft;
AtHeight(height) ==
    [height |-> height, view |-> 1, voted |-> "none", highQc |-> 0, lock |-> 0]

\* @type: ($bft, Int, Int) => Bool;
MayEnterView(state, height, view) == height = state.height /\ view > state.view

\* One vote per height, view and phase, and only in the current view.
\* @type: ($bft, Str, Int, Int) => Bool;
MayCast(state, phase, height, view) ==
    /\ height = state.height /\ view = state.view
    /\ PhaseRank(phase) > PhaseRank(state.voted)

\* A QC has the rank of the view in which it formed, not of its block (R1).
\* @type: ($bft, Int) => Bool;
Unlocks(state, qcView) == qcView > state.lock

\* qcView is the view of the prepareQC shown for that very block, or 0.
\* @type: ($bft, Int, Int, Bool, Int) => Bool;
MayPrepare(state, height, view, isLockedBlock, qcView) ==
    /\ MayCast(state, "prepare", height, view)
    /\ qcView < view
    /\ state.lock = 0 \/ isLockedBlock \/ Unlocks(state, qcView)

\* A prepareQC of an old view will not do (R1).
\* @type: ($bft, Int, Int) => Bool;
MayPreCommit(state, height, qcView) == MayCast(state, "preCommit", height, qcView)

\* @type: ($bft, Int, Int) => Bool;
MayCommit(state, height, qcView) == MayCast(state, "commit", height, qcView)

\* @type: ($bft, Int) => Bool;
MayDeliver(state, height) == height = state.height

\* @type: ($bft, Int) => $bft;
AfterEnterView(state, view) == [state EXCEPT !.view = view, !.voted = "none"]

\* @type: $bft => $bft;
AfterPrepare(state) == [state EXCEPT !.voted = "prepare"]

\* @type: $bft => $bft;
AfterPreCommit(state) ==
    [state EXCEPT !.voted = "preCommit", !.highQc = state.view]

\* @type: $bft => $bft;
AfterCommit(state) == [state EXCEPT !.voted = "commit", !.lock = state.view]

\* @type: $bft => $bft;
AfterDeliver(state) == AtHeight(state.height + 1)

--------------------------------------------------------------------------------
\* More than t distinct members, so that one is honest (R11).
\* @type: (Int -> a, Set(a)) => Bool;
HasEnoughDealers(dealers, members) ==
    LET distinct == {dealers[i] : i \in DOMAIN dealers} IN
    /\ Cardinality(distinct) = Cardinality(DOMAIN dealers)
    /\ distinct \subseteq members
    /\ HasHonestParty(distinct, members)

\* Whether these holders' shares fix a polynomial of degree t.
\* @type: (Set(a), Set(a)) => Bool;
HasEnoughHolders(holders, members) == HasHonestParty(holders, members)

\* Nothing of a secret is released before its height is delivered (R10).
\* @type: (Int, Int) => Bool;
MayRelease(last, height) == height > 0 /\ height <= last

\* @type: (Int, Int, Int) => Bool;
MayOutputBeacon(lastOutput, last, height) ==
    IsNextRound(lastOutput, height) /\ height <= last
================================================================================
