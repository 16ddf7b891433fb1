------------------------------- MODULE Committee -------------------------------
(* The parties of one epoch. The adversary is static and has no state: it has *)
(* signed everything and holds every share of the corrupt parties, and it     *)
(* shows each honest party whatever suits it.                                 *)
CONSTANTS
    \* @type: Set(PARTY);
    Party,
    \* @type: Set(PARTY);
    Corrupt,
    \* Whether a set of parties holds t_fin of the stake. It is a parameter
    \* because real stakes overflow TLC's integers; see Stakes for small ones.
    \* @type: Set(PARTY) => Bool;
    IsQuorum(_)

ASSUME Corrupt \subseteq Party

Honest == Party \ Corrupt

\* Whether these honest signers make a certificate, counting the corrupt ones.
\* @type: Set(PARTY) => Bool;
IsQuorumWithCorrupt(signers) == IsQuorum(signers \cup Corrupt)
================================================================================
