(** Timed executions that Coq can compute, and checks of what is assumed about them. *)

From Prefin Require Export Latency.Deadlines Btc.Script.

Section Schedule.
  Variable base : Btc.
  Notation b := (over_ideal base).
  Notation Moment := (N * State b)%type.
  Notation Schedule := (list (N * Action b)).

  (** After the last step of the schedule nothing happens. *)
  Fixpoint moment (now : Moment) (schedule : Schedule) (n : nat) : Moment :=
    match schedule, n with
    | (t, a) :: rest, S n => moment (t, perform base (snd now) a) rest n
    | _, _ => now
    end.

  (** Newest first. *)
  Fixpoint moments (now : Moment) (schedule : Schedule) : list Moment :=
    match schedule with
    | (t, a) :: rest => moments (t, perform base (snd now) a) rest
    | [] => []
    end ++ [now].

  Fixpoint feasible (now : Moment) (schedule : Schedule) : bool :=
    match schedule with
    | (t, a) :: rest =>
        (fst now <=? t) && legal base (snd now) a && feasible (t, perform base (snd now) a) rest
    | [] => true
    end.

  Lemma moment_first now schedule : moment now schedule O = now.
  Proof. now destruct schedule as [|[]]. Qed.

  Lemma moments_In schedule :
    forall now m, In m (moments now schedule) <-> exists n, moment now schedule n = m.
  Proof.
    induction schedule as [|[t a] rest IH]; intros now m; cbn.
    - split; [intros [|[]]; now exists O|intros []; auto].
    - rewrite in_app_iff, IH. split.
      + intros [[n ?]|[|[]]]; [now exists (S n)|now exists O].
      + intros [[|n] ?]; cbn; eauto.
  Qed.

  Lemma feasible_steps schedule : forall now n,
    feasible now schedule = true ->
    let this := moment now schedule n in
    let next := moment now schedule (S n) in
    (snd next = snd this \/ exists a, Step (snd this) a (snd next)) /\ fst this <= fst next.
  Proof.
    induction schedule as [|[t a] rest IH]; intros now n; cbn; [auto using N.le_refl|].
    intros [[?%N.leb_le ?%legal_step]%andb_prop ?]%andb_prop.
    destruct n; [rewrite moment_first; eauto|now apply IH].
  Qed.

  Variable schedule : Schedule.
  Hypothesis valid : feasible (0, Init b) schedule = true.

  Definition scheduled : Execution b := {|
    state n := snd (moment (0, Init b) schedule n);
    time n := fst (moment (0, Init b) schedule n);
    starts := f_equal snd (moment_first _ _);
    advances n := proj1 (feasible_steps _ _ n valid);
    forward n := proj2 (feasible_steps _ _ n valid);
  |}.
  Notation e := scheduled.

  Definition always (test : N -> State b -> bool) : bool :=
    forallb (fun m => test (fst m) (snd m)) (moments (0, Init b) schedule).

  Definition by_time (test : State b -> bool) (t : N) : bool :=
    existsb (fun m => (fst m <=? t) && test (snd m)) (moments (0, Init b) schedule).

  Lemma always_spec test : always test = true -> forall n, test (time e n) (state e n) = true.
  Proof.
    unfold always. rewrite forallb_forall. intros all n. apply all, moments_In. now exists n.
  Qed.

  Lemma by_time_spec test (P : State b -> Prop) t :
    (forall s, test s = true <-> P s) -> by_time test t = true <-> By e P t.
  Proof.
    intros decides. unfold by_time. rewrite existsb_exists. split.
    - intros (? & [n <-]%moments_In & [?%N.leb_le ?%decides]%andb_prop). now exists n.
    - intros (n & ?%N.leb_le & ?%decides). exists (moment (0, Init b) schedule n).
      rewrite moments_In, andb_true_iff. eauto.
  Qed.

  Definition is_first (test : State b -> bool) (t : N) : bool :=
    by_time test t && always (fun t' s => implb (test s) (t <=? t')).

  Lemma is_first_spec test (P : State b -> Prop) t :
    (forall s, test s = true <-> P s) -> is_first test t = true -> First e P t.
  Proof.
    intros decides [?%(by_time_spec _ P) first]%andb_prop; [|easy]. split; [easy|].
    intros t' (n & ? & holds%decides). apply always_spec with (n := n) in first.
    rewrite holds in first. apply N.leb_le in first. lia.
  Qed.

  Definition each_honest (test : Party -> bool) : bool :=
    forallb (fun i => implb (honest b i) (test i)) (seq 0 (length (stakes b))).

  Lemma each_honest_spec test i : each_honest test = true -> honest b i = true -> test i = true.
  Proof.
    unfold each_honest. rewrite forallb_forall. intros all member. specialize (all i).
    rewrite member, in_seq in all. apply honest_iff in member. apply all. lia.
  Qed.

  Lemma check_synchronized x t :
    each_honest (fun i => is_first (fun s => who (prefinalized s) x i) t) = true ->
    Synchronized e x t.
  Proof.
    intros all i first%(each_honest_spec _ _ all). revert first. apply is_first_spec. intros.
    apply who_In.
  Qed.

  Lemma check_prompt :
    always (fun t s => forallb (fun '(i, x) => forallb (fun k =>
      implb (enabled s (Output i k x)) (by_time (fun s' => fst x <=? last_output s' i) t))
      (sharings (path b))) (finalized s)) = true ->
    Prompt e.
  Proof.
    intros all n i k r v guard. pose proof guard as (_ & done & used & _)%output_enabled_iff.
    apply always_spec with (n := n) in all. rewrite forallb_forall in all. specialize (all _ done).
    cbv beta iota in all. rewrite forallb_forall in all. specialize (all _ used).
    rewrite guard in all.
    revert all. apply by_time_spec. intros. apply N.leb_le.
  Qed.

  Lemma check_at_most delay :
    always (fun t s => forallb (fun '(j, (k, x)) =>
      each_honest (fun i => by_time (fun s' => holds s' i k x j) (t + delay)))
      (released s)) = true ->
    SharesTakeAtMost e delay.
  Proof.
    intros all i j k x t member (n & ? & sent). apply always_spec with (n := n) in all.
    rewrite forallb_forall in all. apply all, (each_honest_spec _ i) in sent; [|easy].
    apply (by_mono _ _ (time e n + delay)); [lia|]. revert sent. now apply by_time_spec.
  Qed.

  Lemma check_at_least delay :
    always (fun t s => forallb (fun '(i, (k, x), (j, _)) =>
      same j i || (delay <=? t) && by_time (fun s' => who (released s') (k, x) j) (t - delay))
      (received s)) = true ->
    SharesTakeAtLeast e delay.
  Proof.
    intros all i j k x t other _ (n & ? & [share got]%holds_iff).
    apply always_spec with (n := n) in all.
    rewrite forallb_forall in all.
    apply all, orb_prop in got as [?%same_iff|[?%N.leb_le sent]%andb_prop]; [easy|].
    exists (time e n - delay). split; [lia|]. revert sent. apply by_time_spec. intros. apply who_In.
  Qed.

  Lemma check_outputs delay :
    always (fun t s => forallb (fun '(i, x, _) =>
      existsb (fun k => enough b k (holds s i k x)) (sharings (path b))
      || (delay <=? t) && by_time (fun s' => is_known s' x) (t - delay)) (outputs s)) = true ->
    OutputsTakeAtLeast e delay.
  Proof.
    intros all n i x sigma out. apply always_spec with (n := n) in all.
    rewrite forallb_forall in all.
    apply all, orb_prop in out as [?%existsb_exists|[?%N.leb_le known]%andb_prop]; [now left|right].
    exists (time e n - delay). split; [lia|].
    revert known. apply by_time_spec. intros. apply is_known_iff.
  Qed.

  (** A PREFIN takes exactly [delay], and no time to oneself. *)
  Definition steady_prefins (delay : N) (i : Party) (x : Statement (Msg b)) (t : N) : Parties :=
    fun j => let d := if same j i then 0 else delay in
             (d <=? t) && by_time (fun s => who (prefinalized s) x j) (t - d).

  Lemma steady_prefins_iff delay i x t j :
    steady_prefins delay i x t j = true <->
    exists sent, sent + (if same j i then 0 else delay) <= t /\ By e (Prefinalizes j x) sent.
  Proof.
    unfold steady_prefins. generalize (if same j i then 0 else delay). intros d.
    rewrite andb_true_iff, N.leb_le, (by_time_spec _ (Prefinalizes j x)) by (intros; apply who_In).
    split.
    - intros []. exists (t - d). split; [lia|easy].
    - intros (sent & ? & early). split; [lia|]. revert early. apply by_mono. lia.
  Qed.

  Lemma steady_at_least delay : PrefinsTakeAtLeast e (steady_prefins delay) delay.
  Proof.
    intros i j x t other _. rewrite steady_prefins_iff. unfold same. now destruct (eq_dec j i).
  Qed.

  Lemma steady_one_message delay : SharesTakeAtMost e delay -> OneMessage e (steady_prefins delay).
  Proof.
    intros quick i j x t member _ (sent & arrival & n & ? & ?)%steady_prefins_iff.
    exists n. split; [easy|]. intros k share. unfold same in arrival.
    destruct (eq_dec j i) as [->|].
    - exists n. split; [lia|]. apply holds_own; [apply execution_reachable|easy].
    - apply (by_mono _ _ _ _ arrival), quick; [easy|now exists n].
  Qed.

  Lemma check_direct delay r :
    always (fun t s => forallb (fun '(i, x) =>
      is_quorum (sum_over (stakes b) (steady_prefins delay i x t)) (total (stakes b)))
      (finalized s)) = true ->
    DirectFinalization e (steady_prefins delay) r.
  Proof.
    intros all i q v t _ (n & ? & done). apply always_spec with (n := n) in all.
    rewrite forallb_forall in all. generalize (all _ done). apply quorum_mono. intros j.
    rewrite !steady_prefins_iff. intros (sent & ? & ?). exists sent. split; [lia|easy].
  Qed.

  Lemma check_times i r finalizes outputs :
    is_first (fun s => r <=? last_finalized s i) finalizes
    && is_first (fun s => r <=? last_output s i) outputs = true ->
    First e (HasFinalized i r) finalizes /\ First e (HasOutput i r) outputs.
  Proof. intros [? ?]%andb_prop. split; eapply is_first_spec; eauto; intros; apply N.leb_le. Qed.
End Schedule.
