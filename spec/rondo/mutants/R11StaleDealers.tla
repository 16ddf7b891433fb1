---------------------------- MODULE R11StaleDealers ----------------------------
(* R11. A certificate signs only the commitment, and Figure 2, line 14 only   *)
(* counts certificates. Each of these two operators makes a mutant of its     *)
(* own.                                                                       *)
EXTENDS Breeze

\* @type: ($dealing, Int) => Bool;
IsOfAnyEpoch(d, e) == TRUE

\* @type: (Int -> NODE, Set(NODE)) => Bool;
HasEnoughCertificates(dealers, members) ==
    Cardinality(DOMAIN dealers) > FaultBound(Cardinality(members))
================================================================================
