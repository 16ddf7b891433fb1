---------------------------- MODULE SilentFinisher -----------------------------
(* A node that has finished does not publish its polynomial.                  *)
EXTENDS CheckThinBreeze

\* @type: Int => Bool;
NeverFromPeer(h) == FALSE
================================================================================
