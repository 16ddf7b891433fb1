------------------------------ MODULE RondoSteps -------------------------------
(* What Rondo's two replays have in common: the variables that the harness    *)
(* reads. Every step of a replay is a step of the specification, or an input  *)
(* that the specification forbids and that must change nothing. A bound       *)
(* variable called `odds` only makes an action more likely in TLC's           *)
(* simulator.                                                                 *)
EXTENDS RondoChain

\* `case` tells apart the ways of taking an action that must all be replayed.
\* Unused arguments hold fillers.
\* @typeAlias: rondoStep = { action: Str, case: Str, party: NODE, number: Int,
\*                           phase: Str, block: BLOCK, roster: Set(NODE),
\*                           dealings: Seq($dealing) };
StepTypes == TRUE

VARIABLES
    \* The constants, so that the harness needs no second copy of them.
    \* @type: { nodes: Set(NODE), corrupt: Set(NODE), founders: Set(NODE),
    \*          batch: Int, joins: Int -> Set(NODE), leaves: Int -> Set(NODE),
    \*          cases: Set(<<Str, Str>>) };
    setup,
    \* The step just taken.
    \* @type: $rondoStep;
    step

\* @type: (Str, Str, NODE, Int) => $rondoStep;
Step(action, case, p, number) ==
    [action |-> action, case |-> case, party |-> p, number |-> number, phase |-> "",
     block |-> Genesis, roster |-> {}, dealings |-> <<>>]

\* @type: ($rondoStep, BLOCK) => $rondoStep;
WithBlock(taken, b) ==
    [taken EXCEPT !.block = b, !.roster = RosterOf(b), !.dealings = DealingsOf(b)]

\* @type: Set(<<Str, Str>>) => Bool;
StepsInit(cases) ==
    /\ setup = [nodes |-> Node, corrupt |-> Corrupt, founders |-> RosterOf(Genesis),
                batch |-> Batch, joins |-> [e \in Epoch |-> Joins(e)],
                leaves |-> [e \in Epoch |-> Leaves(e)], cases |-> cases]
    /\ step = Step("Init", "", CHOOSE p \in Honest : TRUE, 0)
================================================================================
