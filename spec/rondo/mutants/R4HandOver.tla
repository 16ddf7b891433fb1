------------------------------ MODULE R4HandOver -------------------------------
(* R4. A dealer with a certificate hands the leader the shares of those who   *)
(* did not sign it (Section V-B), and the leader is corrupt.                  *)
EXTENDS CheckRondo

\* @type: ($dealing, Set(NODE)) => Set(NODE);
CorruptAndNonSigners(d, members) ==
    IF IsCertified(d, members) THEN Corrupt \cup (members \ Holders(d)) ELSE Corrupt
================================================================================
