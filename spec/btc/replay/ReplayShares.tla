----------------------------- MODULE ReplayShares ------------------------------
(* What both replays have in common: the variables that the harness reads,    *)
(* and the steps in which shares arrive and outputs leave.                    *)
(*                                                                            *)
(* Every step of a replay is a step of the specification, or stutters in its  *)
(* variables. TLC's simulator draws an action and then one of its successors, *)
(* so a bound variable called `odds` only makes an action more likely.        *)
EXTENDS BtcDelivery, Weights, Unequal

\* A step names its action and the arguments, with fillers for unused ones.
\* `case` tells apart the ways of taking an action that must all be replayed.
\* @typeAlias: step = { action: Str, case: Str, party: PARTY, sender: PARTY,
\*                      sharing: Str, round: Int, value: VALUE, block: VALUE,
\*                      tc: { round: Int, highQc: Int } };
ReplayTypes == TRUE

VARIABLES
    \* The constants, so that the harness needs no second copy of them.
    \* @type: { path: Str, corrupt: Set(PARTY), stake: PARTY -> Int,
    \*          weight: PARTY -> Int, slowThreshold: Int, fastThreshold: Int,
    \*          bottom: VALUE, cases: Set(<<Str, Str>>) };
    setup,
    \* The step just taken.
    \* @type: $step;
    step,
    \* The sharings on which each party can make its next output now. The code
    \* must have that output exactly when there is one.
    \* @type: PARTY -> Set(Str);
    ready,
    \* Whose false shares each party has had. The code gives a sender one try
    \* at an input, which to the specification is the sender withholding it.
    \* @type: PARTY -> Set({ sender: PARTY, share: $share });
    spoiled

\* @type: <<PARTY -> Set({ sender: PARTY, share: $share }),
\*          PARTY -> Set({ sender: PARTY, share: $share })>>;
shareVars == <<received, spoiled>>
replayVars == <<shareVars, setup, step, ready>>

Anyone == CHOOSE p \in Honest : TRUE

\* @type: (Str, Str, PARTY, Int, VALUE) => $step;
Step(action, case, p, r, v) ==
    [action |-> action, case |-> case, party |-> p, sender |-> p,
     sharing |-> "", round |-> r, value |-> v, block |-> v,
     tc |-> [round |-> 0, highQc |-> 0]]

Ready ==
    [p \in Honest |->
        {sharing \in Sharing : HasReconstructed(p, LastOutput(p) + 1, sharing)}]

\* @type: $step => Bool;
Log(taken) == step' = taken /\ ready' = Ready' /\ UNCHANGED setup

\* @type: Set(<<Str, Str>>) => Bool;
SharesInit(cases) ==
    /\ DeliveryInit
    /\ setup = [path |-> Path, corrupt |-> Corrupt, stake |-> Stake,
                weight |-> Weight, slowThreshold |-> SlowThreshold,
                fastThreshold |-> FastThreshold, bottom |-> Bottom,
                cases |-> cases \cup ({"Output"} \X Sharing)
                    \cup ({"Receive"} \X {"honest", "corrupt", "repeat"})
                    \cup {<<"ReceiveFalse", "needed">>}]
    /\ step = Step("Init", "", Anyone, 0, Bottom)
    /\ ready = [p \in Honest |-> {}]
    /\ spoiled = [p \in Honest |-> {}]

--------------------------------------------------------------------------------
\* @type: (Str, Str, PARTY, { sender: PARTY, share: $share }) => Bool;
LogArrival(action, case, p, m) ==
    Log([Step(action, case, p, m.share.input.round, m.share.input.value)
            EXCEPT !.sender = m.sender, !.sharing = m.share.sharing])

\* @type: (PARTY, { sender: PARTY, share: $share }) => Bool;
Arrive(p, m) ==
    /\ m \notin spoiled[p]
    /\ Receive(p, m.sender, m.share.sharing,
               m.share.input.round, m.share.input.value)
    /\ LogArrival("Receive",
                  IF m.sender \in Corrupt THEN "corrupt" ELSE "honest", p, m)

\* Whether this share could still bring one of p's outputs nearer.
\* @type: (PARTY, $share) => Bool;
IsNeeded(p, share) ==
    LET r == share.input.round IN
    /\ r <= LastFinalized(p) => finalized[p][r] = share.input.value
    /\ \A sharing \in Sharing :
        ~ReachesThreshold(sharing, Collected(p, sharing, share.input))

\* Any share that an honest party has sent: early, late, or of a losing value.
\* @type: Set(Str) => Bool;
PlayHonestShare(sharings) ==
    /\ UNCHANGED spoiled
    /\ \E p, q \in Honest : \E share \in sent[q] :
        /\ share.sharing \in sharings
        /\ Arrive(p, [sender |-> q, share |-> share])

\* @type: Set($share) => Bool;
PlayCorruptShare(shares) ==
    /\ UNCHANGED spoiled
    /\ \E share \in shares, p \in Honest, q \in Corrupt :
        Arrive(p, [sender |-> q, share |-> share])

\* The code must name the sender of a false share that it needed.
\* @type: Set($share) => Bool;
PlayFalseShare(shares) ==
    /\ UNCHANGED deliveryVars
    /\ \E share \in shares, p \in Honest, q \in Corrupt :
        LET m == [sender |-> q, share |-> share] IN
        /\ m \notin received[p] \cup spoiled[p]
        /\ spoiled' = [spoiled EXCEPT ![p] = @ \cup {m}]
        /\ LogArrival("ReceiveFalse",
                      IF IsNeeded(p, share) THEN "needed" ELSE "needless", p, m)

PlayRepeatedShare ==
    /\ UNCHANGED <<deliveryVars, spoiled>>
    /\ \E p \in Honest : \E m \in received[p] :
        /\ IsNeeded(p, m.share) = TRUE
        /\ LogArrival("Receive", "repeat", p, m)

PlayOutput ==
    /\ UNCHANGED spoiled
    /\ \E p \in Honest : \E sharing \in ready[p] :
        LET r == LastOutput(p) + 1 IN
        /\ OutputReceived(p, r, sharing)
        /\ Log(Step("Output", sharing, p, r, finalized[p][r]))
================================================================================
