------------------------------- MODULE RondoOdds -------------------------------
(* Steps of RondoBft that make QCs and long chains likely in TLC's simulator, *)
(* which draws an action and then one of its successors.                      *)
EXTENDS RondoBft

\* @type: NODE => Bool;
IsIdle(p) == bft[p].voted = "none" /\ IsVoter(p)

\* @type: NODE => Set(NODE);
Peers(p) == {q \in Honest : bft[q].height = bft[p].height}

\* The blocks that others have prepared in p's view.
\* @type: NODE => Set(BLOCK);
Begun(p) ==
    {vote.block : vote \in {vote \in UNION {votes[q] : q \in Peers(p)} :
        vote.phase = "prepare" /\ vote.view = bft[p].view
            /\ HeightOf(vote.block) = bft[p].height}}

\* Any peer's view, or the next once every member here has voted in this one.
\* @type: NODE => Set(Int);
LikelyViews(p) ==
    {bft[q].view : q \in Peers(p)}
        \cup IF \E q \in Peers(p) : IsIdle(q) THEN {} ELSE {bft[p].view + 1} \cap View
================================================================================
