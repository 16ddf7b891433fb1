---------------------------- MODULE CheckTendermint ----------------------------
(* Tendermint for TLC, reduced as CheckJolteon is and for the same reasons:   *)
(* one view at a time, since a step depends only on its own view and earlier  *)
(* ones; old prevotes forgotten, since only their polkas are read again; one  *)
(* polka at a time, since a prevote in no polka only restricts its sender.    *)
EXTENDS Tendermint, Weights, TLC

VARIABLE
    \* @type: Int;
    clock

vars == <<tendermintVars, clock>>

Init == TendermintInit /\ clock = 0

Pending == UNION {prevotes[p] : p \in Honest} \ polkas

Proposals ==
    IF Pending # {} THEN Pending
    ELSE {Ballot(clock, v) : v \in Message} \ polkas

\* @type: PARTY => Bool;
PrevoteNow(p) == UNCHANGED clock /\ \E ballot \in Proposals : Prevote(p, ballot)

\* @type: PARTY => Bool;
PrecommitNow(p) ==
    /\ Pending = {}
    /\ \E v \in Message : Precommit(p, Ballot(clock, v))
    /\ UNCHANGED clock

\* @type: PARTY => Bool;
CommitAny(p) == UNCHANGED clock /\ \E ballot \in polkas : Commit(p, ballot)

\* @type: PARTY => Bool;
DeliverAny(p) ==
    UNCHANGED clock /\ \E sharing \in Sharing : Deliver(p, sharing, Corrupt)

Tick ==
    /\ clock < LastView /\ Pending = {}
    /\ clock' = clock + 1
    /\ prevotes' = [p \in Honest |-> {}]
    /\ UNCHANGED <<precommits, polkas, btcVars>>

DecidingNext == Tick \/ \E p \in Honest : PrevoteNow(p) \/ PrecommitNow(p)
Next == DecidingNext \/ \E p \in Honest : CommitAny(p) \/ DeliverAny(p)

DecidingSpec == Init /\ [][DecidingNext]_vars
Spec == Init /\ [][Next]_vars

Symmetry == Permutations(Honest)
================================================================================
