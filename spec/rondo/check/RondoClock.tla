------------------------------ MODULE RondoClock -------------------------------
(* Reductions for Rondo-BFT. They are argued, not proved. Every step is still *)
(* a step of RondoBft, so a counterexample is a real one.                     *)
(*                                                                            *)
(* One height, view and phase at a time. A node's level (height, view, phase) *)
(* never falls, and a vote needs only QCs of lower levels. So the votes of    *)
(* any run can be sorted by level, and still make the same QCs and locks. A   *)
(* node can enter each view as the clock reaches it, since that takes nothing *)
(* from it but votes below the clock. A delivery can wait until its height    *)
(* has no more votes.                                                         *)
(*                                                                            *)
(* Forgetting. When the clock moves on, Forget drops what no later step       *)
(* reads, and Essence hides the rest.                                         *)
(*                                                                            *)
(* One block at a time. The prepare votes of a view commute, and those for a  *)
(* block that gets no QC can be left out. So one block's QC is completed      *)
(* before the next block gets a vote.                                         *)
(*                                                                            *)
(* Payloads in order. No rule reads a payload, so those of a height can be    *)
(* renamed such that its first certified block has payload 1.                 *)
EXTENDS RondoBft, RondoBlocks

VARIABLE
    \* @type: $level;
    clock

\* @type: (Int, Int, Str) => $level;
At(height, view, phase) == [height |-> height, view |-> view, phase |-> phase]

ClockInit == clock = At(1, 1, "prepare")

Voting == {p \in Honest : bft[p].height = clock.height /\ IsVoter(p)}
Laggards == {p \in Honest \ left : bft[p].height < clock.height}
IsInStep == \A p \in Voting : bft[p].view = clock.view

\* @type: Str => Set($vote);
QcsNow(phase) ==
    {qc \in Qcs(phase) : HeightOf(qc.block) = clock.height /\ qc.view = clock.view}

\* These steps commute, so one order will do.
Follow == \E p \in {CHOOSE p \in Voting : bft[p].view # clock.view} : EnterView(p, clock.view)

\* Which prepareQC is shown leaves no trace, and the highest unlocks the most.
\* @type: BLOCK => Int;
BestQcView(b) ==
    LET views == {0} \cup {v \in 1..(clock.view - 1) : Vote("prepare", v, b) \in certified} IN
    CHOOSE v \in views : \A other \in views : other <= v

PrepareNow ==
    LET idle == {p \in Voting : bft[p].voted = "none"}
        begun == {vote.block : vote \in UNION {votes[p] : p \in Honest} \ certified}
        fresh == {b \in UNION {Offers(tip) : tip \in {Tip(p) : p \in idle}} :
                    PayloadOf(b) = 1 \/ Qcs("prepare") # {}}
    IN  \E b \in IF begun # {} THEN begun ELSE fresh :
            \E qcView \in {BestQcView(b)} : \E p \in idle : Prepare(p, b, qcView)

VoteNow ==
    CASE clock.phase = "prepare"   -> PrepareNow
      [] clock.phase = "preCommit" -> \E qc \in Qcs("prepare"), p \in Voting : PreCommit(p, qc)
      [] clock.phase = "commit"    -> \E qc \in Qcs("preCommit"), p \in Voting : Commit(p, qc)

\* @type: $level => Bool;
TickTo(level) == clock' = level /\ Forget(level)

NextPhase ==
    /\ clock.phase # "commit" /\ QcsNow(clock.phase) # {}
    /\ TickTo([clock EXCEPT !.phase = IF @ = "prepare" THEN "preCommit" ELSE "commit"])

NextView == clock.view < LastView /\ TickTo(At(clock.height, clock.view + 1, "prepare"))

NextHeight == TickTo(At(clock.height + 1, 1, "prepare"))

\* What later steps can read of a node's voting state: nothing once the clock has
\* left its height, and of its votes only whether one is of this phase.
\* @type: NODE => <<Int, Bool, Int, BLOCK>>;
Readable(p) ==
    IF bft[p].height # clock.height THEN <<0, FALSE, 0, Genesis>>
    ELSE <<bft[p].view, bft[p].voted = clock.phase, bft[p].lock, locked[p]>>

\* Of a commitQC, later steps read only the block.
LiveQcs ==
    {IF qc.phase = "commit" THEN [qc EXCEPT !.view = 0] ELSE qc :
        qc \in {qc \in certified : ~IsSpent(qc, clock)}}

\* TLC's VIEW: states that agree on this have the same futures, but for highQc.
Essence ==
    [clock |-> clock, tips |-> [p \in Honest |-> Tip(p)], left |-> left,
     votes |-> votes, qcs |-> LiveQcs, nodes |-> [p \in Honest |-> Readable(p)]]
================================================================================
