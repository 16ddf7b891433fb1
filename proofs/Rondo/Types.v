(** Rondo's committees, blocks, votes and states. *)

From Prefin Require Export Btc.Types Kernel.Rondo.

(** Here a [Party] is a key, which may serve in any number of committees. A member's position in
    the list is the kernel's [Party], and each position has one unit of stake. *)
Notation Members := (list Party).

(** How many of [members] are in [A]. *)
Definition count (members : Members) (A : Parties) : N := len (filter A members).

Record Contents := {
  (** The positions of the dealers whose certificates the block carries. *)
  dealers : list N;
  (** The committee that its joins and leaves make, if it carries any. *)
  next_members : option Members;
  payload : N;
}.

(** A block contains its parent, so digests never collide, and a block stands for its chain. *)
Inductive Block := Genesis | Child (parent : Block) (contents : Contents).

Fixpoint height_of (block : Block) : N :=
  match block with Genesis => 0 | Child parent _ => height_of parent + 1 end.

(** [extends block ancestor]: the chain of [ancestor] is a prefix of the chain of [block]. *)
Inductive extends : Block -> Block -> Prop :=
| extends_itself block : extends block block
| extends_parent parent contents ancestor :
    extends parent ancestor -> extends (Child parent contents) ancestor.

(** What a node signs. Nothing ties the height to the block: a voter may hold only its digest. *)
Record Ballot := Vote { vote_phase : Phase; vote_height : N; vote_view : N; vote_block : Block }.

Record Node := {
  bft : BftState;
  (** The block of its lock. *)
  locked : option Block;
  (** The last block that it has delivered. *)
  tip : Block;
}.

Record RondoState := {
  nodes : Party -> Node;
  (** All that honest nodes have ever signed. Nothing is forgotten. *)
  sent : Log Ballot;
}.

#[export] Instance contents_eq : Eq Contents.
Proof.
  intros a b. decide equality; [apply eq_dec|decide equality|]; apply list_eq_dec, eq_dec.
Defined.

#[export] Instance block_eq : Eq Block.
Proof. intros a b. decide equality. apply eq_dec. Defined.

#[export] Instance ballot_eq : Eq Ballot.
Proof. intros a b. decide equality; try apply eq_dec. decide equality. Defined.
