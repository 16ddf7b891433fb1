--------------------------- MODULE R3UncheckedParent ---------------------------
(* R3. Nothing ties a block's height to its parent's.                         *)
EXTENDS CheckRondoBft

\* @type: (BLOCK, BLOCK) => Bool;
HasNextHeight(b, tip) == HeightOf(b) = HeightOf(tip) + 1
================================================================================
