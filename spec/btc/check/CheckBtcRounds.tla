---------------------------- MODULE CheckBtcRounds -----------------------------
(* Btc over several rounds. CheckBtc explores the product of their states;    *)
(* this module adds three reductions to avoid that.                           *)
(*                                                                            *)
(* Consensus works on one round at a time. A broadcast, PREFIN or decision    *)
(* reads only its own round and is not enabled by finalization, so these      *)
(* steps can be sorted by round. Finalization and output of old rounds stay   *)
(* possible at any time, since their order is what is being checked.          *)
(*                                                                            *)
(* Losers are forgotten. Once a round is decided and consensus has left it,   *)
(* no step reads or adds to the PREFINs and shares of another value, and the  *)
(* invariants have already seen them.                                         *)
(*                                                                            *)
(* Messages in order. Each round's messages can be renamed on their own, so   *)
(* it is enough to try those already named and one more.                      *)
(*                                                                            *)
(* Liveness is kept too. Every step of Btc adds to the state, so a fair run   *)
(* ends in a state where no fair action is enabled; the reductions keep the   *)
(* decisions, finalizations, winning shares and outputs of every such state.  *)
EXTENDS CheckBtc

VARIABLE
    \* @type: Int;
    clock

vars == <<btcVars, clock>>

Candidates ==
    LET named == broadcast[clock] \cup decided[clock]
                    \cup UNION {prefinalized[p][clock] : p \in Honest}
        fresh == Message \ named
    IN  named \cup {Bottom} \cup
            IF fresh = {} THEN {} ELSE {CHOOSE m \in fresh : TRUE}

BroadcastNow ==
    UNCHANGED clock /\ \E m \in Candidates \ {Bottom} : Broadcast(clock, m)

DecideNow == UNCHANGED clock /\ \E v \in Candidates : DecideRound(clock, v)

\* @type: PARTY => Bool;
PrefinalizeNow(p) ==
    UNCHANGED clock /\ \E v \in Candidates : PrefinalizeOnly(p, clock, v)

\* @type: PARTY => Bool;
FinalizeAny(p) ==
    UNCHANGED clock /\ \E r \in Round : \E v \in decided[r] : Finalize(p, r, v)

\* @type: (PARTY, Set(PARTY)) => Bool;
OutputAny(p, helpers) ==
    /\ \E r \in Round, sharing \in Sharing : Output(p, r, sharing, helpers)
    /\ UNCHANGED clock

Tick ==
    /\ clock < LastRound /\ decided[clock] # {}
    /\ clock' = clock + 1
    /\ prefinalized' = [p \in Honest |->
            [prefinalized[p] EXCEPT ![clock] = @ \cap decided[clock]]]
    /\ sent' = [p \in Honest |->
            {s \in sent[p] : s.input.value \in decided[s.input.round]}]
    /\ UNCHANGED <<broadcast, decided, finalized, outputs>>

\* An output with fewer helpers leads to the same state as one with all.
RoundsNext ==
    \/ Tick \/ BroadcastNow \/ DecideNow
    \/ \E p \in Honest :
        PrefinalizeNow(p) \/ FinalizeAny(p) \/ OutputAny(p, Corrupt)

RoundsSpec == BtcInit /\ clock = 1 /\ [][RoundsNext]_vars

\* Since every run ends, one condition does the work of all those in Fairness.
FairStep ==
    Tick \/ DecideNow \/ \E p \in Honest : FinalizeAny(p) \/ OutputAny(p, {})

FairRoundsSpec == RoundsSpec /\ WF_vars(FairStep)

\* Termination and Validity under that fairness, as an invariant: fair runs end
\* in exactly the states with no fair step. This form allows symmetry.
FairRunsEndWell ==
    \/ /\ AllRoundsOutput
       /\ \A r \in Timely : \A m \in broadcast[r] : AllHaveOutput(r, m)
    \/ ENABLED FairStep
================================================================================
