(** Algorithms 1, 2 and 3 over any consensus, and the properties of Definition 8. *)

From Prefin Require Export Btc.MbbFt.

Record Btc := {
  Msg : Type;
  msg_eq : Eq Msg;
  stakes : list N;
  corrupt : Parties;
  (** [Slow], [Tight] and [Fast] are Algorithms 1, 2 and 3. *)
  path : Path;
  (** Each sharing has its weights and its threshold. *)
  weights : Path -> list N;
  threshold : Path -> N;
  scheme : Scheme (Statement Msg);
  consensus : Consensus Msg;
}.
#[export] Existing Instance msg_eq.

(** The sharing whose share a party has released, at the latest, when it finalizes. *)
Definition final_sharing (path : Path) : Path :=
  match path with Tight => Tight | Slow | Fast => Slow end.

Definition sharings (path : Path) : list Path :=
  match path with Slow => [Slow] | Tight => [Tight] | Fast => [Slow; Fast] end.

Section Assumptions.
  Variable b : Btc.

  Definition honest : Parties := fun i => Nat.ltb i (length (stakes b)) && negb (corrupt b i).

  Definition enough (k : Path) (A : Parties) : bool :=
    reaches_threshold (sum_over (weights b k) A) (threshold b k).

  (** Weight [limit k] takes an honest party on the slow sharing, and a quorum on the others. *)
  Definition SecrecyRules (limit : Path -> N) : Prop :=
    forall k A, In k (sharings (path b)) ->
      reaches_threshold (sum_over (weights b k) A) (limit k) = true ->
      match k with
      | Slow => has_honest_party (sum_over (stakes b) A) (total (stakes b)) = true
      | Tight | Fast => quorum (stakes b) A
      end.

  Definition LivenessRule : Prop :=
    forall A, quorum (stakes b) A -> enough (final_sharing (path b)) A = true.

  Record Sound : Prop := {
    few_corrupt : tolerated (stakes b) (corrupt b);
    mbb_ft : MbbFt (stakes b) (corrupt b) (consensus b);
    robust : Robust (scheme b) enough;
    secrecy_rules : SecrecyRules (threshold b);
  }.

  (** The consensus meets Definition 4 with its "only if". *)
  Definition IdealMbbFt : Prop := OnlyThresholdDecides (stakes b) (corrupt b) (consensus b).
End Assumptions.

(** What the honest parties have done. Corrupt parties have no state: they have released every
    share, and may send anything. *)
Record State (b : Btc) := {
  host : Host (consensus b);
  prefinalized : Log (Statement (Msg b));
  finalized : Log (Statement (Msg b));
  released : Log (Path * Statement (Msg b));
  (** The receiver, what the share is for (L13), the sender and the share. *)
  received : list (Party * (Path * Statement (Msg b)) * (Party * Share (scheme b)));
  outputs : list (Party * Statement (Msg b) * Sigma (scheme b));
}.
Arguments host {b}.
Arguments prefinalized {b}.
Arguments finalized {b}.
Arguments released {b}.
Arguments received {b}.
Arguments outputs {b}.

Inductive Action (b : Btc) :=
| ByHost (e : Event (Msg b))
| Receive (i sender : Party) (k : Path) (x : Statement (Msg b)) (share : Share (scheme b))
| Output (i : Party) (k : Path) (x : Statement (Msg b))
(** [i] outputs what a peer, honest or not, has sent it: [receive_output], then [next_output]. *)
| Adopt (i : Party) (x : Statement (Msg b)) (sigma : Sigma (scheme b)).
Arguments ByHost {b}.
Arguments Receive {b}.
Arguments Output {b}.
Arguments Adopt {b}.

Definition Init (b : Btc) : State b :=
  {| host := host_init (consensus b);
     prefinalized := []; finalized := []; released := []; received := []; outputs := [] |}.

