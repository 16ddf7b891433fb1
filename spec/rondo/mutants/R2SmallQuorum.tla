----------------------------- MODULE R2SmallQuorum -----------------------------
(* R2. A QC is 2t + 1 votes, whatever the size of the committee.              *)
EXTENDS CheckRondoBft

\* @type: (Set(NODE), Set(NODE)) => Bool;
PrintedIsQuorum(signers, members) ==
    Cardinality(signers \cap members) >= 2 * FaultBound(Cardinality(members)) + 1
================================================================================
