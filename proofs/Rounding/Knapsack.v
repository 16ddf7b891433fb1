(** The in-place loop of [least_stakes] finds the least stake for each weight. *)

From Coq Require Import ZifyBool.
From Prefin Require Export Common.Counting Kernel.Rounding.

Definition fits_u128 (table : Table) : Prop := forall w, table_get table w <= U128_MAX.

(** Going down, each entry is read before it is written, so the validator joins at most once. *)
Lemma join_spec cap table stake weight w :
  fits_u128 table ->
  table_get (join cap table (stake, weight)) w =
  if w <=? cap then N.min (table_get table w) (table_get table (w - weight) + stake)
  else table_get table w.
Proof.
  intros fits. unfold join. destruct (N.ltb_spec 0 weight) as [positive|zero].
  2:{ replace (w - weight) with w by lia. destruct (w <=? cap); lia. }
  pose (done step t := forall w, table_get t w =
    if (cap - step <? w) && (w <=? cap)
    then N.min (table_get table w) (table_get table (w - weight) + stake)
    else table_get table w).
  assert (all : done cap (for_range cap (relax cap stake weight) table)).
  { apply for_range_invariant; unfold done.
    - intros u. destruct (_ && _) eqn:?; lia.
    - intros step t ? IH u. unfold relax, saturating_add, saturating_sub.
      rewrite (IH (cap - step)), (IH (cap - step - weight)).
      rewrite !(proj2 (N.ltb_ge (cap - step) _)) by lia. cbn [andb].
      pose proof (fits (cap - step)).
      destruct (N.min _ _ <? _) eqn:better; rewrite ?table_get_set, IH;
        destruct ((cap - step <? u) && _) eqn:?, ((cap - (step + 1) <? u) && _) eqn:?,
          (N.eqb_spec u (cap - step)) as [->|]; lia. }
  rewrite all. destruct (N.eq_dec w 0) as [->|]; [rewrite N.sub_0_l|];
    destruct (_ && _) eqn:?, (_ <=? cap) eqn:?; lia.
Qed.

Lemma join_fits cap table validator : fits_u128 table -> fits_u128 (join cap table validator).
Proof.
  destruct validator. intros fits w. rewrite join_spec by easy.
  specialize (fits w). destruct (w <=? cap); lia.
Qed.

Definition with_first (member : bool) (rest : Parties) : Parties :=
  fun p => match p with O => member | S p => rest p end.

Lemma sum_over_with_first x amounts member rest :
  sum_over (x :: amounts) (with_first member rest)
    = (if member then x else 0) + sum_over amounts rest.
Proof. reflexivity. Qed.

Lemma joins_spec cap w stakes : w <= cap -> forall weights table,
  length weights = length stakes -> fits_u128 table ->
  let result := table_get (fold_left (join cap) (combine stakes weights) table) w in
  let cost A := table_get table (w - sum_over weights A) + sum_over stakes A in
  (forall A, result <= cost A) /\ exists A, result = cost A.
Proof.
  intros within. induction stakes as [|stake stakes IH]; intros [|weight weights] table [=] fits.
  - cbn. rewrite N.sub_0_r. split; [|exists nobody]; lia.
  - cbn [combine fold_left].
    destruct (IH weights (join cap table (stake, weight))) as (least & B & attained);
      auto using join_fits.
    cbv zeta. split.
    + intros A. cbn [sum_over]. specialize (least (fun p => A (S p))). cbv beta in least.
      rewrite join_spec, (proj2 (N.leb_le _ cap)) in least by (easy || lia).
      destruct (A O); [rewrite (N.add_comm weight), N.sub_add_distr|rewrite !N.add_0_l]; lia.
    + rewrite attained, join_spec, (proj2 (N.leb_le _ cap)) by (easy || lia).
      apply N.min_case; [exists (with_first false B)|exists (with_first true B)];
        rewrite !sum_over_with_first; [easy|].
      rewrite (N.add_comm weight), N.sub_add_distr. lia.
Qed.

Lemma first_table_get n w :
  table_get (table_set (table_new UNREACHABLE n) 0 0) w = if w =? 0 then 0 else U128_MAX.
Proof. now rewrite table_get_set, table_get_new. Qed.

Lemma first_table_fits n : fits_u128 (table_set (table_new UNREACHABLE n) 0 0).
Proof. intros w. rewrite first_table_get. destruct (w =? 0); lia. Qed.

(** For any stakes, even those whose sum saturates. *)
Theorem least_stakes_spec stakes weights cap w :
  length weights = length stakes -> w <= cap -> w <= MAX_TOTAL_WEIGHT ->
  let least := table_get (least_stakes stakes weights cap) w in
  (forall A, w <= sum_over weights A -> least <= sum_over stakes A) /\
  (least = UNREACHABLE \/ exists A, w <= sum_over weights A /\ sum_over stakes A = least).
Proof.
  intros same ? ?. unfold least_stakes. set (limit := N.min cap _).
  destruct (joins_spec limit w stakes ltac:(lia) weights _ same (first_table_fits (limit + 1)))
    as (least & B & attained).
  cbv zeta. set (result := table_get (fold_left _ _ _) w) in *. split.
  - intros A ?. specialize (least A). rewrite first_table_get in least.
    destruct (_ =? 0) eqn:?; lia.
  - specialize (least nobody). rewrite first_table_get in *. rewrite !sum_over_nobody in least.
    destruct (w - sum_over weights B =? 0) eqn:?; [right; exists B; lia|left].
    unfold UNREACHABLE. destruct (w - 0 =? 0); lia.
Qed.
