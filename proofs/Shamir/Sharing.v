(** Shamir's scheme over any field. A validator of weight w holds the values at w points. *)

#[local] Set Warnings "-notation-overridden,-ambiguous-paths".
From mathcomp Require Import ssreflect ssrfun ssrbool eqtype ssrnat seq bigop ssralg poly.
Import GRing.Theory.
#[local] Open Scope ring_scope.

Section Sharing.
  Context {F : fieldType}.
  Implicit Types (secret x : F) (points : seq F) (p : {poly F}).

  (** [p] has at most [threshold] coefficients, and [secret] at 0. *)
  Definition shares (threshold : nat) secret p : bool :=
    (size p <= threshold)%N && (p.[0] == secret).

  (** What the holders of [points] see. *)
  Definition view points p : seq F := [seq p.[x] | x <- points].

  Definition lagrange_coefficient points x : F := \prod_(y <- points | y != x) (y / (y - x)).

  Definition reconstruct points (share : F -> F) : F :=
    \sum_(x <- points) share x * lagrange_coefficient points x.

  (** Too few points to reconstruct, and none of them is the secret's own. *)
  Definition below (threshold : nat) points : bool :=
    (size points < threshold)%N && (0 \notin points).

  (** The polynomial that is 1 at [x] and 0 at [roots]. *)
  Definition basis x (roots : seq F) : {poly F} :=
    (\prod_(y <- roots) (x - y))^-1 *: \prod_(y <- roots) ('X - y%:P).

  Lemma basis_size x roots : (size (basis x roots) <= (size roots).+1)%N.
  Proof. by rewrite (leq_trans (size_scale_leq _ _)) // size_prod_XsubC. Qed.

  Lemma basis_at x roots z : (basis x roots).[z] = \prod_(y <- roots) ((z - y) / (x - y)).
  Proof.
    rewrite hornerZ horner_prod prodf_div mulrC; congr (_ / _).
    by apply: eq_bigr => y _; rewrite hornerXsubC.
  Qed.

  Lemma basis_one x roots : x \notin roots -> (basis x roots).[x] = 1.
  Proof.
    move=> outside; rewrite basis_at big1_seq // => y /= inside.
    by rewrite divff // subr_eq0; apply: contraNneq outside => ->.
  Qed.

  Lemma basis_zero x roots z : z \in roots -> (basis x roots).[z] = 0.
  Proof. by move=> inside; rewrite basis_at (big_rem z) //= subrr !mul0r. Qed.

  Lemma interpolation points p :
    uniq points -> (size p <= size points)%N ->
    p = \sum_(x <- points) p.[x] *: basis x (rem x points).
  Proof.
    move=> distinct small; apply/subr0_eq/(roots_geq_poly_eq0 _ distinct).
    - apply/allP => z inside; rewrite /root hornerD hornerN horner_sum (bigD1_seq z) //=.
      rewrite hornerZ basis_one ?mem_rem_uniqF // big1 ?mulr1 ?addr0 ?subrr // => x other.
      by rewrite hornerZ basis_zero ?mulr0 // mem_rem_uniq // inE eq_sym other.
    - rewrite (leq_trans (size_add _ _)) // geq_max small size_opp big_seq /=.
      elim/big_ind: _ => [|q r small_q small_r|x inside]; first by rewrite size_poly0.
      + by rewrite (leq_trans (size_add _ _)) // geq_max small_q.
      + rewrite (leq_trans (size_scale_leq _ _)) // (leq_trans (basis_size _ _)) //.
        by rewrite (perm_size (perm_to_rem inside)).
  Qed.

  Theorem shamir_reconstructs threshold secret p points :
    shares threshold secret p -> uniq points -> (threshold <= size points)%N ->
    reconstruct points (horner p) = secret.
  Proof.
    case/andP=> small /eqP <- distinct enough.
    rewrite [in RHS](interpolation _ _ distinct (leq_trans small enough)) horner_sum.
    apply: eq_bigr => x _; rewrite hornerZ basis_at rem_filter // big_filter; congr (_ * _).
    by apply: eq_bigr => y _; rewrite sub0r -[x - y]opprB invrN mulrNN.
  Qed.

  (** Moves the secret by [delta], and no share at [points]. *)
  Definition shift points (delta : F) p : {poly F} := p + delta *: basis 0 points.

  Lemma shift_bijective points delta : bijective (shift points delta).
  Proof. by exists (fun p => p - delta *: basis 0 points) => p; rewrite /shift ?addrK ?subrK. Qed.

  Lemma shift_view points delta p : view points (shift points delta p) = view points p.
  Proof.
    by apply/eq_in_map => x inside; rewrite hornerD hornerZ basis_zero // mulr0 addr0.
  Qed.

  Lemma mask_size threshold points delta :
    below threshold points -> (size (delta *: basis 0 points) <= threshold)%N.
  Proof.
    by case/andP=> few _; rewrite (leq_trans (size_scale_leq _ _)) // (leq_trans (basis_size _ _)).
  Qed.

  Lemma shift_shares threshold points secret other p :
    below threshold points ->
    shares threshold other (shift points (other - secret) p) = shares threshold secret p.
  Proof.
    move=> few; have mask := mask_size _ _ (other - secret) few; congr (_ && _).
    - apply/idP/idP => small; last by rewrite (leq_trans (size_add _ _)) // geq_max small.
      rewrite -(addrK ((other - secret) *: basis 0 points) p) (leq_trans (size_add _ _)) //.
      by rewrite geq_max small size_opp.
    - case/andP: few => _ nonzero; rewrite hornerD hornerZ basis_one // mulr1.
      by rewrite addrCA -subr_eq0 addrC addKr subr_eq0.
  Qed.

  (** Below the threshold, the sharings of any two secrets pair off, each pair with one view. *)
  Theorem shamir_is_secret threshold points secret other :
    below threshold points ->
    exists2 f : {poly F} -> {poly F}, bijective f & forall p,
      shares threshold other (f p) = shares threshold secret p /\ view points (f p) = view points p.
  Proof.
    move=> few; exists (shift points (other - secret)); first exact: shift_bijective.
    by move=> p; rewrite shift_shares // shift_view.
  Qed.

  (** The same for two sharings of one secret, even if they use the same points, and even if
      the coalition's points on both together pass either threshold. *)
  Theorem two_sharings_are_secret slow fast slow_points fast_points secret other :
    below slow slow_points -> below fast fast_points ->
    let both s pq := shares slow s pq.1 && shares fast s pq.2 in
    let views pq := (view slow_points pq.1, view fast_points pq.2) in
    exists2 f : {poly F} * {poly F} -> {poly F} * {poly F}, bijective f & forall pq,
      both other (f pq) = both secret pq /\ views (f pq) = views pq.
  Proof.
    move=> /(shamir_is_secret _ _ secret other) [f [f' fK f'K] keeps_f].
    move=> /(shamir_is_secret _ _ secret other) [g [g' gK g'K] keeps_g] /=.
    exists (fun pq => (f pq.1, g pq.2)).
    - by exists (fun pq => (f' pq.1, g' pq.2)) => -[p q] /=; rewrite ?fK ?gK ?f'K ?g'K.
    - by move=> [p q] /=; case: (keeps_f p) => -> ->; case: (keeps_g q) => -> ->.
  Qed.
End Sharing.
