--------------------------------- MODULE MbbFt ---------------------------------
(* Multi-shot Byzantine broadcast with a finalization threshold: Definitions  *)
(* 1 and 4 of "The Latency Price of Threshold Cryptosystem in Blockchains",   *)
(* with errata L3, L4 and L7 repaired. This is all that BTC may assume of a   *)
(* consensus protocol:                                                        *)
(*                                                                            *)
(*   - a round is decided once;                                               *)
(*   - a value that a quorum has prefinalized, counting the corrupt parties,  *)
(*     is decided, though a value can be decided in other ways too;           *)
(*   - parties finalize only decided values, in order.                        *)
EXTENDS Committee, Release, Sequences

CONSTANTS
    \* @type: Int;
    LastRound,
    \* @type: Set(VALUE);
    Message,
    \* What a round without a message finalizes.
    \* @type: VALUE;
    Bottom,
    \* The rounds whose broadcaster is honest and speaks after GST.
    \* @type: Set(Int);
    Timely

Round == 1..LastRound
Value == Message \cup {Bottom}

ASSUME Bottom \notin Message /\ Timely \subseteq Round

VARIABLES
    \* What a timely broadcaster has called bcast with.
    \* @type: Int -> Set(VALUE);
    broadcast,
    \* The values that each honest party has sent a PREFIN for, by round.
    \* @type: PARTY -> (Int -> Set(VALUE));
    prefinalized,
    \* Global finalization (Definition 3), which no party can see. It is a set,
    \* so that a protocol that decides twice is caught doing so.
    \* @type: Int -> Set(VALUE);
    decided,
    \* Each honest party's finalized values; the index is the round.
    \* @type: PARTY -> Seq(VALUE);
    finalized

\* @type: PARTY => Int;
LastFinalized(p) == Len(finalized[p])

\* @type: (Int, VALUE) => Set(PARTY);
Prefinalizers(r, v) == {p \in Honest : v \in prefinalized[p][r]}

\* @type: (PARTY, Int) => Str;
LastPrefinalized(p, r) ==
    IF Bottom \in prefinalized[p][r] THEN "bottom"
    ELSE IF prefinalized[p][r] # {} THEN "message" ELSE "nothing"

--------------------------------------------------------------------------------
\* What consensus guarantees.

\* Definition 4, clause 1: honest parties prefinalize one message in a round.
\* @type: (Int, VALUE) => Bool;
IsOnlyMessage(r, v) ==
    v # Bottom => \A p \in Honest : prefinalized[p][r] \subseteq {v, Bottom}

\* Definition 1, Agreement; Definition 4 leaves it unsaid (L3).
\* @type: Set(VALUE) => Bool;
IsUnique(values) == \A v, w \in values : v = w

\* Definition 1, Validity.
\* @type: (Int, Set(VALUE)) => Bool;
IsValid(r, values) == \A m \in broadcast[r] : values \subseteq {m}

\* Decisions stand. One step may add several, since a block decides its
\* ancestors too.
DecisionsGrow ==
    /\ decided' \in [Round -> SUBSET Value]
    /\ \A r \in Round :
        /\ decided[r] \subseteq decided'[r]
        /\ IsUnique(decided'[r])
        /\ IsValid(r, decided'[r])

\* Definition 4, clause 3, without its "only if" (L7).
\* @type: (PARTY, Int, VALUE) => Bool;
CompletesQuorum(p, r, v) == IsQuorumWithCorrupt(Prefinalizers(r, v) \cup {p})

\* Any decided value will do, whether or not p has seen its PREFINs (L4).
\* @type: (Int, VALUE) => Bool;
IsLearnable(r, v) == v \in decided[r]

--------------------------------------------------------------------------------
MbbInit ==
    /\ broadcast = [r \in Round |-> {}]
    /\ prefinalized = [p \in Honest |-> [r \in Round |-> {}]]
    /\ decided = [r \in Round |-> {}]
    /\ finalized = [p \in Honest |-> <<>>]

\* @type: (Int, VALUE) => Bool;
MbbBroadcast(r, m) ==
    /\ r \in Timely /\ broadcast[r] = {} /\ decided[r] = {}
    /\ broadcast' = [broadcast EXCEPT ![r] = {m}]
    /\ UNCHANGED <<prefinalized, decided, finalized>>

\* @type: (PARTY, Int, VALUE) => Bool;
MbbPrefinalize(p, r, v) ==
    /\ MayPrefinalize(LastFinalized(p), r, LastPrefinalized(p, r), v = Bottom)
    /\ IsOnlyMessage(r, v)
    /\ prefinalized' = [prefinalized EXCEPT ![p][r] = @ \cup {v}]
    /\ DecisionsGrow
    /\ CompletesQuorum(p, r, v) => v \in decided'[r]
    /\ UNCHANGED <<broadcast, finalized>>

\* A decision by other means, such as Jolteon's 2-chain rule.
MbbDecide ==
    /\ DecisionsGrow
    /\ decided' # decided
    /\ UNCHANGED <<broadcast, prefinalized, finalized>>

\* @type: (PARTY, Int, VALUE) => Bool;
MbbFinalize(p, r, v) ==
    /\ MayFinalize(LastFinalized(p), r)
    /\ IsLearnable(r, v)
    /\ finalized' = [finalized EXCEPT ![p] = Append(@, v)]
    /\ UNCHANGED <<broadcast, prefinalized, decided>>

--------------------------------------------------------------------------------
\* Consequences, which a protocol that implements this module must have too.

DecisionsAgree == \A r \in Round : \A v, w \in decided[r] : v = w

QuorumsAreDecided ==
    \A p \in Honest, r \in Round : \A v \in prefinalized[p][r] :
        IsQuorumWithCorrupt(Prefinalizers(r, v)) => v \in decided[r]

FinalizedIsDecided ==
    \A p \in Honest : \A r \in DOMAIN finalized[p] :
        finalized[p][r] \in decided[r]
================================================================================
