-------------------------------- MODULE Chains ---------------------------------
(* A tree of blocks for TLC. A block is its chain of payloads, with 0 for a   *)
(* skipped round: <<1, 0, 2>> is of round 3, and its parent is <<1>>. So two  *)
(* blocks are equal exactly when their digests would be.                      *)
EXTENDS Jolteon, FiniteSets

CONSTANTS
    \* @type: Set(Int);
    Payload,
    \* The block with this parent, round and payload.
    \* @type: (VALUE, Int, Int) => VALUE;
    Child(_, _, _)

\* @type: Int -> Int;
EmptyChain == [r \in 1..0 |-> 0]

\* @type: Set(Int -> Int);
Chain ==
    UNION {{c \in [1..r -> Payload \cup {0}] : c[r] # 0} : r \in Round}

\* @type: (Int -> Int) => Int;
ChainRound(c) == Cardinality(DOMAIN c)

\* @type: (Int -> Int, Int) => (Int -> Int);
Prefix(c, r) == [i \in 1..r |-> c[i]]

\* @type: (Int -> Int) => (Int -> Int);
ChainParent(c) ==
    LET last == ChainRound(c) - 1 IN
    Prefix(c, CHOOSE r \in 0..last :
                (r = 0 \/ c[r] # 0) /\ \A i \in (r + 1)..last : c[i] = 0)

\* No block ends in 0, so this chain can stand for bottom.
\* @type: Int -> Int;
Skipped == [r \in 1..1 |-> 0]

\* @type: (Int -> Int, Int) => (Int -> Int);
ChainValueAt(c, r) == IF c[r] = 0 THEN Skipped ELSE Prefix(c, r)

\* @type: (Int -> Int, Int, Int) => (Int -> Int);
ChainChild(c, r, payload) ==
    [i \in 1..r |->
        IF i = r THEN payload ELSE IF i \in DOMAIN c THEN c[i] ELSE 0]
================================================================================
