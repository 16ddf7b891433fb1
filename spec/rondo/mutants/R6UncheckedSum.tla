---------------------------- MODULE R6UncheckedSum -----------------------------
(* R6. Summed shares have no proof, and nothing checks what they interpolate  *)
(* to.                                                                        *)
EXTENDS CheckRondo

\* @type: $polynomial => Bool;
MatchesAnything(polynomial) == TRUE
================================================================================
