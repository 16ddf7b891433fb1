(** Jolteon's blocks, messages and states. *)

From Prefin Require Export Btc.Types.

(** A block contains its parent, so digests never collide. *)
Inductive Block := Genesis | Child (parent : Block) (round payload : N).

#[export] Instance block_eq : Eq Block.
Proof. intros a b. decide equality; apply N.eq_dec. Defined.

Definition round_of (block : Block) : N :=
  match block with Genesis => 0 | Child _ round _ => round end.

Definition parent_of (block : Block) : Block :=
  match block with Genesis => Genesis | Child parent _ _ => parent end.

(** [extends block ancestor]: [ancestor] is [block], or is below it in its chain. *)
Inductive extends : Block -> Block -> Prop :=
| extends_itself block : extends block block
| extends_parent parent round payload ancestor :
    extends parent ancestor -> extends (Child parent round payload) ancestor.

(** The block of round [r] in the chain of [block]. [None] is ⊥: the chain skips the round. *)
Fixpoint value_at (block : Block) (r : N) : option Block :=
  match block with
  | Genesis => None
  | Child parent round _ => if round =? r then Some block else value_at parent r
  end.

(** What a party signs. *)
Inductive Ballot :=
| Vote (block : Block)
| OrderVote (block : Block)
| Timeout (round reported_qc : N).

#[export] Instance ballot_eq : Eq Ballot.
Proof. intros a b. decide equality; apply eq_dec. Defined.

Record JolteonState := {
  voting : Party -> VotingState;
  (** All that honest parties have ever signed. Nothing is forgotten. *)
  sent : Log Ballot;
}.

Definition update {A} (f : Party -> A) (p : Party) (x : A) : Party -> A :=
  fun q => if Nat.eqb q p then x else f q.
