(** A 3-of-n sharing in the field of seven elements. *)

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

Lemma example_view : view (in_F7 [:: 1; 2]%N) example = in_F7 [:: 6; 4]%N.
Proof. by rewrite /view /example; under eq_map do rewrite horner_Poly; apply/eqP. Qed.

Example three_shares_reconstruct : reconstruct (in_F7 [:: 1; 2; 4]%N) (horner example) = 3%:R.
Proof. exact: shamir_reconstructs example_shares _ _. Qed.

(** The shares 6 and 4 fit every secret. *)
Example two_shares_fit_every_secret (secret : F7) :
  exists2 p, shares 3 secret p & view (in_F7 [:: 1; 2]%N) p = in_F7 [:: 6; 4]%N.
Proof.
  have [//|f _ /(_ example) [valid same]] := shamir_is_secret 3 (in_F7 [:: 1; 2]%N) 3%:R secret.
  by exists (f example); rewrite ?valid ?example_shares // same example_view.
Qed.

Lemma example_is_dealt : 0 + [ffun i : 'I_3 => example`_i] \in
  dealings 3 3%:R (in_F7 [:: 1; 2]%N) (in_F7 [:: 6; 4]%N).
Proof.
  rewrite inE dealt_add ?size_Poly // /dealt big1 => [|i _]; last by rewrite ffunE scale0r.
  by rewrite add0r example_shares example_view eqxx.
Qed.

(** Two points on each of two such sharings: the counts are equal, and are not 0. *)
Example four_shares_of_two_sharings_fit_every_secret (secret : F7) :
  let fitting := dealings 3 secret (in_F7 [:: 1; 2]%N) (in_F7 [:: 6; 4]%N) in
  (0 < #|setX fitting fitting|)%N.
Proof.
  cbv zeta; rewrite (joint_views_are_equally_likely _ _ _ _ secret 3%:R) // cardsX muln_gt0 andbb.
  by apply/card_gt0P; eexists; exact: example_is_dealt.
Qed.
