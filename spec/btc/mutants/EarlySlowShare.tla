---------------------------- MODULE EarlySlowShare -----------------------------
(* The slow share is released at prefinalization too.                         *)
EXTENDS CheckBtc

\* @type: Str => Set(Str);
BothSharesAtPrefinalize(path) == {"slow", "fast"}
================================================================================
