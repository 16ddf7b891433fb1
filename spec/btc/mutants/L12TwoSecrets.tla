----------------------------- MODULE L12TwoSecrets -----------------------------
(* L12. Nobody checks the dealer, who shares a different secret for the fast  *)
(* path.                                                                      *)
EXTENDS CheckBtc

\* @type: Str => Str;
UncheckedSecretOf(sharing) == IF sharing = "fast" THEN "another" ELSE "s"
================================================================================
