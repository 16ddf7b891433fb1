(** Over a finite field a view is as likely under one secret as under any other. *)

#[local] Set Warnings "-notation-overridden,-ambiguous-paths".
From mathcomp Require Import ssreflect ssrfun ssrbool eqtype ssrnat seq fintype finfun bigop finset.
From mathcomp Require Import ssralg finalg poly.
From Prefin Require Export Shamir.Sharing.
Import GRing.Theory.
#[local] Open Scope ring_scope.

Section Counting.
  Context {F : finFieldType}.

  (** The polynomial with these coefficients. A dealer draws them uniformly, but for the first. *)
  Definition dealt {threshold} (coefficients : {ffun 'I_threshold -> F}) : {poly F} :=
    \sum_i coefficients i *: 'X^i.

  (** The dealings of [secret] that show [seen] at [points]. *)
  Definition dealings threshold (secret : F) (points seen : seq F)
      : {set {ffun 'I_threshold -> F}} :=
    [set c | shares threshold secret (dealt c) & view points (dealt c) == seen].

  Lemma dealt_add threshold (c : {ffun 'I_threshold -> F}) (q : {poly F}) :
    (size q <= threshold)%N -> dealt (c + [ffun i : 'I_threshold => q`_i]) = dealt c + q.
  Proof.
    move=> small; have {2}-> : q = \poly_(i < threshold) q`_i.
      apply/polyP => i; rewrite coef_poly; case: ltnP => // beyond.
      by rewrite nth_default // (leq_trans small).
    by rewrite poly_def -big_split; apply: eq_bigr => i _; rewrite !ffunE scalerDl.
  Qed.

  Theorem views_are_equally_likely threshold points secret other seen :
    below threshold points ->
    #|dealings threshold secret points seen| = #|dealings threshold other points seen|.
  Proof.
    move=> few; pose mask := (other - secret) *: basis 0 points.
    rewrite -[RHS](card_preimset _ (addIr [ffun i : 'I_threshold => mask`_i])).
    apply: eq_card => c; rewrite !inE dealt_add ?mask_size //.
    by rewrite -/(shift _ _ _) shift_shares // shift_view.
  Qed.

  (** Independent sharings: the dealer draws from the product of the two sets of dealings. *)
  Theorem joint_views_are_equally_likely
      slow fast slow_points fast_points secret other slow_seen fast_seen :
    below slow slow_points -> below fast fast_points ->
    let joint s :=
      setX (dealings slow s slow_points slow_seen) (dealings fast s fast_points fast_seen) in
    #|joint secret| = #|joint other|.
  Proof.
    move=> few_slow few_fast /=.
    by rewrite !cardsX !(views_are_equally_likely _ _ secret other).
  Qed.
End Counting.
