------------------------------ MODULE CheckRondo -------------------------------
(* The safety of the whole beacon, under the reductions of CheckRondoBft and  *)
(* one more. Every mutant of secrecy runs under the same ones.                *)
(*                                                                            *)
(* Breeze runs to rest, in a fixed order, whenever everyone has delivered a   *)
(* height. None of its steps takes a step from Rondo-BFT or commits a height, *)
(* and each only adds to what the adversary knows and to the blocks that are  *)
(* valid. So if any order reveals a secret too soon, this one does.           *)
EXTENDS Rondo, CheckRondoBft

VARIABLE
    \* Whether Breeze has no step left.
    \* @type: Bool;
    isAtRest

allVars == <<vars, breezeVars, isAtRest>>

\* A step of Breeze. Each kind ignores the fields that it has no use for.
\* @typeAlias: move = { kind: Str, node: NODE, dealing: $dealing, height: Int };
MoveTypes == TRUE

\* @type: $move => Bool;
Take(move) ==
    CASE move.kind = "deal"    -> Deal(move.dealing)
      [] move.kind = "accept"  -> Accept(move.node, move.dealing)
      [] move.kind = "sum"     -> SendSum(move.node, move.height)
      [] move.kind = "open"    -> OpenLeaves(move.node, move.height)
      [] move.kind = "convict" -> Convict(move.node, move.dealing)
      [] move.kind = "output"  -> Output(move.node, move.height)

\* @type: Set($move);
Moves ==
    [kind : {"deal"}, node : {CHOOSE p \in Honest : TRUE}, dealing : Offered, height : {0}]
        \cup [kind : {"accept", "convict"}, node : Honest, dealing : Offered, height : {0}]
        \cup [kind : {"sum", "open", "output"}, node : Honest,
              dealing : {CHOOSE d \in Offered : TRUE}, height : AllHeights]

Settle ==
    /\ UNCHANGED vars
    /\ IF \E move \in Moves : ENABLED Take(move)
       THEN /\ \E first \in {CHOOSE move \in Moves : ENABLED Take(move)} : Take(first)
            /\ UNCHANGED isAtRest
       ELSE isAtRest' = TRUE /\ UNCHANGED breezeVars

\* A step of Rondo-BFT that prepares only blocks with valid dealings.
Agree ==
    /\ Next /\ UNCHANGED breezeVars
    /\ \A p \in Honest : \A vote \in votes'[p] \ votes[p] :
        vote.phase = "prepare" => HasValidDealings(p, vote.block)
    /\ isAtRest' = (Laggards = {} \/ Laggards' # {})

BeaconInit == Init /\ BreezeInit /\ isAtRest = FALSE

BeaconSpec == BeaconInit /\ [][IF isAtRest THEN Agree ELSE Settle]_allVars

BeaconEssence == [bft |-> Essence, breeze |-> breezeVars, isAtRest |-> isAtRest]
================================================================================
