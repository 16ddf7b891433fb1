----------------------------- MODULE ReplayBreeze ------------------------------
(* Behaviours of Breeze in one epoch, to replay on the code. The code sends a *)
(* sum as soon as it may, and answers a request that came early as soon as it *)
(* may; so those steps come first here. It opens leaves and rows only on      *)
(* request, which the harness makes at the step that stands for it.           *)
EXTENDS CheckBreeze, RondoSteps

ASSUME LastHeight <= Batch /\ Corrupt # {}

VARIABLES
    \* The heights whose leaves a node was asked for before it had delivered them.
    \* @type: NODE -> Set(Int);
    asked,
    \* What each node has released, or does in the steps that come first.
    \* @type: NODE -> { sums: Set(Int), leaves: Set(Int), rows: Set($dealing) };
    released

\* @type: NODE => Set(Int);
Unfinished(p) == {h \in Height : LastOutput(p) < h /\ h <= LastDelivered(p)}

\* @type: NODE => Set(Int);
DueSums(p) == {h \in Unfinished(p) \ summed[p] : Chosen(p, h) \subseteq rows[p]}

\* @type: NODE => Set(Int);
DueLeaves(p) == (Unfinished(p) \cap asked[p]) \ opened[p]

Released ==
    [p \in Honest |-> [sums |-> summed[p] \cup DueSums(p),
                       leaves |-> opened[p] \cup DueLeaves(p),
                       rows |-> convicted[p] \cap rows[p]]]

\* @type: $rondoStep => Bool;
Record(taken) == step' = taken /\ released' = Released' /\ UNCHANGED setup

\* @type: $rondoStep => Bool;
Log(taken) == UNCHANGED asked /\ Record(taken)

\* @type: (Str, NODE, $dealing) => $rondoStep;
DealingStep(action, p, d) ==
    [Step(action, IF d.dealer \in Corrupt THEN "corrupt" ELSE "honest", p, 0)
        EXCEPT !.dealings = <<d>>]

\* @type: Set(<<Str, Str>>);
Cases ==
    {<<"Deal", "honest">>, <<"Deliver", "">>, <<"SendSum", "">>, <<"OpenLeaves", "">>,
     <<"Convict", "corrupt">>, <<"RefuseLeaves", "">>, <<"RefuseProof", "honest">>}
        \cup ({"Accept"} \X {"honest", "corrupt"})
        \cup ({"Output"} \X {"sums", "leaves", "rows", "peer"})

ReplayInit ==
    /\ Init /\ StepsInit(Cases)
    /\ asked = [p \in Honest |-> {}] /\ released = Released

IsAtRest == \A p \in Honest : DueSums(p) = {} /\ DueLeaves(p) = {}

--------------------------------------------------------------------------------
PlayDue ==
    /\ UNCHANGED chainVars
    /\ \E p \in Honest :
        \/ \E h \in DueSums(p) : SendSum(p, h) /\ Log(Step("SendSum", "", p, h))
        \/ \E h \in DueLeaves(p) : OpenLeaves(p, h) /\ Log(Step("OpenLeaves", "", p, h))

\* Once dealers are chosen, the code takes no interest in the others.
\* @type: NODE => Bool;
PlaySharing(p) ==
    /\ IsAtRest /\ UNCHANGED chainVars
    /\ \E d \in Offered :
        \/ d.dealer = p /\ LastDelivered(p) = 0 /\ Deal(d) /\ Log(DealingStep("Deal", p, d))
        \/ /\ LastDelivered(p) > 0 => d \in Chosen(p, 1) \ convicted[p]
           /\ Accept(p, d) /\ Log(DealingStep("Accept", p, d))

\* @type: NODE => Bool;
PlayDeliver(p) ==
    /\ IsAtRest /\ (Decide(p) \/ CatchUp(p))
    /\ Log(WithBlock(Step("Deliver", "", p, LastDelivered(p) + 1), Tip(p)'))

\* @type: NODE => Bool;
PlayOpenLeaves(p) ==
    /\ IsAtRest /\ UNCHANGED chainVars
    /\ \E h \in OpenHeights(p) :
        IsOverdue(p, h) /\ OpenLeaves(p, h) /\ Log(Step("OpenLeaves", "", p, h))

\* @type: NODE => Bool;
PlayConvict(p) ==
    /\ IsAtRest /\ UNCHANGED chainVars
    /\ \E d \in Offered : Convict(p, d) /\ Log(DealingStep("Convict", p, d))

\* The corrupt members' leaves of a corrupt dealing are false. They are shown
\* exactly to those who have a fault proof, so that the code finds one too.
\* @type: (NODE, Int, $dealing) => Bool;
IsRecovered(p, h, d) ==
    IF d \in convicted[p]
    THEN /\ FromRows(p, h, d, {})
         /\ Interpolates(p, h, {q \in Holders(d) : h \in opened[q]} \cup Corrupt)
    ELSE FromLeaves(p, h, d, IF d.dealer \in Corrupt THEN {} ELSE Corrupt)

\* @type: (NODE, Int) => Set(Str);
Ways(p, h) ==
    IF FromPeer(h) THEN {"peer"}
    ELSE (IF FromSums(p, h, {}) THEN {"sums"} ELSE {})
        \cup IF \A d \in Chosen(p, h) : IsRecovered(p, h, d)
             THEN {IF convicted[p] = {} THEN "leaves" ELSE "rows"} ELSE {}

\* @type: (NODE, Set(Str)) => Bool;
PlayOutput(p, ways) ==
    LET h == LastOutput(p) + 1 IN
    /\ IsAtRest /\ UNCHANGED chainVars /\ Output(p, h)
    /\ \E way \in Ways(p, h) \cap ways : Log(Step("Output", way, p, h))

\* A request for leaves that comes too soon, or a fault proof against an honest
\* dealer.
\* @type: NODE => Bool;
PlayRefusal(p) ==
    /\ IsAtRest /\ UNCHANGED vars /\ LastDelivered(p) > 0 /\ LastOutput(p) < LastHeight
    /\ \E d \in Chosen(p, 1) \cap rows[p] :
        \/ ~HasFaultProof(d) /\ Log(DealingStep("RefuseProof", p, d))
        \/ \E h \in Height \ asked[p] :
            /\ ~MayRelease(LastDelivered(p), h)
            /\ asked' = [asked EXCEPT ![p] = @ \cup {h}]
            /\ Record(Step("RefuseLeaves", "", p, h))

ReplayNext ==
    \/ PlayDue
    \/ \E p \in Honest :
        \/ PlayConvict(p) \/ PlayRefusal(p) \/ PlayOutput(p, {"sums"})
        \/ \E odds \in 1..2 : PlaySharing(p) \/ PlayDeliver(p)
        \/ \E odds \in 1..4 : PlayOpenLeaves(p) \/ PlayOutput(p, {"leaves", "rows", "peer"})
================================================================================
