----------------------------- MODULE CheckJolteon ------------------------------
(* Jolteon for TLC. The reductions are argued, not proved; every mutant of    *)
(* Jolteon runs under the same ones.                                          *)
(*                                                                            *)
(* One round at a time. Give each step the highest field of its party's       *)
(* voting state after it. That level never falls, it is the round of a vote   *)
(* or a timeout, and a certificate is used only at its own level or above.    *)
(* Sorting a run by level gives a run that ends in the same state. Order      *)
(* votes for old rounds stay possible.                                        *)
(*                                                                            *)
(* Finalization last. No vote or timeout reads it, so it can wait for them    *)
(* all. It does rule out order votes, so those still interleave with it.      *)
(*                                                                            *)
(* Forgetting. Once the clock has moved on, no step reads an old vote, an old *)
(* timeout or a TC before the last, and every old lastVoted passes the same   *)
(* tests as 0.                                                                *)
(*                                                                            *)
(* No LearnQc. A higher QC enables nothing but a timeout that reports it, and *)
(* Timeout learns that QC itself.                                             *)
(*                                                                            *)
(* One certificate at a time. A vote or timeout that is part of no            *)
(* certificate only restricts its sender, so a run can do without it. Within  *)
(* a round, votes depend on nothing else, so they can come first, block by    *)
(* block. The next round needs one TC at most, the lowest, whose timeouts can *)
(* come together; and nothing needs a TC for the last round.                  *)
(*                                                                            *)
(* Payloads in order. No rule reads a payload, so siblings can be renamed in  *)
(* the order in which they are certified.                                     *)
(*                                                                            *)
(* Symmetry of the honest parties, for equal stakes: there are no leaders.    *)
EXTENDS Chains, Weights, Unequal, TLC

VARIABLE
    \* The round in which parties vote and time out.
    \* @type: Int;
    clock

vars == <<jolteonVars, clock>>

Init == JolteonInit /\ clock = 1

Parents == {b \in certified : RoundOf(b) < clock}

\* @type: VALUE => Set(VALUE);
Children(parent) ==
    {Child(parent, clock, payload) : payload \in
        {k \in Payload : k = 1 \/ Child(parent, clock, k - 1) \in certified}}

\* Which TC justifies a step leaves no trace, and the lowest justifies the most.
\* @type: $tc;
BestTc ==
    LET last == {tc \in tcs : tc.round = clock - 1} IN
    IF last = {} THEN NoTc
    ELSE CHOOSE tc \in last : \A other \in last : tc.highQc <= other.highQc

\* The block that is collecting votes, if any.
Pending == UNION {votes[p] : p \in Honest} \ certified

Proposals ==
    IF Pending # {} THEN Pending
    ELSE UNION {Children(parent) : parent \in Parents} \ certified

HasTimeout == \E p \in Honest : timeouts[p] # {}
HasTc == \E tc \in tcs : tc.round = clock

\* No certificate is half made.
IsSettled == Pending = {} /\ (HasTimeout <=> HasTc)

NoneFinalized == \A p \in Honest : LastFinalized(p) = 0

\* @type: PARTY => Bool;
VoteNow(p) ==
    /\ NoneFinalized /\ ~HasTimeout
    /\ \E b \in Proposals : Vote(p, b, BestTc)
    /\ UNCHANGED clock

\* @type: PARTY => Bool;
TimeoutNow(p) ==
    /\ NoneFinalized /\ Pending = {} /\ ~HasTc /\ clock < LastRound
    /\ \E qc \in Parents : Timeout(p, clock, qc, BestTc)
    /\ UNCHANGED clock

\* @type: PARTY => Bool;
OrderVoteAny(p) ==
    /\ IsSettled
    /\ \E b \in certified : OrderVote(p, b)
    /\ UNCHANGED clock

\* @type: PARTY => Bool;
CommitAny(p) ==
    /\ IsSettled
    /\ \E b \in certified : Commit(p, LastFinalized(p) + 1, b)
    /\ UNCHANGED clock

\* @type: PARTY => Bool;
DeliverAny(p) ==
    /\ \E sharing \in Sharing : Deliver(p, LastOutput(p) + 1, sharing, Corrupt)
    /\ UNCHANGED clock

Tick ==
    /\ NoneFinalized /\ IsSettled /\ clock < LastRound
    /\ ~HasTc => Parents # certified
    /\ clock' = clock + 1
    /\ ForgetMessages(clock)
    /\ voting' = [p \in Honest |-> [voting[p] EXCEPT !.lastVoted = 0]]

\* Three depths: up to decisions and early shares, finalization, and outputs.
DecidingNext ==
    Tick \/ \E p \in Honest : VoteNow(p) \/ TimeoutNow(p) \/ OrderVoteAny(p)
FinalizingNext == DecidingNext \/ \E p \in Honest : CommitAny(p)
Next == FinalizingNext \/ \E p \in Honest : DeliverAny(p)

DecidingSpec == Init /\ [][DecidingNext]_vars
FinalizingSpec == Init /\ [][FinalizingNext]_vars
Spec == Init /\ [][Next]_vars

Symmetry == Permutations(Honest)
================================================================================
