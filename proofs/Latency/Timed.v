(** Executions in time, what may be assumed of the network, and GFT, GRT and L_r. *)

From Prefin Require Export Btc.Protocol.

(** Steps may share a time, and time may pass with no step. *)
Record Execution (b : Btc) := {
  state : nat -> State b;
  time : nat -> N;
  starts : state O = Init b;
  advances n : state (S n) = state n \/ exists a, Step (state n) a (state (S n));
  forward n : time n <= time (S n);
}.
Arguments state {b}.
Arguments time {b}.

Definition ErrorFree (b : Btc) : Prop := forall i, corrupt b i = false.

Section Timed.
  Context {b : Btc} (e : Execution b).
  Implicit Types (P : State b -> Prop) (i j : Party) (k : Path) (x : Statement (Msg b)) (r t : N).

  Definition By P t : Prop := exists n, time e n <= t /\ P (state e n).
  Definition First P t : Prop := By P t /\ forall t', By P t' -> t <= t'.

  Definition Prefinalizes j x (s : State b) : Prop := In (j, x) (prefinalized s).
  Definition Releases j k x (s : State b) : Prop := In (j, (k, x)) (released s).
  Definition Holds i k x j (s : State b) : Prop := senders (held s i k x) j = true.
  Definition HasFinalized i r (s : State b) : Prop := r <= last_finalized s i.
  Definition HasOutput i r (s : State b) : Prop := r <= last_output s i.

  (** * What is measured *)

  (** GRT is Definition 7. GFT is when a value is first decided, where Definition 3 has when one is
      first univalent. Over the ideal MBB_FT these agree for a message, and for ⊥ if N = 3t + 1
      and t is corrupt ([univalence_and_threshold]). Otherwise ⊥ may be univalent before it is
      decided ([only_if_fails_for_bottom]). *)
  Definition GFT r : N -> Prop := First (fun s => exists v, Decided s (r, v)).
  Definition GRT r : N -> Prop := First (fun s => exists v, Knows s (r, v)).

  (** Definition 9, L_r = 0: each party outputs round [r] at the time when it finalizes it. *)
  Definition NoLatency r : Prop :=
    forall i t, First (HasFinalized i r) t <-> First (HasOutput i r) t.

  (** * What may be assumed *)

  (** Computation takes no time. *)
  Definition Prompt : Prop :=
    forall n i k r v, enabled (state e n) (Output i k (r, v)) = true ->
    By (HasOutput i r) (time e n).

  Definition SharesTakeAtMost (delay : N) : Prop :=
    forall i j k x t, honest b i = true -> By (Releases j k x) t -> By (Holds i k x j) (t + delay).

  Definition SharesTakeAtLeast (delay : N) : Prop :=
    forall i j k x t, j <> i -> corrupt b j = false -> By (Holds i k x j) t ->
      exists sent, sent + delay <= t /\ By (Releases j k x) sent.

  (** An output for which [i] lacks the shares came from a peer, and took [delay] from when it was
      known. [NoAdoption] implies this. *)
  Definition OutputsTakeAtLeast (delay : N) : Prop :=
    forall n i x sigma, In (i, x, sigma) (outputs (state e n)) ->
      (exists k, In k (sharings (path b)) /\ enough b k (senders (held (state e n) i k x)) = true)
      \/ exists known, known + delay <= time e n /\ By (fun s => Knows s x) known.

  Definition NoAdoption : Prop :=
    forall n, state e (S n) = state e n \/ exists a,
      Step (state e n) a (state e (S n)) /\ match a with Adopt _ _ _ => False | _ => True end.

  (** All honest parties prefinalize [x] at time [t]. *)
  Definition Synchronized x t : Prop := forall i, honest b i = true -> First (Prefinalizes i x) t.

  (** [prefins i x t] are the parties whose PREFIN for [x] has reached [i] by time [t]. *)
  Variable prefins : Party -> Statement (Msg b) -> N -> Parties.

  (** Up to round [r], parties finalize only on t_fin PREFINs (L14). *)
  Definition DirectFinalization r : Prop :=
    forall i q v t, q <= r -> By (fun s => In (i, (q, v)) (finalized s)) t ->
      quorum (stakes b) (prefins i (q, v) t).

  (** A PREFIN brings along whatever its sender released as it prefinalized (L14). *)
  Definition OneMessage : Prop :=
    forall i j x t, honest b i = true -> honest b j = true -> prefins i x t j = true ->
      exists n, Prefinalizes j x (state e n) /\
                forall k, Releases j k x (state e n) -> By (Holds i k x j) t.

  Definition PrefinsTakeAtLeast (delay : N) : Prop :=
    forall i j x t, j <> i -> honest b j = true -> prefins i x t j = true ->
      exists sent, sent + delay <= t /\ By (Prefinalizes j x) sent.
End Timed.

(** A network in which every PREFIN and every share takes [delay], and computation is prompt. *)
Definition Steady {b} (e : Execution b) prefins (delay : N) : Prop :=
  Prompt e /\ SharesTakeAtMost e delay /\ SharesTakeAtLeast e delay
  /\ OneMessage e prefins /\ PrefinsTakeAtLeast e prefins delay.

(** Party [i] finalizes round [r] at one time and outputs it at the other. *)
Definition Times {b} (e : Execution b) (i : Party) (r finalizes outputs : N) : Prop :=
  First e (HasFinalized i r) finalizes /\ First e (HasOutput i r) outputs.
