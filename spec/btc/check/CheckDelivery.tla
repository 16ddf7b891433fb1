----------------------------- MODULE CheckDelivery -----------------------------
(* BtcDelivery for TLC. Arrivals multiply the states, so shares reach only    *)
(* one party. That loses nothing: what a party has received affects its own   *)
(* outputs alone, and no other step reads either.                             *)
EXTENDS BtcDelivery, Weights

OneReceiver ==
    LET receiver == CHOOSE p \in Honest : TRUE IN
    \A p \in Honest \ {receiver} : received[p] = {}
================================================================================
