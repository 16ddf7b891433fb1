------------------------------ MODULE ReplayRondo ------------------------------
(* Behaviours of Rondo-BFT to replay on the code, with no clock and no        *)
(* forgetting. Blocks must have valid dealings, and the harness certifies any *)
(* dealing. Reconstruction is left to ReplayBreeze.                           *)
EXTENDS Rondo, ShortBlocks, RondoOdds, RondoSteps

CONSTANT
    \* The rarer cases that this configuration must come to: "freed", "leaver".
    \* @type: Set(Str);
    Rare

VARIABLE
    \* What the chain implies for each node, for the harness to compare.
    \* @type: NODE -> { hasLeft: Bool, committees: Int -> Set(NODE) };
    membership

\* @type: ($dealing, Set(NODE)) => Bool;
IsAlwaysCertified(d, members) == TRUE

Membership ==
    [p \in Honest |-> [hasLeft |-> p \in left,
                       committees |-> [e \in KnownEpochs(p) |-> Members(p, e)]]]

\* @type: $rondoStep => Bool;
Log(taken) ==
    step' = taken /\ membership' = Membership' /\ UNCHANGED <<setup, breezeVars>>

\* @type: $rondoStep => Bool;
LogNoise(taken) == UNCHANGED bftVars /\ Log(taken)

\* @type: Set(<<Str, Str>>);
Cases ==
    LET \* @type: (Str, Set(Str)) => Set(<<Str, Str>>);
        Of(action, cases) == {action} \X cases
    IN  Of("EnterView", {""}) \cup Of("PreCommit", {""}) \cup Of("Commit", {""})
        \cup Of("Restart", {""}) \cup Of("RefuseView", {""}) \cup Of("RefuseRetire", {""})
        \cup Of("Prepare", {"unlocked", "locked on it"} \cup (Rare \cap {"freed"}))
        \cup Of("Deliver", {"member"})
        \cup Of("RefuseProposal", {"invalid", "by the rules"})
        \cup Of("RefuseQc", {"no quorum", "by the rules"})
        \cup IF "leaver" \in Rare THEN Of("Retire", {""}) \cup Of("Deliver", {"outsider"}) ELSE {}

ReplayInit == RondoInit /\ StepsInit(Cases) /\ membership = Membership

--------------------------------------------------------------------------------
\* @type: BLOCK => Set(Int);
QcViews(b) == {0} \cup {qc.view : qc \in {qc \in Qcs("prepare") : qc.block = b}}

\* @type: (NODE, Set(BLOCK)) => Bool;
PlayPrepare(p, blocks) ==
    /\ IsIdle(p)
    /\ \E b \in blocks : \E qcView \in QcViews(b) :
        LET case == IF bft[p].lock = 0 THEN "unlocked"
                    ELSE IF locked[p] = b THEN "locked on it" ELSE "freed"
        IN  /\ PrepareWithDealings(p, b, qcView)
            /\ Log(WithBlock(Step("Prepare", case, p, qcView), b))

\* The blocks of p's height that have a prepareQC.
\* @type: NODE => Set(BLOCK);
Prepared(p) == {qc.block : qc \in {qc \in Qcs("prepare") : HeightOf(qc.block) = bft[p].height}}

\* @type: (Str, Str, NODE, $vote) => $rondoStep;
QcStep(action, case, p, qc) ==
    [Step(action, case, p, qc.view) EXCEPT !.phase = qc.phase, !.block = qc.block]

\* @type: NODE => Bool;
PlayPreCommit(p) == \E qc \in certified : PreCommit(p, qc) /\ Log(QcStep("PreCommit", "", p, qc))

\* @type: NODE => Bool;
PlayCommit(p) == \E qc \in certified : Commit(p, qc) /\ Log(QcStep("Commit", "", p, qc))

\* @type: NODE => Bool;
PlayDeliver(p) ==
    \E qc \in certified :
        /\ Deliver(p, qc)
        /\ Log(QcStep("Deliver", IF IsVoter(p) THEN "member" ELSE "outsider", p, qc))

