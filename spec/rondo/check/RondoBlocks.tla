------------------------------ MODULE RondoBlocks ------------------------------
(* A tree of blocks for TLC. A block is the list of its ancestors' contents   *)
(* and its own, so two blocks are equal exactly when their digests would be.  *)
(* Nodes are numbers here, and the offers include invalid blocks of every     *)
(* kind.                                                                      *)
EXTENDS RondoChain

\* @typeAlias: list = Seq({ dealer: Int, epoch: Int });
\* @typeAlias: branch = Seq({ height: Int, payload: Int, roster: Set(Int),
\*                            dealings: $list });
BlockTypes == TRUE

CONSTANTS
    \* @type: Set(Int);
    Founders,
    \* @type: Set(Int);
    Payload,
    \* @type: BLOCK => Int;
    PayloadOf(_),
    \* The committees that a leader tries to install, at any height.
    \* @type: Set(Set(Int));
    Rosters,
    \* The dealings that it tries to choose, in this epoch.
    \* @type: Int => Set($list);
    Lists(_)

\* @type: $branch;
EmptyBranch == <<>>

\* @type: $branch => Int;
BranchHeight(b) == IF Len(b) = 0 THEN 0 ELSE b[Len(b)].height

\* @type: $branch => $branch;
BranchParent(b) == SubSeq(b, 1, Len(b) - 1)

\* @type: $branch => Set(Int);
BranchRoster(b) == IF Len(b) = 0 THEN Founders ELSE b[Len(b)].roster

\* @type: $branch => $list;
BranchDealings(b) == b[Len(b)].dealings

\* @type: $branch => Int;
BranchPayload(b) == b[Len(b)].payload

\* @type: $list;
NoDealings == <<>>

\* Blocks of the next height: children of the tip, and siblings that skip it.
\* @type: $branch => Set($branch);
BranchOffers(tip) ==
    LET h == BranchHeight(tip) + 1
        lists == IF OpensEpoch(h, Batch) THEN Lists(EpochOf(h, Batch)) ELSE {NoDealings}
    IN  IF h > LastHeight THEN {}
        ELSE {Append(parent, [height |-> h, payload |-> payload, roster |-> roster,
                              dealings |-> list]) :
                parent \in {tip, BranchParent(tip)}, payload \in Payload,
                roster \in Rosters \cup {BranchRoster(tip)}, list \in lists}

\* The dealings that some offer names. No other is ever chosen, so none need be dealt.
\* @type: Set($dealing);
Offered ==
    LET lists == {DealingsOf(b) : b \in Offers(Genesis)} IN
    [dealer : UNION {{list[i].dealer : i \in DOMAIN list} : list \in lists},
     epoch : 0..EpochOf(LastHeight, Batch)]

--------------------------------------------------------------------------------
\* Requests, for Joins and Leaves.

\* @type: Int => Set(Int);
Nobody(e) == {}

\* @type: Int => Set(Int);
FiveFirst(e) == IF e = 0 THEN {5} ELSE {}

\* @type: Int => Set(Int);
ThreeFirst(e) == IF e = 0 THEN {3} ELSE {}

\* @type: Int => Set(Int);
ThreeSecond(e) == IF e = 1 THEN {3} ELSE {}

\* @type: Int => Set(Int);
EightThenNine(e) == {8 + e}

\* @type: Int => Set(Int);
OneAndTwo(e) == {1, 2}

--------------------------------------------------------------------------------
\* Choices of dealers, for Lists.

\* @type: Int => Set($list);
NoDealers(e) == {NoDealings}

\* @type: (Int, Int, Int) => $list;
Pair(first, second, e) == <<[dealer |-> first, epoch |-> e], [dealer |-> second, epoch |-> e]>>

\* @type: Int => Set($list);
OneHonestDealer(e) == {Pair(1, 4, e)}

\* Two valid choices, a repeated dealer, a single one, and the last epoch's.
\* @type: Int => Set($list);
GoodAndBadDealers(e) ==
    {Pair(1, 2, e), Pair(1, 4, e), Pair(4, 4, e), Tail(Pair(1, 4, e)),
     Pair(1, 2, Max(e - 1, 0))}

\* @type: (Int, Int, Int, Int) => $list;
Triple(first, second, third, e) == Append(Pair(first, second, e), [dealer |-> third, epoch |-> e])

\* For seven members, of which 6 and 7 are corrupt.
\* @type: Int => Set($list);
TwoCorruptDealers(e) == {Triple(3, 6, 7, e)}

\* Two valid choices, a repeated dealer, and the last epoch's.
\* @type: Int => Set($list);
GoodAndBadTriples(e) ==
    {Triple(3, 6, 7, e), Triple(3, 4, 6, e), Triple(6, 7, 7, e), Triple(3, 4, 5, Max(e - 1, 0))}
================================================================================
