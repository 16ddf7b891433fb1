----------------------------- MODULE ReplayJolteon -----------------------------
(* Behaviours of Jolteon to replay on the code, with no clock and no          *)
(* forgetting, and with each share's arrival as in BtcDelivery. A step names  *)
(* the certificates that justify it; the harness must find their signatures   *)
(* among those that the code has sent.                                        *)
EXTENDS ReplayShares, Chains

ReplayInit ==
    /\ SharesInit(({"Vote", "Timeout"} \X {"after a QC", "after a TC"})
            \cup ({"OrderVote", "LearnQc"} \X {"newest", "older"})
            \cup ({"Commit"} \X {"ordered", "two-chain", "ancestor", "bottom"}))
    /\ JolteonInit

\* The TCs that a message of round r can carry: each comes with a QC at least as
\* high as any that it reports.
\* @type: (Int, VALUE) => Set($tc);
TcsFor(r, qc) ==
    {NoTc} \cup {tc \in tcs : tc.round = r - 1 /\ tc.highQc <= RoundOf(qc)}

\* The rounds that some certificate leads to.
OpenRounds ==
    Round \cap ({RoundOf(b) + 1 : b \in certified} \cup {tc.round + 1 : tc \in tcs})

\* `block` is the block whose QC the step uses.
\* @type: (Str, PARTY, Int, VALUE, VALUE, $tc) => Bool;
LogJustified(action, p, r, v, qc, tc) ==
    LET case == IF RoundOf(qc) = r - 1 THEN "after a QC" ELSE "after a TC"
    IN  Log([Step(action, case, p, r, v) EXCEPT !.block = qc, !.tc = tc])

\* @type: (Str, PARTY, VALUE) => Bool;
LogCertified(action, p, b) ==
    LET case == IF RoundOf(b) < voting[p].highQc THEN "older" ELSE "newest"
    IN  Log(Step(action, case, p, RoundOf(b), b))

\* @type: (PARTY, VALUE) => Bool;
LoggedVote(p, b) ==
    \E tc \in TcsFor(RoundOf(b), ParentOf(b)) :
        /\ Vote(p, b, tc)
        /\ LogJustified("Vote", p, RoundOf(b), b, ParentOf(b), tc)

\* @type: (PARTY, Int) => Bool;
LoggedTimeout(p, r) ==
    \E qc \in certified : \E tc \in TcsFor(r, qc) :
        Timeout(p, r, qc, tc) /\ LogJustified("Timeout", p, r, Bottom, qc, tc)

PlayVote ==
    /\ UNCHANGED shareVars
    /\ \E p \in Honest, r \in OpenRounds, payload \in Payload :
        \E parent \in {b \in certified : RoundOf(b) < r} :
            LoggedVote(p, Child(parent, r, payload))

\* This adds no behaviour. It makes QCs, and so long chains, likely.
PlayJoiningVote ==
    /\ UNCHANGED shareVars
    /\ \E p, q \in Honest : \E b \in votes[q] \ certified : LoggedVote(p, b)

PlayTimeout ==
    /\ UNCHANGED shareVars
    /\ \E p \in Honest, r \in OpenRounds : LoggedTimeout(p, r)

PlayOrderVote ==
    /\ UNCHANGED shareVars
    /\ \E p \in Honest, b \in certified :
        OrderVote(p, b) /\ LogCertified("OrderVote", p, b)

PlayLearnQc ==
    /\ UNCHANGED shareVars
    /\ \E p \in Honest, b \in certified \ {Genesis} :
        /\ RoundOf(b) + 1 >= voting[p].highQc
        /\ LearnQc(p, b) /\ LogCertified("LearnQc", p, b)

\* `value` is the decided block, and `block` the one that the proof's signatures
\* are on: the same for order votes, and its child for a 2-chain.
PlayCommit ==
    /\ UNCHANGED shareVars
    /\ \E p \in Honest, b \in certified : \E shown \in certified :
        LET r == LastFinalized(p) + 1
            case == CASE ValueAt(b, r) = Bottom -> "bottom"
                      [] ValueAt(b, r) = b ->
                            IF shown = b THEN "ordered" ELSE "two-chain"
                      [] OTHER -> "ancestor"
        IN  /\ IF shown = b THEN IsQuorumWithCorrupt(OrderVoters(b))
                            ELSE IsTwoChainChild(b, shown)
            /\ Commit(p, r, b)
            /\ Log([Step("Commit", case, p, r, b) EXCEPT !.block = shown])

\* The corrupt parties' shares, for certified blocks that lose too. A fast share
\* travels only on an order vote, so there is none for bottom.
Forgeable ==
    {PEval(sharing, Input(RoundOf(b), b)) :
        sharing \in Sharing, b \in certified \ {Genesis}}
    \cup {PEval(sharing, Input(tc.round, Bottom)) :
            sharing \in Sharing \ {"fast"}, tc \in tcs}

ReplayNext ==
    \/ PlayLearnQc
    \/ UNCHANGED consensusVars /\ PlayRepeatedShare
    \/ UNCHANGED consensusVars /\ PlayFalseShare(Forgeable)
    \/ \E odds \in 1..3 :
        \/ PlayTimeout \/ PlayVote \/ PlayCommit
        \/ UNCHANGED consensusVars /\ PlayCorruptShare(Forgeable)
    \/ \E odds \in 1..6 :
        \/ PlayJoiningVote \/ PlayOrderVote
        \/ UNCHANGED consensusVars /\ PlayOutput
        \/ UNCHANGED consensusVars /\ PlayHonestShare(Sharing)
        \/ UNCHANGED consensusVars /\ PlayHonestShare({"fast"})

ReplaySpec == ReplayInit /\ [][ReplayNext]_<<jolteonVars, replayVars>>
================================================================================
