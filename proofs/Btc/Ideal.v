(** The ideal MBB_FT: a value is decided exactly when t_fin has prefinalized it. *)

From Prefin Require Export Btc.Protocol.

Section Ideal.
  Context {M : Type} `{Eq M} (stakes : list N) (corrupt : Parties).
  Implicit Type prefins : Log (Statement M).

  Definition is_decided prefins (x : Statement M) : bool :=
    is_quorum (sum_over stakes (union corrupt (who prefins x))) (total stakes).

  Definition decisions prefins : list (Statement M) :=
    filter (is_decided prefins) (map snd prefins).

  Definition messages prefins : list (Statement M) :=
    filter (fun x => negb (is_bottom (snd x))) (map snd prefins).

  Definition one_per_round (xs : list (Statement M)) : bool :=
    forallb (fun x => forallb (fun y => implb (fst x =? fst y) (same x y)) xs) xs.

  (** Rounds are decided in order. H5 of Theorem 1 needs that after round 1: a party cannot
      finalize a decided round by itself while an earlier one is undecided. *)
  Definition is_open prefins (r : N) : bool :=
    (r =? 1) || existsb (fun x => fst x + 1 =? r) (decisions prefins).

  Definition ideal_allows prefins (e : Event M) : bool :=
    match e with
    | Internal => true
    | Prefinalize i x =>
        is_open prefins (fst x)
        (* Clause 1 of Definition 4, and the assumption that clause 3 hides (L3). *)
        && one_per_round (messages ((i, x) :: prefins))
        && one_per_round (decisions ((i, x) :: prefins))
    | Finalize _ x => is_decided prefins x
    end.

  Definition ideal : Consensus M := {|
    Host := Log (Statement M);
    host_init := [];
    host_step prefins e next := ideal_allows prefins e = true /\ next = prefins_of e ++ prefins;
    decided := threshold_met stakes corrupt;
  |}.
End Ideal.

(** [b] with the ideal MBB_FT in the place of its consensus. *)
Definition over_ideal (b : Btc) : Btc :=
  {| Msg := Msg b; stakes := stakes b; corrupt := corrupt b; path := path b; weights := weights b;
     threshold := threshold b; scheme := scheme b; consensus := ideal (stakes b) (corrupt b) |}.
