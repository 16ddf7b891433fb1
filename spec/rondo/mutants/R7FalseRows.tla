------------------------------ MODULE R7FalseRows ------------------------------
(* R7. If the batching challenge does not hash the shares, a corrupt dealer   *)
(* can have false rows signed. Its certificate then promises no holders.      *)
EXTENDS CheckThinBreeze

\* @type: ($dealing, Set(NODE)) => Bool;
IsCertifiedByFalseRows(d, members) ==
    d.dealer \in Corrupt \/ IsQuorum(Holders(d) \cup Corrupt, members)

\* @type: (Int, Int) => Bool;
OnlyOne(dealer, p) == dealer # 4 \/ p = 1
================================================================================
