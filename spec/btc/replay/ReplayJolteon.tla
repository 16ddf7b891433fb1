----------------------------- MODULE ReplayJolteon -----------------------------
(* Behaviours of Jolteon to replay on the code: no clock and no forgetting.   *)
(* Each step names the certificates that justify it, and the history holds    *)
(* their signers. Outputs are left to ReplayBtc.                              *)
EXTENDS Chains, ReplaySetup, Unequal

VARIABLE
    \* The action just taken. `qc` is the block whose QC it uses. A field that
    \* it does not use holds Genesis or NoTc.
    \* @type: { action: Str, party: PARTY, round: Int, block: VALUE, qc: VALUE,
    \*          tc: $tc };
    step

replayVars == <<jolteonVars, setup, step>>

\* @type: (Str, PARTY, Int, VALUE, VALUE, $tc) => Bool;
Log(action, p, r, b, qc, tc) ==
    step' = [action |-> action, party |-> p, round |-> r, block |-> b,
             qc |-> qc, tc |-> tc]

ReplayInit ==
    /\ JolteonInit /\ SetupInit
    /\ step = [action |-> "Init", party |-> CHOOSE p \in Honest : TRUE,
               round |-> 0, block |-> Genesis, qc |-> Genesis, tc |-> NoTc]

\* The TCs that a message of round r can carry: each comes with a QC at least as
\* high as any that it reports.
\* @type: (Int, VALUE) => Set($tc);
TcsFor(r, qc) ==
    {NoTc} \cup {tc \in tcs : tc.round = r - 1 /\ tc.highQc <= RoundOf(qc)}

\* The rounds that some certificate leads to.
OpenRounds ==
    Round \cap ({RoundOf(b) + 1 : b \in certified} \cup {tc.round + 1 : tc \in tcs})

\* @type: (PARTY, VALUE) => Bool;
LoggedVote(p, b) ==
    \E tc \in TcsFor(RoundOf(b), ParentOf(b)) :
        Vote(p, b, tc) /\ Log("Vote", p, RoundOf(b), b, ParentOf(b), tc)

\* @type: (PARTY, Int) => Bool;
LoggedTimeout(p, r) ==
    \E qc \in certified : \E tc \in TcsFor(r, qc) :
        Timeout(p, r, qc, tc) /\ Log("Timeout", p, r, Genesis, qc, tc)

\* TLC's simulator draws an action, and then one of its successors. Each kind of
\* step below is one action. The "joining" kinds add no behaviour; they make
\* certificates, and so long chains, likely.

PlayVote ==
    /\ UNCHANGED setup
    /\ \E p \in Honest, r \in OpenRounds, payload \in Payload :
        \E parent \in {b \in certified : RoundOf(b) < r} :
            LoggedVote(p, Child(parent, r, payload))

PlayJoiningVote ==
    /\ UNCHANGED setup
    /\ \E p, q \in Honest : \E b \in votes[q] \ certified : LoggedVote(p, b)

PlayTimeout ==
    /\ UNCHANGED setup
    /\ \E p \in Honest, r \in OpenRounds : LoggedTimeout(p, r)

PlayOrderVote ==
    /\ UNCHANGED setup
    /\ \E p \in Honest, b \in certified :
        OrderVote(p, b) /\ Log("OrderVote", p, RoundOf(b), b, b, NoTc)

PlayLearnQc ==
    /\ UNCHANGED setup
    /\ \E p \in Honest, b \in certified :
        /\ RoundOf(b) > voting[p].highQc
        /\ LearnQc(p, b) /\ Log("LearnQc", p, RoundOf(b), b, b, NoTc)

PlayCommit ==
    /\ UNCHANGED setup
    /\ \E p \in Honest, b \in certified :
        LET r == LastFinalized(p) + 1 IN
        Commit(p, r, b) /\ Log("Commit", p, r, b, b, NoTc)

ReplayNext ==
    \/ PlayVote \/ PlayTimeout \/ PlayOrderVote \/ PlayLearnQc \/ PlayCommit
    \/ \E weight \in 1..3 : PlayJoiningVote

ReplaySpec == ReplayInit /\ [][ReplayNext]_replayVars
================================================================================
