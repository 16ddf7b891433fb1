--------------------------- MODULE PreviousCommittee ---------------------------
(* The last epoch's members go on voting, which alone does no harm; and a     *)
(* quorum of them passes for a QC, which does.                                *)
EXTENDS CheckRondoBft

\* @type: NODE => Set(Int);
RecentEpochs(p) == {EpochAt(p), Max(EpochAt(p) - 1, 0)}

\* @type: NODE => Bool;
IsRecentMember(p) == \E e \in RecentEpochs(p) : p \in Members(p, e)

\* @type: (NODE, Set(NODE)) => Bool;
MakeRecentQc(p, signers) == \E e \in RecentEpochs(p) : IsQuorum(signers, Members(p, e))
================================================================================
