(** Jolteon with order votes and timeouts, for any stakes and any number of rounds.

    The guards are the kernel's. The adversary has no state: corrupt parties have signed
    everything, any leader proposes anything, and a party may act on any certificate that
    could be assembled, however late, or never. So every schedule of a network is a run. *)

From Prefin Require Export Btc.MbbFt Jolteon.Types.

Definition jolteon_init : JolteonState := {|
  voting := fun _ => {| last_voted := 0; last_timeout := 0; high_qc := 0 |};
  sent := [];
|}.

(** [p] moves to [state] and signs [ballots]. *)
Definition cast (s : JolteonState) p (state : VotingState) (ballots : list Ballot)
    : JolteonState := {|
  voting := update (voting s) p state;
  sent := map (pair p) ballots ++ sent s;
|}.

Section Protocol.
  Variables (stakes : list N) (corrupt : Parties).

  Definition signed (s : JolteonState) (p : Party) (ballot : Ballot) : Prop :=
    corrupt p = true \/ In (p, ballot) (sent s).

  Definition quorum_signed (s : JolteonState) (ballot : Ballot) : Prop :=
    exists Q, quorum stakes Q /\ forall p, Q p = true -> signed s p ballot.

  (** A quorum certificate (QC) for [block] can be assembled. *)
  Definition certified (s : JolteonState) (block : Block) : Prop :=
    block = Genesis \/ quorum_signed s (Vote block).

  (** A timeout certificate (TC) can be assembled that reports no QC above [tc_high_qc tc]. *)
  Definition timed_out (s : JolteonState) (tc : TcSummary) : Prop :=
    exists Q, quorum stakes Q /\ forall p, Q p = true ->
      exists reported, reported <= tc_high_qc tc /\ signed s p (Timeout (tc_round tc) reported).

  (** A commit proof for [block] can be assembled. The two kinds of vote never add up (L7). *)
  Inductive committed (s : JolteonState) (block : Block) : Prop :=
  | by_order_votes : quorum_signed s (OrderVote block) -> committed s block
  | by_two_chain round payload :
      is_two_chain (round_of block) round = true ->
      quorum_signed s (Vote (Child block round payload)) ->
      committed s block.

  (** Erratum L7: a committed block decides its own round and every earlier one. *)
  Definition decides (s : JolteonState) (r : N) (value : option Block) : Prop :=
    exists block, committed s block /\ 0 < r <= round_of block /\ value_at block r = value.

  (** The steps of the honest party [p]. Only a direct order vote prefinalizes (L6).
      Btc/Protocol.v adds the guards [may_prefinalize] and [may_finalize]. *)
  Inductive acts (p : Party) (s : JolteonState) : Event Block -> JolteonState -> Prop :=
  | learns_qc block :
      certified s block ->
      acts p s Internal (cast s p (after_qc (voting s p) (round_of block)) [])
  | votes parent round payload tc :
      certified s parent ->
      (forall summary, tc = Some summary -> timed_out s summary) ->
      may_vote (voting s p) round (round_of parent) tc = true ->
      acts p s Internal
        (cast s p (after_vote (voting s p) round (round_of parent))
           [Vote (Child parent round payload)])
  | order_votes block :
      certified s block ->
      may_order_vote (voting s p) (round_of block) = true ->
      acts p s (Prefinalize p (round_of block, Some block))
        (cast s p (after_qc (voting s p) (round_of block)) [OrderVote block])
  | times_out round :
      may_timeout (voting s p) round = true ->
      acts p s Internal
        (cast s p (after_timeout (voting s p) round) [Timeout round (high_qc (voting s p))])
  (** Messages may be lost, so [p] signs its timeout again, with the QC that it has by now. *)
  | repeats_timeout round :
      last_timeout (voting s p) = round ->
      acts p s Internal (cast s p (voting s p) [Timeout round (high_qc (voting s p))])
  | finalizes r value :
      decides s r value ->
      acts p s (Finalize p (r, value)) s.

  Definition jolteon_step (s : JolteonState) (e : Event Block) (t : JolteonState) : Prop :=
    exists p, corrupt p = false /\ acts p s e t.

  Definition jolteon : Consensus Block := {|
    host_init := jolteon_init;
    host_step := jolteon_step;
    decided s x := decides s (fst x) (snd x);
  |}.
End Protocol.
