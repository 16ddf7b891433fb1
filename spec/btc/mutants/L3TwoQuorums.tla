----------------------------- MODULE L3TwoQuorums ------------------------------
(* L3. Definition 4's first two clauses and its threshold, without the        *)
(* assumption that only one value of a round reaches that threshold.          *)
EXTENDS CheckBtc

\* @type: Set(VALUE) => Bool;
AnyValues(values) == TRUE
================================================================================
