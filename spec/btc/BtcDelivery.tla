------------------------------ MODULE BtcDelivery ------------------------------
(* Btc with each share's arrival as a step of its own, which is how the code  *)
(* sees it. It refines Btc: a Receive changes none of Btc's variables, and a  *)
(* party outputs only on shares that have reached it.                         *)
EXTENDS Btc

VARIABLE
    \* The valid shares that each honest party has from the others.
    \* @type: PARTY -> Set({ sender: PARTY, share: $share });
    received

deliveryVars ==
    <<broadcast, prefinalized, decided, finalized, sent, outputs, received>>

\* The paper's S_{r,m}. A party's own share counts at once (L2).
\* @type: (PARTY, Str, $input) => Set(PARTY);
Collected(p, sharing, input) ==
    LET share == PEval(sharing, input) IN
    {q \in Party : IF q = p THEN share \in sent[p]
                   ELSE [sender |-> q, share |-> share] \in received[p]}

\* @type: (PARTY, Int, Str) => Bool;
HasReconstructed(p, r, sharing) ==
    /\ r <= LastFinalized(p)
    /\ ReachesThreshold(sharing,
                        Collected(p, sharing, Input(r, finalized[p][r])))

DeliveryInit == BtcInit /\ received = [p \in Honest |-> {}]

\* A corrupt sender has a valid share of every input, for whomever it likes.
\* @type: (PARTY, PARTY, Str, Int, VALUE) => Bool;
Receive(p, sender, sharing, r, v) ==
    LET share == PEval(sharing, Input(r, v)) IN
    /\ sender # p
    /\ sender \in Honest => share \in sent[sender]
    /\ sender \notin Collected(p, sharing, Input(r, v))
    /\ received' =
        [received EXCEPT ![p] = @ \cup {[sender |-> sender, share |-> share]}]
    /\ UNCHANGED btcVars

\* @type: (PARTY, Int, Str) => Bool;
OutputReceived(p, r, sharing) ==
    /\ HasReconstructed(p, r, sharing)
    /\ Output(p, r, sharing, Corrupt)
    /\ UNCHANGED received

DeliveryNext ==
    \/ /\ \/ \E r \in Round, m \in Message : Broadcast(r, m)
          \/ Decide
          \/ \E p \in Honest, r \in Round, v \in Value :
                Prefinalize(p, r, v) \/ Finalize(p, r, v)
       /\ UNCHANGED received
    \/ \E p \in Honest, r \in Round, sharing \in Sharing :
        \/ \E sender \in Party, v \in Value : Receive(p, sender, sharing, r, v)
        \/ OutputReceived(p, r, sharing)

DeliverySpec == DeliveryInit /\ [][DeliveryNext]_deliveryVars
================================================================================
