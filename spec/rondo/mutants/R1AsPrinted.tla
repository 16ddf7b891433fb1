------------------------------ MODULE R1AsPrinted ------------------------------
(* R1. Figures 14 and 15 as printed, for the first height, with every node    *)
(* and every leader honest. After a view change the leader runs pre-commit    *)
(* again on the highest old prepareQC, and a QC has the rank of its block.    *)
(*                                                                            *)
(* An honest leader proposes one block, so a block is named by the view that  *)
(* proposed it, which is also its rank; 0 is genesis. Each step is one        *)
(* broadcast of the leader, and `reached` are the nodes that get it in time.  *)
(* All other messages, the forwarded ones of Figure 15 among them, are slow.  *)
EXTENDS RondoRules

CONSTANT
    \* @type: Int;
    LastView

\* Node v leads view v.
Node == 1..4
ASSUME LastView \in Node

VARIABLES
    \* @type: Int;
    view,
    \* The leader's next broadcast in this view.
    \* @type: Str;
    stage,
    \* The block of this view, or the one that it took over.
    \* @type: Int;
    block,
    \* @type: Int -> Int;
    highQc,
    \* @type: Int -> Int;
    lockedQc,
    \* @type: Int -> Int;
    confirmQc

vars == <<view, stage, block, highQc, lockedQc, confirmQc>>

Init ==
    /\ view = 1 /\ stage = "prepare" /\ block = 1
    /\ highQc = [p \in Node |-> 0] /\ lockedQc = highQc /\ confirmQc = highQc

\* @type: (Int -> Int, Set(Int)) => (Int -> Int);
Update(qcs, reached) == [p \in Node |-> IF p \in reached THEN block ELSE qcs[p]]

\* @type: (Set(Int), Str) => Bool;
Collect(voters, next) == stage' = IF IsQuorum(voters, Node) THEN next ELSE "over"

\* Figure 14, line 9: in a new view the parent, genesis, must be the locked block.
\* @type: Set(Int) => Bool;
Prepare(reached) ==
    /\ stage = "prepare" /\ Collect({p \in reached : lockedQc[p] = 0}, "preCommit")
    /\ UNCHANGED <<view, block, highQc, lockedQc, confirmQc>>

\* Figure 14, line 19, behind the test of Figure 15, line 14.
\* @type: Set(Int) => Bool;
PreCommit(reached) ==
    /\ stage = "preCommit" /\ \A p \in reached : block >= lockedQc[p]
    /\ highQc' = Update(highQc, reached) /\ Collect(reached, "commit")
    /\ UNCHANGED <<view, block, lockedQc, confirmQc>>

\* Figure 14, line 23.
\* @type: Set(Int) => Bool;
Commit(reached) ==
    /\ stage = "commit" /\ \A p \in reached : highQc[p] = block
    /\ lockedQc' = Update(lockedQc, reached) /\ Collect(reached, "decide")
    /\ UNCHANGED <<view, block, highQc, confirmQc>>

\* Figure 14, line 27.
\* @type: Set(Int) => Bool;
Decide(reached) ==
    /\ stage = "decide" /\ stage' = "over"
    /\ confirmQc' = Update(confirmQc, reached)
    /\ UNCHANGED <<view, block, highQc, lockedQc>>

\* Figure 15, lines 6 to 10: the new-view messages of `reached` make the view-change
\* certificate. None is from a node that has delivered, whose commitQC would end
\* the height.
\* @type: Set(Int) => Bool;
ChangeView(reached) ==
    LET reports == {highQc[p] : p \in reached}
        highest == CHOOSE b \in reports : \A other \in reports : other <= b
    IN  /\ view < LastView /\ IsQuorum(reached, Node)
        /\ view' = view + 1
        /\ block' = IF highest = 0 THEN view + 1 ELSE highest
        /\ stage' = IF highest = 0 THEN "prepare" ELSE "preCommit"
        /\ UNCHANGED <<highQc, lockedQc, confirmQc>>

Next ==
    \E reached \in SUBSET {p \in Node : confirmQc[p] = 0} :
        \/ /\ view \in reached
           /\ Prepare(reached) \/ PreCommit(reached) \/ Commit(reached) \/ Decide(reached)
        \/ view + 1 \in reached /\ ChangeView(reached)

Spec == Init /\ [][Next]_vars

Agreement == Cardinality({confirmQc[p] : p \in Node} \ {0}) <= 1
================================================================================
