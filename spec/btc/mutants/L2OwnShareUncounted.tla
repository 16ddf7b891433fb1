-------------------------- MODULE L2OwnShareUncounted --------------------------
(* L2. Shares go "to each other party", and only received shares count.       *)
EXTENDS CheckBtc

\* @type: (PARTY, Str, $input) => Set(PARTY);
PrintedSources(p, sharing, input) == Senders(sharing, input) \ {p}
================================================================================
