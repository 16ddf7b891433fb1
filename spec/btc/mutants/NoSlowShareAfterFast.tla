------------------------- MODULE NoSlowShareAfterFast --------------------------
(* A party that has sent a fast share for a value saves itself the slow one,  *)
(* which section 5.2 of the paper warns against.                              *)
EXTENDS CheckBtcRounds

\* @type: (Str, Bool) => Set(Str);
SlowShareUnlessFast(path, prefinalizedIt) ==
    IF prefinalizedIt THEN {} ELSE {"slow"}
================================================================================
