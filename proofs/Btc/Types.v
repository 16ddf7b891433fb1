(** Statements, logs of who did what, and the threshold cryptosystem (Definitions 5 and 11). *)

From Prefin Require Export Common.Stake Common.Reachability Kernel.Release.

Class Eq (X : Type) := eq_dec : forall x y : X, {x = y} + {x <> y}.
#[export] Instance nat_eq : Eq nat := PeanoNat.Nat.eq_dec.
#[export] Instance N_eq : Eq N := N.eq_dec.
#[export] Instance path_eq : Eq Path.
Proof. intros x y. decide equality. Defined.
#[export] Instance option_eq {X} `{Eq X} : Eq (option X).
Proof. intros x y. decide equality. Defined.
#[export] Instance pair_eq {X Y} `{Eq X} `{Eq Y} : Eq (X * Y).
Proof. intros x y. decide equality. Defined.

Definition same {X} `{Eq X} (x y : X) : bool := if eq_dec x y then true else false.

(** A round and a value: a message of type [M], or [None] for ⊥. Rounds start at 1.
    This is the input of the cryptosystem, which so binds the value too (L8). *)
Notation Statement M := (N * option M)%type.

Definition is_bottom {M} (value : option M) : bool := if value then false else true.

(** Who did what, newest first. *)
Notation Log X := (list (Party * X)).

Definition who {X} `{Eq X} (log : Log X) (x : X) : Parties := fun i => existsb (same (i, x)) log.

(** The highest round in an entry of [i], or 0. *)
Fixpoint last_round {M} (log : Log (Statement M)) (i : Party) : N :=
  match log with
  | [] => 0
  | (j, (r, _)) :: rest => if same i j then N.max r (last_round rest i) else last_round rest i
  end.

(** A threshold cryptosystem after ShareGen, with a sharing for each [Path]. *)
Record Scheme (Input : Type) := {
  Share : Type;
  Sigma : Type;
  eval : Input -> Sigma;
  peval : Path -> Party -> Input -> Share;
  pver : Path -> Party -> Input -> Share -> bool;
  comb : Path -> Input -> Log Share -> Sigma;
  verify : Input -> Sigma -> bool;
}.
Arguments Share {Input}.
Arguments Sigma {Input}.
Arguments eval {Input}.
Arguments peval {Input}.
Arguments pver {Input}.
Arguments comb {Input}.
Arguments verify {Input}.

Definition senders {X} (shares : Log X) : Parties := among (map fst shares).

(** Definition 11, with no chance of failure. There is one [eval] for all sharings: they share one
    secret (L12). Outputs are unique, which a multi-signature's are not. *)
Record Robust {Input} (tc : Scheme Input) (enough : Path -> Parties -> bool) : Prop := {
  own_share_verifies k i x : pver tc k i x (peval tc k i x) = true;
  valid_shares_combine k x shares :
    (forall j share, In (j, share) shares -> pver tc k j x share = true) ->
    enough k (senders shares) = true -> comb tc k x shares = eval tc x;
  only_eval_verifies x sigma : verify tc x sigma = true -> sigma = eval tc x;
}.
