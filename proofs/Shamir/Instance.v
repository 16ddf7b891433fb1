(** A 3-of-n sharing in the field of seven elements. *)

#[local] Set Warnings "-notation-overridden,-ambiguous-paths".
From mathcomp Require Import ssreflect ssrfun ssrbool eqtype ssrnat seq fintype finfun bigop finset.
From mathcomp Require Import ssralg finalg poly zmodp.
From Prefin Require Export Shamir.Counting.
Import GRing.Theory.
#[local] Open Scope ring_scope.

Definition F7 := [finFieldType of 'F_7].
Definition in_F7 (numbers : seq nat) : seq F7 := [seq n%:R | n <- numbers].

(** 3 + 2X + X^2 *)
Definition example : {poly F7} := Poly (in_F7 [:: 3; 2; 1]%N).

Lemma example_shares : shares 3 3%:R example.
Proof. by rewrite /shares size_Poly horner_Poly. Qed.

Definition first_two := in_F7 [:: 1; 2]%N.
Definition next_two := in_F7 [:: 3; 4]%N.

Lemma example_views :
  view first_two example = in_F7 [:: 6; 4]%N /\ view next_two example = in_F7 [:: 4; 6]%N.
Proof. by split; rewrite /view /example; under eq_map do rewrite horner_Poly; apply/eqP. Qed.

Example three_shares_reconstruct :
  shares 3 3%:R example /\ reconstruct (in_F7 [:: 1; 2; 4]%N) (horner example) = 3%:R.
Proof. by split; [|apply: shamir_reconstructs example_shares _ _]; rewrite ?example_shares. Qed.

Lemma example_is_dealt points : (0 < #|dealings 3 3%:R points (view points example)|)%N.
Proof.
  apply/card_gt0P; exists (0 + [ffun i : 'I_3 => example`_i]).
  rewrite inE dealt_add ?size_Poly // /dealt big1 => [|i _]; last by rewrite ffunE scale0r.
  by rewrite add0r example_shares eqxx.
Qed.

(** Four points in all, two on each of two sharings: the counts are equal, and are not 0. *)
Example four_shares_fit_every_secret (secret : F7) :
  below 3 first_two /\ below 3 next_two /\
  (0 < #|setX (dealings 3 secret first_two (in_F7 [:: 6; 4]))
              (dealings 3 secret next_two (in_F7 [:: 4; 6]))|)%N.
Proof.
  do 2!split=> //; rewrite (joint_views_are_equally_likely _ _ _ _ secret 3%:R) //.
  by case: example_views => <- <-; rewrite cardsX muln_gt0 !example_is_dealt.
Qed.
