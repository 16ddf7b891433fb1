--------------------------- MODULE R3JoinerHasNoLock ---------------------------
(* R3. By Figure 14, line 9, the first block of a view must extend the locked *)
(* block. Each epoch starts a view, and a joiner has never locked.            *)
EXTENDS CheckRondoProgress

\* @type: (NODE, BLOCK) => Bool;
ExtendsLockedBlock(p, b) ==
    /\ IsChild(b, Tip(p)) /\ HasValidRequests(b, Tip(p))
    /\ p \in Members(p, EpochOf(LastDelivered(p), Batch))
================================================================================
