-------------------------- MODULE ReplayRondoMutants ---------------------------
(* ReplayRondo with the mutants' rules at hand. The code must part from each. *)
EXTENDS ReplayRondo, R11StaleDealers, R12OpenMembership, StaleLock

\* R1: pre-commit runs again on a prepareQC of an earlier view.
\* @type: ($bft, Int, Int) => Bool;
MayPreCommitOnOldQc(state, height, qcView) ==
    qcView <= state.view /\ MayCast(state, "preCommit", height, state.view)
================================================================================
