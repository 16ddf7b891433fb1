(** Counting in one committee: its quorums, and its dealers. *)

From Coq Require Import ZifyBool.
From Prefin Require Export Rondo.Protocol.

Lemma count_cons p members A : count (p :: members) A = N.b2n (A p) + count members A.
Proof. unfold count, len. cbn [filter]. destruct (A p); cbn [length N.b2n]; lia. Qed.

(** A committee in the terms of Common/Stake.v. *)
Definition unit_stakes (members : Members) : list N := map (fun _ => 1) members.
Definition seats (members : Members) (A : Parties) : Parties := fun i => A (nth i members O).

Lemma count_is_stake members A : count members A = sum_over (unit_stakes members) (seats members A).
Proof. induction members as [|p rest IH]; [easy|]. now rewrite count_cons, IH. Qed.

Lemma len_is_total members : len members = total (unit_stakes members).
Proof.
  induction members as [|p rest IH]; [easy|].
  change (len (p :: rest) = 1 + total (unit_stakes rest)). unfold len in *. cbn [length]. lia.
Qed.

Lemma member_quorum_mono members A B :
  subset A B -> is_quorum (count members A) (len members) = true ->
  is_quorum (count members B) (len members) = true.
Proof.
  rewrite !count_is_stake, len_is_total. intros sub. apply quorum_mono. intros i. apply sub.
Qed.

Lemma member_quorums_intersect r members A B :
  tolerates r members = true ->
  is_quorum (count members A) (len members) = true ->
  is_quorum (count members B) (len members) = true ->
  exists p, A p = true /\ B p = true /\ corrupt_keys r p = false.
Proof.
  unfold tolerates. rewrite !count_is_stake, len_is_total. intros few QA QB.
  destruct (quorum_intersection (unit_stakes members) (seats members (corrupt_keys r))
              (seats members A) (seats members B)) as (i & _ & found); [split; lia|easy..|].
  now exists (nth i members O).
Qed.

Lemma count_firstn_le members A : forall i, count (firstn i members) A <= count members A.
Proof.
  induction members as [|p rest IH]; intros [|i]; try apply N.le_0_l.
  cbn [firstn]. rewrite !count_cons. specialize (IH i). lia.
Qed.

Lemma count_firstn_lt members A p : forall i j,
  (i <= j)%nat -> nth_error members j = Some p -> A p = true ->
  count (firstn i members) A < count (firstn (S j) members) A.
Proof.
  induction members as [|q rest IH]; intros i [|j] order found inside; try easy.
  - injection found as ->. replace i with O by lia. cbn [firstn]. now rewrite count_cons, inside.
  - specialize (IH (pred i) j ltac:(lia) found inside).
    destruct i; rewrite ?firstn_cons, ?count_cons; cbn [pred] in IH; rewrite ?firstn_O in *; lia.
Qed.

(** R11. The kernel's loop has seen at most as many dealers as there are corrupt members below its
    [least], until it meets an honest one. *)
Theorem enough_dealers_include_honest r members positions :
  tolerates r members = true -> has_enough_dealers positions (len members) = true ->
  exists i p, In i positions /\ nth_error members (N.to_nat i) = Some p /\ corrupt_keys r p = false.
Proof.
  unfold has_enough_dealers, includes_honest_member, tolerates, has_honest_party.
  set (body := fun '(least, are_distinct) => _).
  assert (loop : forall least,
    fold_left body positions (0, true) = (least, true) -> least <= len members ->
    len positions <= count (firstn (N.to_nat least) members) (corrupt_keys r) \/
    exists i p,
      In i positions /\ nth_error members (N.to_nat i) = Some p /\ corrupt_keys r p = false).
  { induction positions as [|i seen IH] using rev_ind; intros least; [left; apply N.le_0_l|].
    rewrite fold_left_app. destruct (fold_left body seen _) as [before distinct].
    cbn [fold_left body]. intros [= <- [-> ascends]%andb_prop] fits. unfold len in *.
    destruct (IH before) as [all|(j & p & ? & ?)];
      [easy|lia| |right; exists j, p; auto using in_or_app].
    destruct (nth_error members (N.to_nat i)) as [p|] eqn:found;
      [|apply nth_error_None in found; lia].
    destruct (corrupt_keys r p) eqn:bad; [left|right; exists i, p; auto using in_elt].
    apply (count_firstn_lt _ (corrupt_keys r) _ (N.to_nat before)) in found; [|lia|easy].
    rewrite app_length, N.add_1_r, N2Nat.inj_succ. cbn [length]. lia. }
  destruct (fold_left _ _ _) as [least distinct]. intros few [[-> fits]%andb_prop many]%andb_prop.
  destruct (loop least) as [all|]; [easy|lia| |easy].
  pose proof (count_firstn_le members (corrupt_keys r) (N.to_nat least)). lia.
Qed.
