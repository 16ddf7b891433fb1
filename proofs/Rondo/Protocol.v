(** Rondo-BFT, repaired (R1 to R3), for any nodes, heights, views and committees.

    The guards are the kernel's. The adversary has no state: corrupt keys have signed everything,
    any leader proposes anything, and a node may act on any certificate that could be assembled,
    however late, or never. So every schedule of a network is a run.

    No committee is global: each node reads them off its own chain. A block may name any next
    committee, asked for or not, and a leaver may stop at any time or never. The code, which wants
    signed requests and [may_leave], has fewer runs. *)

From Prefin Require Export Rondo.Types.

Record Setup := {
  (** The paper's B: the heights in an epoch. *)
  batch : N;
  first_members : Members;
  (** The keys that are ever corrupt, before, while or after they serve. *)
  corrupt_keys : Parties;
}.

Inductive Move :=
| EntersView (height view : N)
(** The proposal shows the block's prepareQC of [qc_view], unless that is 0. *)
| Prepares (height view : N) (block : Block) (qc_view : N)
| PreCommits (height qc_view : N) (block : Block)
| Commits (height qc_view : N) (block : Block)
| Delivers (height qc_view : N) (block : Block).

Definition arrive (state : BftState) (block : Block) : Node :=
  {| bft := state; locked := None; tip := block |}.

Definition rondo_init : RondoState :=
  {| nodes := fun _ => arrive (at_height 1) Genesis; sent := [] |}.

(** The node's next state, and what it signs. *)
Definition effect (node : Node) (move : Move) : Node * option Ballot :=
  let with_bft state := {| bft := state; locked := locked node; tip := tip node |} in
  match move with
  | EntersView _ view => (with_bft (after_enter_view (bft node) view), None)
  | Prepares height view block _ =>
      (with_bft (after_prepare (bft node)), Some (Vote Prepare height view block))
  | PreCommits height view block =>
      (with_bft (after_pre_commit (bft node)), Some (Vote PreCommit height view block))
  | Commits height view block =>
      ({| bft := after_commit (bft node); locked := Some block; tip := tip node |},
       Some (Vote Commit height view block))
  | Delivers _ _ block => (arrive (after_deliver (bft node)) block, None)
  end.

(** [p] becomes [node], and signs [ballot] if there is one. *)
Definition cast (s : RondoState) (p : Party) (node : Node) (ballot : option Ballot) : RondoState :=
  {| nodes := fun q => if Nat.eqb q p then node else nodes s q;
     sent := match ballot with Some vote => (p, vote) :: sent s | None => sent s end |}.

Definition after_move (s : RondoState) (p : Party) (move : Move) : RondoState :=
  cast s p (fst (effect (nodes s p) move)) (snd (effect (nodes s p) move)).

Definition is_child (block parent : Block) : bool :=
  match block with Genesis => false | Child named _ => same named parent end.

Section Protocol.
  Variable r : Setup.

  (** The committee of [epoch] according to [chain]: the last one that was named by the first block
      of an earlier epoch. *)
  Fixpoint committee (chain : Block) (epoch : N) : Members :=
    match chain with
    | Genesis => first_members r
    | Child parent contents =>
        let height := height_of chain in
        match opens_epoch height (batch r) && (epoch_of height (batch r) <? epoch),
              next_members contents with
        | true, Some members => members
        | _, _ => committee parent epoch
        end
    end.

  (** Who votes on the children of [parent]. *)
  Definition voters (parent : Block) : Members :=
    committee parent (epoch_of (height_of parent + 1) (batch r)).

  Definition signed (s : RondoState) (vote : Ballot) : Parties :=
    union (corrupt_keys r) (who (sent s) vote).

  (** A quorum certificate (QC) for [vote] can be assembled that convinces whoever has delivered
      [parent] last. *)
  Definition certified (s : RondoState) (parent : Block) (vote : Ballot) : bool :=
    is_quorum (count (voters parent) (signed s vote)) (len (voters parent)).

  Definition is_valid (block : Block) : bool :=
    match block with
    | Genesis => false
    | Child parent contents =>
        (if opens_epoch (height_of block) (batch r)
         then has_enough_dealers (dealers contents) (len (voters parent))
         else len (dealers contents) =? 0)
        && match next_members contents with
           | Some members => may_reconfigure (height_of block) (batch r) (len members)
           | None => true
           end
    end.

  (** Only members vote. Anybody delivers, which is how joiners and laggards catch up. *)
  Definition allowed (s : RondoState) (p : Party) (move : Move) : bool :=
    let node := nodes s p in
    let is_member := among (voters (tip node)) p in
    let has_qc := certified s (tip node) in
    match move with
    | EntersView height view => is_member && may_enter_view (bft node) height view
    | Prepares height view block qc_view =>
        is_member && is_child block (tip node) && is_valid block
        && ((qc_view =? 0) || has_qc (Vote Prepare height qc_view block))
        && may_prepare (bft node) height view (same (locked node) (Some block)) qc_view
    | PreCommits height view block =>
        is_member && has_qc (Vote Prepare height view block)
        && may_pre_commit (bft node) height view
    | Commits height view block =>
        is_member && has_qc (Vote PreCommit height view block) && may_commit (bft node) height view
    | Delivers height view block =>
        is_child block (tip node) && has_qc (Vote Commit height view block)
        && may_deliver (bft node) height
    end.

  Inductive rondo_step (s : RondoState) : RondoState -> Prop :=
  | moves p move :
      corrupt_keys r p = false -> allowed s p move = true -> rondo_step s (after_move s p move).

  Definition Run : RondoState -> Prop := reachable rondo_step rondo_init.

  (** An outsider who knows only the first committee can be led to this block by commitQCs. *)
  Inductive replays (s : RondoState) : Block -> Prop :=
  | replays_genesis : replays s Genesis
  | replays_child parent contents view :
      let block := Child parent contents in
      replays s parent -> certified s parent (Vote Commit (height_of block) view block) = true ->
      replays s block.

  (** * The one hypothesis *)

  (** There are members, and at most t of them are ever corrupt. *)
  Definition tolerates (members : Members) : bool :=
    (0 <? len members) && (count members (corrupt_keys r) <=? fault_bound (len members)).

  (** That holds of each committee that voted on a block of [chain]. *)
  Fixpoint tolerated_along (chain : Block) : bool :=
    match chain with
    | Genesis => true
    | Child parent _ => tolerated_along parent && tolerates (voters parent)
    end.

  (** Nothing is asked of a committee until a node delivers a block on its word. A corrupt node
      takes no step, so its chain stays empty. *)
  Definition FaultsAreTolerated (s : RondoState) : Prop :=
    forall p, tolerated_along (tip (nodes s p)) = true.
End Protocol.

(** * Terms of the theorems *)

Definition delivered (s : RondoState) (p : Party) (block : Block) : Prop :=
  extends (tip (nodes s p)) block.

(** One of the two chains is a prefix of the other. *)
Definition consistent (a b : Block) : Prop := extends a b \/ extends b a.
