-------------------------------- MODULE Release --------------------------------
(* Which share a party releases, and when: the kernel's release module, rule  *)
(* for rule. A path is "slow", "tight" or "fast" (Algorithms 1, 2 and 3), and *)
(* so is the sharing that it introduces. An option is a set of at most one.   *)
EXTENDS Rounds

\* Definition 4: at most one message, then perhaps bottom, and never back.
\* @type: (Int, Int, Str, Bool) => Bool;
MayPrefinalize(lastFinalized, round, before, isBottom) ==
    /\ round > lastFinalized
    /\ before = "nothing" \/ (before = "message" /\ isBottom)

\* Rounds are finalized once each, in order, bottom rounds included.
\* @type: (Int, Int) => Bool;
MayFinalize(lastFinalized, round) == IsNextRound(lastFinalized, round)

\* The FIFO queue of Algorithm 1: outputs follow finalization, in its order.
\* @type: (Int, Int, Int) => Bool;
MayOutput(lastOutput, lastFinalized, round) ==
    IsNextRound(lastOutput, round) /\ round <= lastFinalized

\* Algorithm 2, lines 1 to 3; Algorithm 3, fast path.
\* @type: Str => Set(Str);
ShareAtPrefinalize(path) == IF path = "slow" THEN {} ELSE {path}

\* Algorithms 1 and 3, slow path; Algorithm 2, lines 7 to 9, where the test is
\* about the value and not about the round (L1).
\* @type: (Str, Bool) => Set(Str);
ShareAtFinalize(path, prefinalizedIt) ==
    IF path # "tight" THEN {"slow"}
    ELSE IF prefinalizedIt THEN {} ELSE {"tight"}
================================================================================
