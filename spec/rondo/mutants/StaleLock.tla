------------------------------- MODULE StaleLock -------------------------------
(* A lock keeps the view in which the node first locked at this height.       *)
EXTENDS RondoBft

\* @type: $bft => $bft;
AfterCommitKeepingView(state) ==
    [state EXCEPT !.voted = "commit", !.lock = IF @ = 0 THEN state.view ELSE @]
================================================================================
