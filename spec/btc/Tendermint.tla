------------------------------ MODULE Tendermint -------------------------------
(* One height of Tendermint under BTC: the height is BTC's only round, and it *)
(* may take several views. The paper lists Tendermint as an MBB_FT, but which *)
(* precommits are PREFINs? If all are, a value can be revealed and then lose  *)
(* (TendermintTrap). Here only those of the first view are, and a later view  *)
(* takes the slow path; then TendermintSpec => BtcSpec.                       *)
(*                                                                            *)
(* As in Jolteon there are no proposers and `decided` is a ghost. A nil vote  *)
(* or a timeout is a step that a party skips.                                 *)
EXTENDS Btc

CONSTANT
    \* @type: Int;
    LastView

ASSUME LastRound = 1

Height == 1
View == 0..LastView

\* @typeAlias: ballot = { view: Int, value: VALUE };
\* @type: (Int, VALUE) => $ballot;
Ballot(view, v) == [view |-> view, value |-> v]

VARIABLES
    \* @type: PARTY -> Set($ballot);
    prevotes,
    \* A party is locked on its latest precommit.
    \* @type: PARTY -> Set($ballot);
    precommits,
    \* The ballots with a quorum of prevotes.
    \* @type: Set($ballot);
    polkas

tendermintVars == <<prevotes, precommits, polkas, btcVars>>

\* @type: $ballot => Set(PARTY);
Prevoters(ballot) == {p \in Honest : ballot \in prevotes[p]}

\* @type: $ballot => Set(PARTY);
Precommitters(ballot) == {p \in Honest : ballot \in precommits[p]}

\* @type: $ballot => Bool;
IsCommitted(ballot) == IsQuorumWithCorrupt(Precommitters(ballot))

\* A lock on another value yields only to a polka that is at least as recent.
\* @type: (PARTY, $ballot) => Bool;
RespectsLock(p, ballot) ==
    \A lock \in precommits[p] :
        \E polka \in polkas :
            /\ polka.value = ballot.value
            /\ lock.view <= polka.view /\ polka.view < ballot.view

\* The safe mapping to MbbFt.
\* @type: Int => Bool;
IsPrefinalizingView(view) == view = 0

--------------------------------------------------------------------------------
TendermintInit ==
    /\ BtcInit
    /\ prevotes = [p \in Honest |-> {}]
    /\ precommits = [p \in Honest |-> {}]
    /\ polkas = {}

\* @type: (PARTY, $ballot) => Bool;
Prevote(p, ballot) ==
    /\ \A old \in prevotes[p] \cup precommits[p] : old.view < ballot.view
    /\ RespectsLock(p, ballot) = TRUE
    /\ prevotes' = [prevotes EXCEPT ![p] = @ \cup {ballot}]
    /\ polkas' = IF IsQuorumWithCorrupt(Prevoters(ballot) \cup {p})
                 THEN polkas \cup {ballot} ELSE polkas
    /\ UNCHANGED <<precommits, btcVars>>

\* @type: (PARTY, $ballot) => Bool;
Precommit(p, ballot) ==
    LET v == ballot.value IN
    /\ ballot \in polkas /\ LastFinalized(p) = 0
    /\ \A old \in prevotes[p] : old.view <= ballot.view
    /\ \A old \in precommits[p] : old.view < ballot.view
    /\ precommits' = [precommits EXCEPT ![p] = @ \cup {ballot}]
    /\ decided' = IF IsQuorumWithCorrupt(Precommitters(ballot) \cup {p})
                  THEN [decided EXCEPT ![Height] = @ \cup {v}] ELSE decided
    /\ IF IsPrefinalizingView(ballot.view)
       THEN /\ prefinalized' = [prefinalized EXCEPT ![p][Height] = @ \cup {v}]
            /\ Send(p, ReleasedAtPrefinalize(Height, v))
       ELSE UNCHANGED <<prefinalized, sent>>
    /\ UNCHANGED <<prevotes, polkas, broadcast, finalized, outputs>>

\* @type: (PARTY, $ballot) => Bool;
Commit(p, ballot) ==
    /\ MayFinalize(LastFinalized(p), Height)
    /\ IsCommitted(ballot)
    /\ finalized' = [finalized EXCEPT ![p] = Append(@, ballot.value)]
    /\ Send(p, ReleasedAtFinalize(p, Height, ballot.value))
    /\ UNCHANGED <<prevotes, precommits, polkas>>
    /\ UNCHANGED <<broadcast, prefinalized, decided, outputs>>

\* @type: (PARTY, Str, Set(PARTY)) => Bool;
Deliver(p, sharing, helpers) ==
    /\ Output(p, Height, sharing, helpers)
    /\ UNCHANGED <<prevotes, precommits, polkas>>

TendermintNext ==
    \E p \in Honest :
        \/ \E view \in View, v \in Message : Prevote(p, Ballot(view, v))
        \/ \E ballot \in polkas : Precommit(p, ballot) \/ Commit(p, ballot)
        \/ \E sharing \in Sharing, helpers \in SUBSET Corrupt :
            Deliver(p, sharing, helpers)

TendermintSpec == TendermintInit /\ [][TendermintNext]_tendermintVars
================================================================================
