----------------------- MODULE L4DirectFinalizationOnly ------------------------
(* L4. A party finalizes only on t_fin PREFINs, and the corrupt parties are   *)
(* silent.                                                                    *)
EXTENDS CheckBtc

\* @type: (Int, VALUE) => Bool;
HasHonestQuorum(r, v) == IsQuorum(Prefinalizers(r, v))
================================================================================
