------------------------------ MODULE L14Overhead ------------------------------
(* L14. Theorem 6 claims no overhead on the tight path when all are honest.   *)
(* This module follows what one party, the observer, has heard when it        *)
(* finalizes; every party is in its place in some run.                        *)
EXTENDS CheckBtc, BtcDelivery

CONSTANT
    \* @type: PARTY;
    Observer

VARIABLE
    \* The PREFINs that have reached the observer from the others.
    \* @type: Set({ sender: PARTY, input: $input });
    heard

\* @type: (Int, VALUE) => Set(PARTY);
HeardFrom(r, v) ==
    {p \in Prefinalizers(r, v) :
        p = Observer \/ [sender |-> p, input |-> Input(r, v)] \in heard}

\* The two conditions of the theorem, and each one's absence.

\* @type: (PARTY, Int, VALUE) => Bool;
ShareRidesAlong(sender, r, v) == Receive(Observer, sender, Path, r, v)

\* @type: (PARTY, Int, VALUE) => Bool;
ShareComesLater(sender, r, v) == UNCHANGED deliveryVars

\* @type: (Int, VALUE) => Bool;
HasDirectProof(r, v) == IsQuorum(HeardFrom(r, v))

\* @type: (Int, VALUE) => Bool;
HasAnyProof(r, v) == v \in decided[r]

\* @type: (PARTY, Int, VALUE) => Bool;
Hear(sender, r, v) ==
    /\ sender \in Prefinalizers(r, v) \ HeardFrom(r, v)
    /\ heard' = heard \cup {[sender |-> sender, input |-> Input(r, v)]}
    /\ ShareRidesAlong(sender, r, v)

OverheadNext ==
    \E p \in Party, r \in Round, v \in Value :
        \/ PrefinalizeOnly(p, r, v) /\ UNCHANGED <<received, heard>>
        \/ Hear(p, r, v)
        \/ /\ p = Observer /\ HasDirectProof(r, v) /\ Finalize(p, r, v)
           /\ UNCHANGED <<received, heard>>

OverheadSpec ==
    DeliveryInit /\ heard = {} /\ [][OverheadNext]_<<deliveryVars, heard>>

NoOverhead ==
    \A r \in DOMAIN finalized[Observer] : HasReconstructed(Observer, r, Path)

ObserverNeverFinalizes == LastFinalized(Observer) = 0
================================================================================
