----------------------------- MODULE CheckJolteon ------------------------------
(* Jolteon for TLC. The reductions are argued, not proved; every mutant of    *)
(* Jolteon runs under the same ones.                                          *)
(*                                                                            *)
(* One round at a time. Give each step the highest field of its party's       *)
(* voting state after it. That level never falls, it is the round of a vote   *)
(* or a timeout, and a certificate is used only at its own level or above.    *)
(* Sorting a run by level, with each finalization put off until its proof     *)
(* exists, gives a run that ends in the same state. Order votes and           *)
(* finalizations of old rounds stay possible at any time.                     *)
(*                                                                            *)
(* Forgetting. Once the clock has moved on, no step reads an old vote, an old *)
(* timeout or a TC before the last, and every old lastVoted passes the same   *)
(* tests as 0.                                                                *)
(*                                                                            *)
(* No LearnQc. A higher QC enables nothing but a timeout that reports it, and *)
(* Timeout learns that QC itself.                                             *)
(*                                                                            *)
(* Payloads in order. No rule reads a payload, so siblings can be renamed     *)
(* such that the first one certified has payload 1; and votes of different    *)
(* parties in one round commute, so its votes can come first. Where no        *)
(* sibling is certified, the votes leave no trace but a voting state, which   *)
(* only restricts their senders.                                              *)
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

\* @type: PARTY => Bool;
VoteNow(p) ==
    /\ \E parent \in Parents : \E b \in Children(parent) : Vote(p, b, BestTc)
    /\ UNCHANGED clock

\* @type: PARTY => Bool;
TimeoutNow(p) ==
    /\ \E qc \in Parents : Timeout(p, clock, qc, BestTc)
    /\ UNCHANGED clock

\* @type: PARTY => Bool;
OrderVoteAny(p) == UNCHANGED clock /\ \E b \in certified : OrderVote(p, b)

\* @type: PARTY => Bool;
CommitAny(p) ==
    UNCHANGED clock /\ \E b \in certified : Commit(p, LastFinalized(p) + 1, b)

\* @type: PARTY => Bool;
DeliverAny(p) ==
    /\ \E sharing \in Sharing : Deliver(p, LastOutput(p) + 1, sharing, Corrupt)
    /\ UNCHANGED clock

Tick ==
    /\ clock < LastRound
    /\ (Parents # certified \/ \E tc \in tcs : tc.round = clock) = TRUE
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
