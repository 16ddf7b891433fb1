------------------------------- MODULE ReplayBtc -------------------------------
(* Behaviours of BtcDelivery to replay on the code. Each step is one input to *)
(* one party's machine, or a decision, which no machine sees.                 *)
EXTENDS BtcDelivery, CheckBtc, ReplaySetup

VARIABLES
    \* The action just taken. A field that it does not use holds a filler.
    \* @type: { action: Str, party: PARTY, sender: PARTY, sharing: Str,
    \*          round: Int, value: VALUE };
    step,
    \* The parties that can output now. The code must refuse the others.
    \* @type: Set(PARTY);
    ready

replayVars == <<deliveryVars, setup, step, ready>>

Anyone == CHOOSE p \in Honest : TRUE

Ready ==
    {p \in Honest :
        \E sharing \in Sharing : HasReconstructed(p, LastOutput(p) + 1, sharing)}

\* @type: (Str, PARTY, PARTY, Str, Int, VALUE) => Bool;
Log(action, p, sender, sharing, r, v) ==
    /\ step' = [action |-> action, party |-> p, sender |-> sender,
                sharing |-> sharing, round |-> r, value |-> v]
    /\ ready' = Ready'
    /\ UNCHANGED setup

ReplayInit ==
    /\ DeliveryInit /\ SetupInit
    /\ step = [action |-> "Init", party |-> Anyone, sender |-> Anyone,
               sharing |-> "", round |-> 0, value |-> Bottom]
    /\ ready = {}

\* TLC's simulator draws an action, and then one of its successors. Each kind of
\* step below is one action, however many arguments it can take.

PlayPrefinalize ==
    /\ UNCHANGED received
    /\ \E p \in Honest, r \in Round, v \in Value :
        PrefinalizeOnly(p, r, v) /\ Log("Prefinalize", p, p, "", r, v)

\* @type: (Int, VALUE) => Bool;
LoggedDecide(r, v) ==
    /\ DecideRound(r, v)
    /\ UNCHANGED received
    /\ Log("Decide", Anyone, Anyone, "", r, v)

\* The round that the slowest party has yet to output.
OpenRounds == {LastOutput(p) + 1 : p \in Honest} \cap Round

PlayDecide == \E r \in OpenRounds, v \in Value : LoggedDecide(r, v)

PlayFinalize ==
    /\ UNCHANGED received
    /\ \E p \in Honest, r \in Round : \E v \in decided[r] :
        Finalize(p, r, v) /\ Log("Finalize", p, p, "", r, v)

\* @type: (PARTY, Set(PARTY), Int, VALUE) => Bool;
ReceiveFrom(p, senders, r, v) ==
    \E sender \in senders, sharing \in Sharing :
        /\ Receive(p, sender, sharing, r, v)
        /\ Log("Receive", p, sender, sharing, r, v)

\* Any share at all: early, late, or of a value that loses.
PlayReceive ==
    /\ UNCHANGED setup
    /\ \E p \in Honest, r \in Round, v \in Value : ReceiveFrom(p, Party, r, v)

\* A share that brings an output nearer.
PlayUsefulReceive ==
    /\ UNCHANGED setup
    /\ \E p \in Honest : \E r \in {r \in Round : r > LastOutput(p)} :
        \E v \in decided[r] : ReceiveFrom(p, Party, r, v)

PlayOutput ==
    /\ UNCHANGED setup
    /\ \E p \in Honest, r \in Round, sharing \in Sharing :
        /\ OutputReceived(p, r, sharing)
        /\ Log("Output", p, p, sharing, r, finalized[p][r])

ReplayNext ==
    \/ PlayPrefinalize \/ PlayDecide \/ PlayFinalize \/ PlayOutput
    \/ PlayReceive \/ PlayUsefulReceive

ReplaySpec == ReplayInit /\ [][ReplayNext]_replayVars
================================================================================
