(** Rust's integers, vectors and loops, as far as the kernel uses them.

    Integers are [N]. Subtraction on [N] stops at 0, so it is Rust's [saturating_sub], and
    is Rust's [-] where that does not overflow. Rounding/NoPanic.v shows that none does. *)

From Coq Require Export Bool List NArith Lia.
From Coq Require Import FMapPositive.
Export ListNotations.
#[global] Open Scope N_scope.

Definition U32_MAX : N := 2 ^ 32 - 1.
Definition U64_MAX : N := 2 ^ 64 - 1.
Definition U128_MAX : N := 2 ^ 128 - 1.

Definition saturating_add (max a b : N) : N := N.min (a + b) max.
Definition saturating_sub (a b : N) : N := a - b.

Definition len {A} (items : list A) : N := N.of_nat (length items).

(** [for i in 0..n { state = body(i, state) }] *)
Definition for_range {A} (n : N) (body : N -> A -> A) (state : A) : A :=
  N.peano_rect (fun _ => A) state body n.

(** A vector that is written in place. A trie keeps 2^20 entries fast enough to test. *)
Record Table := { table_len : N; table_fill : N; table_written : PositiveMap.t N }.

(** [vec![fill; n]] *)
Definition table_new (fill n : N) : Table :=
  {| table_len := n; table_fill := fill; table_written := PositiveMap.empty N |}.

(** [table[i]] *)
Definition table_get (table : Table) (i : N) : N :=
  match PositiveMap.find (N.succ_pos i) (table_written table) with
  | Some entry => entry
  | None => table_fill table
  end.

(** [table[i] = entry] *)
Definition table_set (table : Table) (i entry : N) : Table :=
  {| table_len := table_len table;
     table_fill := table_fill table;
     table_written := PositiveMap.add (N.succ_pos i) entry (table_written table) |}.

Lemma table_get_new fill n i : table_get (table_new fill n) i = fill.
Proof. unfold table_get; cbn. now rewrite PositiveMap.gempty. Qed.

Lemma table_get_set table i entry j :
  table_get (table_set table i entry) j = if j =? i then entry else table_get table j.
Proof.
  unfold table_get; cbn. destruct (N.eqb_spec j i) as [->|differ].
  - now rewrite PositiveMap.gss.
  - rewrite PositiveMap.gso; [easy|].
    intros same%(f_equal Pos.pred_N). now rewrite !N.pos_pred_succ in same.
Qed.

Lemma for_range_invariant {A} (P : N -> A -> Prop) n body state :
  P 0 state ->
  (forall i s, i < n -> P i s -> P (i + 1) (body i s)) ->
  P n (for_range n body state).
Proof.
  intros start. unfold for_range. induction n as [|n IH] using N.peano_ind; intros step; [easy|].
  rewrite N.peano_rect_succ, <- N.add_1_r. apply step; [lia|].
  apply IH. intros i s below. apply step. lia.
Qed.
