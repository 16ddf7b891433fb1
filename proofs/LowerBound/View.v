(** Algorithms 1, 2 and 3 as protocols in the sense of Theorem 1. *)

From Prefin Require Export LowerBound.Protocol Btc.Ideal.

Definition actor_of {b} (a : Action b) : Actor :=
  match a with
  | ByHost Internal => None
  | ByHost (Prefinalize i _ | Finalize i _) | Receive i _ _ _ _ | Output i _ _ | Adopt i _ _ =>
      Some i
  end.

(** Round [r] of [b], whose sharing [k] may leak from weight [sec k] on.
    [Leak] is then [Exposed sec], and [Rec] is [Knows]. *)
Definition view (b : Btc) (sec : Path -> N) (r : N) : Protocol := {|
  Value := option (Msg b);
  Config := State b;
  start := Init b;
  moves s actor t := exists a, actor_of a = actor /\ Step s a t;
  party_stakes := stakes b;
  faulty := corrupt b;
  Sharing := Path;
  all_sharings := sharings (path b);
  share_weights := weights b;
  t_sec := sec;
  t_rec := threshold b;
  Pre s v := who (prefinalized s) (r, v);
  Sh k s v := who (released s) (k, (r, v));
  Done s v := who (finalized s) (r, v);
  Out s v := who (map fst (outputs s)) (r, v);
|}.

Definition t_fin (b : Btc) : N := finalization_threshold (total (stakes b)).

(** H1, H2, H4 and H5, for finality by threshold. *)
Definition MeetsAllButH3 (p : Protocol) (t_fin : N) (v : Value p) : Prop :=
  sum_over (party_stakes p) (faulty p) < t_fin /\ H1_growth p v
  /\ H2_secrecy p v (Threshold p t_fin v) /\ H4_attainable p (Threshold p t_fin v)
  /\ H5_finalizes_alone p v (Threshold p t_fin v).

(** A ramp scheme as Definitions 5 and 6 have it: secret below stake [sec], sure from [rec] on. *)
Definition RampAsPrinted (b : Btc) (k : Path) (sec rec : N) : Prop :=
  sec < rec /\
  forall A, (sum_over (stakes b) A < sec -> enough b k A = false)
            /\ (rec <= sum_over (stakes b) A -> enough b k A = true).

(** [b] meets the premises of Theorem 1 as printed, yet finalization and reconstruction always
    coincide, by either wording of Definition 7. *)
Definition RefutesPrinted (b : Btc) (sec rec : N) : Prop :=
  Sound b /\ LivenessRule b /\ IdealMbbFt b /\ sharings (path b) = [Tight]
  /\ RampAsPrinted b Tight sec rec
  /\ (forall r v, 0 < r -> exists s : State b, Reachable s /\ Decided s (r, v))
  /\ forall (s : State b) x, Reachable s ->
       (Decided s x <-> Knows s x) /\
       (Decided s x <->
        rec <= sum_over (stakes b) (union (corrupt b) (who (released s) (Tight, x)))).