\* @type: (NODE, Set(Int)) => Bool;
PlayEnterView(p, views) ==
    \E view \in views : EnterView(p, view) /\ Log(Step("EnterView", "", p, view))

\* @type: NODE => Bool;
PlayRetire(p) ==
    \E lastOutput \in 0..LastDelivered(p) :
        Retire(p, lastOutput) /\ Log(Step("Retire", "", p, lastOutput))

--------------------------------------------------------------------------------
\* @type: (NODE, Set(BLOCK)) => Bool;
RefuseProposal(p, blocks) ==
    \E b \in blocks : \E qcView \in QcViews(b) :
        LET isValid == IsValidBlock(p, b) /\ HasValidDealings(p, b) IN
        /\ ~ENABLED PrepareWithDealings(p, b, qcView)
        /\ LogNoise(WithBlock(Step("RefuseProposal",
                                   IF isValid THEN "by the rules" ELSE "invalid", p, qcView), b))

\* Any vote of p's height, with all the signatures that there are for it.
\* @type: NODE => Bool;
RefuseQc(p) ==
    \E qc \in UNION {votes[q] : q \in Honest} :
        /\ HeightOf(qc.block) = bft[p].height
        /\ ~ENABLED (PreCommit(p, qc) \/ Commit(p, qc) \/ Deliver(p, qc))
        /\ LogNoise(QcStep("RefuseQc",
                           IF qc \in certified THEN "by the rules" ELSE "no quorum", p, qc))

\* @type: NODE => Bool;
OtherNoise(p) ==
    \/ \E view \in {1, bft[p].view, bft[p].view + 1} :
        ~ENABLED EnterView(p, view) /\ LogNoise(Step("RefuseView", "", p, view))
    \/ \E lastOutput \in 0..LastDelivered(p) :
        ~ENABLED Retire(p, lastOutput) /\ LogNoise(Step("RefuseRetire", "", p, lastOutput))
    \/ p \notin left /\ LogNoise(Step("Restart", "", p, 0))

\* Noise goes on only while there are heights left, so that behaviours end.
\* @type: NODE => Bool;
PlayNoise(p) == LastDelivered(p) < LastHeight /\ OtherNoise(p)

\* @type: NODE => Bool;
PlayBadProposal(p) == IsIdle(p) /\ RefuseProposal(p, Offers(Tip(p)))

\* A member that has just locked is often left alone with its lock, and the next
\* view often has another block.
\* @type: NODE => Bool;
PlayRival(p) ==
    /\ "freed" \in Rare /\ bft[p].lock = 0
    /\ \/ /\ \E q \in Peers(p) : bft[q].lock >= bft[p].view /\ bft[p].view < LastView
          /\ PlayEnterView(p, {bft[p].view + 1})
       \/ /\ \E q \in Peers(p) : bft[q].lock > 0
          /\ PlayPrepare(p, IF Begun(p) = {} THEN Offers(Tip(p)) \ Prepared(p) ELSE Begun(p))

\* @type: NODE => Bool;
PlayReconfiguration(p) ==
    Begun(p) = {} /\ PlayPrepare(p, {b \in Offers(Tip(p)) : RosterOf(b) # RosterOf(Tip(p))})

ReplayNext ==
    \E p \in Honest :
        \/ PlayPrepare(p, Offers(Tip(p))) \/ PlayEnterView(p, LikelyViews(p))
        \/ PlayBadProposal(p) \/ RefuseProposal(p, Prepared(p)) \/ RefuseQc(p) \/ PlayNoise(p)
        \/ \E odds \in 1..3 :
            PlayPrepare(p, Prepared(p)) \/ PlayReconfiguration(p) \/ PlayRetire(p)
        \/ \E odds \in 1..8 :
            \/ PlayPrepare(p, Begun(p)) \/ PlayPreCommit(p) \/ PlayCommit(p) \/ PlayDeliver(p)
            \/ PlayEnterView(p, {bft[q].view : q \in Peers(p)})
        \/ \E odds \in 1..30 : PlayRival(p)
================================================================================
