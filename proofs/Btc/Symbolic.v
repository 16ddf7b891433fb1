(** A symbolic cryptosystem, which shows that [Robust] can be met. *)

From Prefin Require Export Btc.Logs.

(** A share names what it is for. Too few shares, or one bad share, combine to [None]. *)
Definition symbolic {X} `{Eq X} (enough : Path -> Parties -> bool) : Scheme X := {|
  Share := Path * Party * X;
  Sigma := option X;
  eval := Some;
  peval k i x := (k, i, x);
  pver k i x := same (k, i, x);
  comb k x shares :=
    if enough k (senders shares) && forallb (fun '(j, share) => same (k, j, x) share) shares
    then Some x else None;
  verify x sigma := same sigma (Some x);
|}.

Lemma symbolic_robust {X} `{Eq X} enough : Robust (symbolic (X := X) enough) enough.
Proof.
  split; cbn.
  - intros. now apply same_iff.
  - intros k x shares valid ->. rewrite (proj2 (forallb_forall _ _)); [easy|].
    intros [j share]. apply valid.
  - intros x sigma. apply same_iff.
Qed.
