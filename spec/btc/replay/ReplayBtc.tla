------------------------------- MODULE ReplayBtc -------------------------------
(* Behaviours of BtcDelivery to replay on the code. Each step is one input to *)
(* one party's machine, or a decision, which no machine sees.                 *)
EXTENDS ReplayShares, CheckBtc

ReplayInit ==
    SharesInit({<<"Decide", "without a quorum">>}
        \cup ({"Prefinalize", "Finalize"} \X {"message", "bottom"}))

\* Rounds are decided at most one ahead of the fastest party, and prefinalized
\* at most two. Otherwise all would be over before the first share arrived.
OpenRounds == {r \in Round : \E p \in Honest : r <= LastFinalized(p) + 1}

\* @type: VALUE => Str;
KindOf(v) == IF v = Bottom THEN "bottom" ELSE "message"

PlayPrefinalize ==
    /\ UNCHANGED shareVars
    /\ \E p \in Honest, r \in Round, v \in Value :
        /\ r - 1 \in OpenRounds \cup {0}
        /\ PrefinalizeOnly(p, r, v)
        /\ Log(Step("Prefinalize", KindOf(v), p, r, v))

PlayDecide ==
    /\ UNCHANGED shareVars
    /\ \E r \in OpenRounds, v \in Value :
        /\ DecideRound(r, v)
        /\ Log(Step("Decide", "without a quorum", Anyone, r, v))

PlayFinalize ==
    /\ UNCHANGED shareVars
    /\ \E p \in Honest, r \in Round : \E v \in decided[r] :
        Finalize(p, r, v) /\ Log(Step("Finalize", KindOf(v), p, r, v))

\* The corrupt parties' shares, for values that lose too.
Forgeable ==
    {PEval(sharing, Input(r, v)) :
        sharing \in Sharing, r \in OpenRounds, v \in Value}

Decided ==
    {share \in Forgeable : share.input.value \in decided[share.input.round]}

ReplayNext ==
    \/ PlayDecide \/ PlayRepeatedShare
    \/ PlayCorruptShare(Forgeable) \/ PlayFalseShare(Forgeable)
    \/ \E odds \in 1..2 : PlayFinalize \/ PlayOutput \/ PlayCorruptShare(Decided)
    \/ \E odds \in 1..5 : PlayPrefinalize \/ PlayHonestShare(Sharing)

ReplaySpec == ReplayInit /\ [][ReplayNext]_<<btcVars, replayVars>>
================================================================================
