------------------------------- MODULE CheckBtc --------------------------------
(* Btc for TLC, with two reductions.                                          *)
(*                                                                            *)
(* One decision a step. A step of Btc that decides more is a series of        *)
(* DecideRound steps followed by the rest of it, so no state is lost.         *)
(*                                                                            *)
(* Symmetry, for invariants on equal stakes only. No rule or property names   *)
(* a particular honest party.                                                 *)
EXTENDS Btc, Weights, Unequal, TLC

\* Prefinalize, deciding only what Definition 4 demands.
\* @type: (PARTY, Int, VALUE) => Bool;
PrefinalizeOnly(p, r, v) ==
    /\ v \notin prefinalized[p][r]
    /\ decided' = IF CompletesQuorum(p, r, v)
                  THEN [decided EXCEPT ![r] = @ \cup {v}] ELSE decided
    /\ Prefinalize(p, r, v)

\* The paper's ideal consensus, where only a quorum of PREFINs decides. The
\* errata are shown on it, so that none depends on our wider reading.
IdealNext ==
    \/ \E r \in Timely, m \in Message : Broadcast(r, m)
    \/ \E p \in Honest, r \in Round :
        \/ \E v \in Value : PrefinalizeOnly(p, r, v) \/ Finalize(p, r, v)
        \/ \E sharing \in Sharing, helpers \in SUBSET Corrupt :
            Output(p, r, sharing, helpers)

Next == IdealNext \/ \E r \in Round, v \in Value : DecideRound(r, v)

Spec == BtcInit /\ [][Next]_btcVars
FairSpec == Spec /\ Fairness

IdealSpec == BtcInit /\ [][IdealNext]_btcVars

\* Here consensus gets on by prefinalizing, so honest parties must do that.
FairIdealSpec ==
    /\ IdealSpec
    /\ \A p \in Honest :
        /\ WF_btcVars(\E r \in Round, v \in Value : PrefinalizeOnly(p, r, v))
        /\ WF_btcVars(\E r \in Round, v \in Value : Finalize(p, r, v))
        /\ WF_btcVars(OutputUnaided(p))

Symmetry == Permutations(Honest)
================================================================================
