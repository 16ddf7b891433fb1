-------------------------------- MODULE Rounds ---------------------------------
(* Rounds count from 1; 0 stands for "none yet".                              *)
EXTENDS Integers

\* @type: (Int, Int) => Bool;
IsNextRound(round, next) == next = round + 1

\* @type: (Int, Int) => Int;
Max(a, b) == IF a > b THEN a ELSE b
================================================================================
