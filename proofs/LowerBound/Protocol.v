(** Any protocol, seen in one round: the terms of Theorem 1 and Lemma 1. *)

From Prefin Require Export Common.Stake Common.Reachability.

(** A party, or [None] for the environment. *)
Definition Actor := option Party.

Record Protocol := {
  Value : Type;
  Config : Type;
  start : Config;
  moves : Config -> Actor -> Config -> Prop;
  party_stakes : list N;
  faulty : Parties;
  (** Any number of sharings. To count in stake, let every [share_weights k] be [party_stakes]. *)
  Sharing : Type;
  all_sharings : list Sharing;
  share_weights : Sharing -> list N;
  t_sec : Sharing -> N;
  t_rec : Sharing -> N;
  (** The honest parties that have prefinalized, shared, finalized and output a value. *)
  Pre : Config -> Value -> Parties;
  Sh : Sharing -> Config -> Value -> Parties;
  Done : Config -> Value -> Parties;
  Out : Config -> Value -> Parties;
}.
Arguments Pre {p}.
Arguments Sh {p}.
Arguments Done {p}.
Arguments Out {p}.

Section Terms.
  Variable p : Protocol.
  Implicit Types (s t : Config p) (v : Value p) (k : Sharing p) (Fin : Config p -> Prop).

  Definition Honest (i : Party) : Prop := (i < length (party_stakes p))%nat /\ faulty p i = false.

  Definition Moves (allowed : Actor -> Prop) : Config p -> Config p -> Prop :=
    reachable (fun s t => exists actor, allowed actor /\ moves p s actor t).
  Definition Leads : Config p -> Config p -> Prop := Moves (fun _ => True).
  Definition Possible : Config p -> Prop := Leads (start p).

  Definition with_faulty k (A : Parties) : N := sum_over (share_weights p k) (union (faulty p) A).

  (** A ramp scheme may leak from [t_sec] on, and surely reconstructs from [t_rec] on. *)
  Definition Leak v s : Prop :=
    exists k, In k (all_sharings p) /\ t_sec p k <= with_faulty k (Sh k s v).
  Definition Rec v s : Prop :=
    exists k, In k (all_sharings p) /\ t_rec p k <= with_faulty k (Sh k s v).

  (** * Two notions of global finalization *)

  (** Definition 4. *)
  Definition Threshold (t_fin : N) v s : Prop :=
    t_fin <= sum_over (party_stakes p) (union (faulty p) (Pre s v)).

  (** Definitions 2 and 3: come what may, each honest party can finalize [v], and nothing else. *)
  Definition Univalent v s : Prop :=
    forall t i, Leads s t -> Honest i ->
      (forall v', Done t v' i = true -> v' = v) /\ exists u, Leads t u /\ Done u v i = true.

  (** * The hypotheses of Theorem 1, for any finality predicate [Fin] *)

  (** The set starts empty and only grows, and a step adds at most its honest actor. *)
  Definition GrowsByActor (set : Config p -> Parties) : Prop :=
    (forall i, set (start p) i = false) /\
    forall s actor t, moves p s actor t ->
      subset (set s) (set t) /\
      forall i, set t i = true -> set s i = true \/ actor = Some i /\ Honest i.

  Record H1_growth v : Prop := {
    someone_honest : exists i, Honest i;
    pre_grows : GrowsByActor (fun s => Pre s v);
    sh_grows k : GrowsByActor (fun s => Sh k s v);
    done_grows : GrowsByActor (fun s => Done s v);
  }.

  Definition H2_secrecy v Fin : Prop := forall s, Possible s -> Leak v s -> Fin s.

  (** No honest party spans the ramp by itself. With unit weights, t_sec < t_rec. *)
  Definition H3_real_ramp : Prop :=
    forall k i, In k (all_sharings p) -> Honest i ->
      t_sec p k + nth i (share_weights p k) 0 <= t_rec p k.

  Definition H4_attainable Fin : Prop := exists s, Possible s /\ Fin s.

  (** Steps of [h], the faulty parties and the environment. *)
  Definition alone (h : Party) (actor : Actor) : Prop :=
    match actor with Some i => i = h \/ faulty p i = true | None => True end.

  Definition H5_finalizes_alone v Fin : Prop :=
    forall s h, Possible s -> Fin s -> Honest h ->
    exists t, Moves (alone h) s t /\ Done t v h = true.

  (** * Its conclusions *)

  (** [run 0], ..., [run len] is a run from [s]. *)
  Definition RunFrom s (run : nat -> Config p) (len : nat) : Prop :=
    run O = s /\ forall n, (n < len)%nat -> exists actor, moves p (run n) actor (run (S n)).

  Definition FirstAt (P : Config p -> Prop) (run : nat -> Config p) (n : nat) : Prop :=
    P (run n) /\ forall m, (m < n)%nat -> ~ P (run m).

  (** In every run, [Rec] is false where [Fin] first holds; so GRT > GFT if each step takes time. *)
  Definition RecFollowsFin v Fin : Prop :=
    forall run len n, RunFrom (start p) run len -> (n <= len)%nat -> FirstAt Fin run n ->
      ~ Rec v (run n) /\
      forall (time : nat -> N) m, (forall i j, (i < j)%nat -> time i < time j) ->
        (m <= len)%nat -> Rec v (run m) -> time n < time m.

  (** In every run from [s], [h] needs [delay] to collect [t_rec]. It may have for free its own
      shares, the faulty parties' and all that were sent before [s]; the others take [delay]. *)
  Definition WaitsOneDelay v (h : Party) s : Prop :=
    forall run len (time : nat -> N) delay n k (collected : Parties),
      RunFrom s run len -> (forall m, time O <= time m) -> In k (all_sharings p) ->
      (forall j, collected j = true ->
         j = h \/ faulty p j = true \/ Sh k s v j = true \/
         exists m, (m <= len)%nat /\ Sh k (run m) v j = true /\ time m + delay <= time n) ->
      t_rec p k <= sum_over (share_weights p k) collected -> time O + delay <= time n.

  Definition SomeoneWaits v : Prop :=
    exists h s, Honest h /\ Possible s /\ Done s v h = true /\ ~ Rec v s /\ WaitsOneDelay v h s.

  (** * What Lemma 1 takes from Definitions 1 and 8 *)

  Record Definition8 : Prop := {
    finalizes_once s t i v v' :
      Possible s -> Leads s t -> Done s v i = true -> Done t v' i = true -> v = v';
    outputs_finalized s i v : Possible s -> Out s v i = true -> Done s v i = true;
    (** Termination, in its weakest form. *)
    can_terminate s i : Possible s -> Honest i -> exists t v, Leads s t /\ Out t v i = true;
    (** Secrecy, for every value, ⊥ included (L9). *)
    others_stay_secret s i v v' : Possible s -> Honest i -> Out s v i = true -> Leak v' s -> v' = v;
  }.
End Terms.
