-------------------------- MODULE ReplayRondoMutants ---------------------------
(* ReplayRondo with the mutants' rules at hand. The code must part from each. *)
(* They are written for wrappers whose own variables none of them reads.      *)
EXTENDS ReplayRondo

\* @type: $level;
NoClock == [height |-> 0, view |-> 0, phase |-> ""]

R11 == INSTANCE R11StaleDealers WITH clock <- NoClock, isAtRest <- TRUE
R12 == INSTANCE R12OpenMembership WITH clock <- NoClock
Stale == INSTANCE StaleLock WITH clock <- NoClock

\* R1: pre-commit runs again on a prepareQC of an earlier view.
\* @type: ($bft, Int, Int) => Bool;
MayPreCommitOnOldQc(state, height, qcView) ==
    qcView <= state.view /\ MayCast(state, "preCommit", height, state.view)

\* @type: ($dealing, Int) => Bool;
IsOfAnyEpoch(d, e) == R11!IsOfAnyEpoch(d, e)

\* @type: (Set(NODE), Set(NODE), Int) => Bool;
IsAlwaysRequested(before, after, e) == R12!IsAlwaysRequested(before, after, e)

\* @type: $bft => $bft;
AfterCommitKeepingView(state) == Stale!AfterCommitKeepingView(state)
================================================================================