Section Protocol.
  Context {b : Btc}.
  Implicit Types (s t : State b) (a : Action b) (i : Party) (k : Path) (x : Statement (Msg b)).

  Definition last_finalized s : Party -> N := last_round (finalized s).
  Definition last_output s : Party -> N := last_round (map fst (outputs s)).

  Definition prefinalized_before s i (r : N) : Prefinalized :=
    if who (prefinalized s) (r, None) i then Bottom
    else if existsb (fun '(j, (q, _)) => same (i, r) (j, q)) (prefinalized s) then Message
    else Nothing.

  Definition held s i k x : Log (Share (scheme b)) :=
    map snd (filter (fun entry => same (i, (k, x)) (fst entry)) (received s)).

  (** [Knows], below, as a test. *)
  Definition is_known s x : bool :=
    existsb (fun k => enough b k (union (corrupt b) (who (released s) (k, x)))) (sharings (path b)).

  Definition enabled s a : bool :=
    match a with
    | ByHost Internal => true
    | ByHost (Prefinalize i (r, v)) =>
        honest b i
        && may_prefinalize (last_finalized s i) r (prefinalized_before s i r) (is_bottom v)
    | ByHost (Finalize i (r, _)) => honest b i && may_finalize (last_finalized s i) r
    | Receive i j k x share =>
        honest b i && (corrupt b j || who (released s) (k, x) j) && pver (scheme b) k j x share
    | Output i k (r, v) =>
        may_output (last_output s i) (last_finalized s i) r && who (finalized s) (r, v) i
        && existsb (same k) (sharings (path b)) && enough b k (senders (held s i k (r, v)))
    | Adopt i (r, v) sigma =>
        may_output (last_output s i) (last_finalized s i) r && who (finalized s) (r, v) i
        && verify (scheme b) (r, v) sigma
        (* Not a test that [i] makes, but unforgeability: nobody has [sigma] any sooner. *)
        && is_known s (r, v)
    end.

  (** A share leaves in the very step that prefinalizes or finalizes. *)
  Definition releases s a : Log (Path * Statement (Msg b)) :=
    let release i x sharing := match sharing with Some k => [(i, (k, x))] | None => [] end in
    match a with
    | ByHost (Prefinalize i x) => release i x (share_at_prefinalize (path b))
    | ByHost (Finalize i x) => release i x (share_at_finalize (path b) (who (prefinalized s) x i))
    | _ => []
    end.

  Definition after s a (h : Host (consensus b)) : State b := {|
    host := h;
    prefinalized := match a with ByHost e => prefins_of e | _ => [] end ++ prefinalized s;
    finalized := match a with ByHost (Finalize i x) => [(i, x)] | _ => [] end ++ finalized s;
    released := releases s a ++ released s;
    received :=
      match a with
      | Receive i j k x share => [(i, (k, x), (j, share))]
      (* One's own share counts at once (L2). *)
      | _ => map (fun '(i, (k, x)) => (i, (k, x), (i, peval (scheme b) k i x))) (releases s a)
      end ++ received s;
    outputs :=
      match a with
      | Output i k x => [(i, x, comb (scheme b) k x (held s i k x))]
      | Adopt i x sigma => [(i, x, sigma)]
      | _ => []
      end ++ outputs s;
  |}.

  Inductive Step s a : State b -> Prop :=
  | step_to h :
      enabled s a = true ->
      match a with ByHost e => host_step (consensus b) (host s) e h | _ => h = host s end ->
      Step s a (after s a h).

  (** Zero or more steps, all of the [allowed] kind. *)
  Definition Steps (allowed : Action b -> Prop) : State b -> State b -> Prop :=
    reachable (fun s t => exists a, allowed a /\ Step s a t).
  Definition Later : State b -> State b -> Prop := Steps (fun _ => True).
  Definition Reachable : State b -> Prop := Later (Init b).

  Definition Decided s x : Prop := decided (consensus b) (host s) x.

  (** The corrupt parties and the shares sent so far reach weight [limit k] on some sharing. *)
  Definition Exposed (limit : Path -> N) s x : Prop :=
    exists k, In k (sharings (path b)) /\
      reaches_threshold (sum_over (weights b k) (union (corrupt b) (who (released s) (k, x))))
        (limit k) = true.

  (** The adversary knows Eval(x). *)
  Definition Knows : State b -> Statement (Msg b) -> Prop := Exposed (threshold b).

  Definition Agreement s : Prop :=
    forall i j r v v' sigma sigma',
      In (i, (r, v), sigma) (outputs s) -> In (j, (r, v'), sigma') (outputs s) ->
      v = v' /\ sigma = sigma'.

  (** What the adversary knows is decided; no other value, ⊥ included (L9), is ever decided or
      finalized for that round. *)
  Definition Secrecy s : Prop :=
    forall r v, Knows s (r, v) ->
      Decided s (r, v) /\
      forall t v', Later s t ->
        (Decided t (r, v') -> v' = v) /\ (forall i, In (i, (r, v')) (finalized t) -> v' = v).

  (** Secrecy in the words of Definition 8. *)
  Definition OutputSecrecy s : Prop :=
    forall i r v sigma, In (i, (r, v), sigma) (outputs s) ->
      sigma = eval (scheme b) (r, v) /\ forall v', Knows s (r, v') -> v' = v.

  Definition TotalOrder s : Prop :=
    forall newer older i r v sigma r' v' sigma',
      outputs s = newer ++ (i, (r', v'), sigma') :: older -> In (i, (r, v), sigma) older -> r < r'.

  Definition AllFinalized s (r : N) : Prop :=
    forall i, honest b i = true -> r <= last_finalized s i.

  (** Party [i] receives a share from an honest party, or outputs from its shares. *)
  Definition collects i a : Prop :=
    match a with
    | Receive i' sender _ _ _ => i' = i /\ honest b sender = true
    | Output i' _ _ => i' = i
    | ByHost _ | Adopt _ _ _ => False
    end.
End Protocol.
