----------------------------- MODULE BtcWitnesses ------------------------------
(* Each formula says that something never happens, and TLC must refute it.    *)
(* So no property of Btc holds for want of a state that tests it.             *)
EXTENDS Btc

\* The premise of Agreement, OutputIsEval and FinalizedIsDecided.
NoCommonOutput == ~\E r \in Round, m \in Message : AllHaveOutput(r, m)

NoBottomOutput == ~\E r \in Round : AllHaveOutput(r, Bottom)

\* The premise of TotalOrder.
NoSecondOutput == \A p \in Honest : Len(outputs[p]) < 2

\* The premise of Validity.
NoTimelyOutput == ~\E r \in Timely : \E m \in broadcast[r] : AllHaveOutput(r, m)

\* The premise of Secrecy, DecisionsAgree and QuorumsAreDecided: the adversary
\* knows an output that a quorum has prefinalized and nobody has finalized.
NothingKnownEarly ==
    ~\E input \in Known :
        /\ IsQuorumWithCorrupt(Prefinalizers(input.round, input.value))
        /\ \A p \in Honest : LastFinalized(p) < input.round

\* Secrecy has something to hide: a share is out for a value that lost.
NoShareOfLoser ==
    \A p \in Honest : \A share \in sent[p] :
        decided[share.input.round] \subseteq {share.input.value}

\* An output for which the slow shares, corrupt ones included, are too few.
NoFastOutput ==
    \A out \in AllOutputs :
        ReachesThreshold("slow", Corrupt \cup Senders("slow", out.sigma.input))

\* An output for which the fast shares are too few.
NoFallbackOutput ==
    \A out \in AllOutputs :
        ReachesThreshold("fast", Corrupt \cup Senders("fast", out.sigma.input))
================================================================================
