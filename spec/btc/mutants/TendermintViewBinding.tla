------------------------- MODULE TendermintViewBinding -------------------------
(* The tempting way out of the trap: put the view in the input, so that the   *)
(* shares on a quorum of precommits give Eval(height, view, value). Parties   *)
(* may commit one value in different views, and then their outputs differ.    *)
EXTENDS CheckTendermint

VARIABLE
    \* The ballot on which a party committed, which is what it evaluates.
    \* @type: Set({ party: PARTY, input: $ballot });
    boundOutputs

\* @type: (PARTY, $ballot) => Bool;
CommitAndOutput(p, ballot) ==
    /\ Commit(p, ballot)
    /\ boundOutputs' = boundOutputs \cup {[party |-> p, input |-> ballot]}
    /\ UNCHANGED clock

BindingNext ==
    \/ DecidingNext /\ UNCHANGED boundOutputs
    \/ \E p \in Honest, ballot \in polkas : CommitAndOutput(p, ballot)

BindingSpec ==
    Init /\ boundOutputs = {} /\ [][BindingNext]_<<vars, boundOutputs>>

BoundOutputsAgree == \A a, b \in boundOutputs : a.input = b.input
================================================================================
