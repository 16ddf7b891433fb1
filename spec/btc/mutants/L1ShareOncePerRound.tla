-------------------------- MODULE L1ShareOncePerRound --------------------------
(* L1. Algorithm 2, line 7, as printed: a party that has sent any share for   *)
(* the round sends none at finalization, even if that was for another value.  *)
EXTENDS CheckBtc

\* @type: (PARTY, Int, VALUE) => Set($share);
PrintedReleasedAtFinalize(p, r, v) ==
    {PEval(sharing, Input(r, v)) :
        sharing \in ShareAtFinalize(Path, prefinalized[p][r] # {})}
================================================================================
