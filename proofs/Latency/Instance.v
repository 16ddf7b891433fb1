(** Four honest parties prefinalize round 1 at time 10, and messages take 5. *)

From Prefin Require Export Latency.Schedule Btc.Instance.

Section Schedules.
  Context {b : Btc} (x : Statement (Msg b)).
  Let all := [0; 1; 2; 3]%nat.

  Definition prefinalize_at (t : N) := map (fun i => (t, ByHost (Prefinalize i x))).
  Definition finalize_at (t : N) := map (fun i => (t, ByHost (Finalize i x))).
  Definition output_at (t : N) k := map (fun i => (t, Output i k x)) all.
  Definition deliver_at (t : N) k :=
    flat_map (fun j => map (fun i => (t, deliver i j k x)) (remove eq_dec j all)).

  Definition adopt_at (t : N) i := [(t, Adopt i x (eval (scheme b) x))].

  (** Party 3 adopts the output before any share reaches it. *)
  Definition slow_schedule :=
    prefinalize_at 10 all ++ finalize_at 15 all ++ adopt_at 20 3%nat ++ deliver_at 20 Slow all
    ++ removelast (output_at 20 Slow).

  (** Party 3 is corrupt. It sees shares as they leave, and hands party 0 the output at once. *)
  Definition rushed_schedule :=
    prefinalize_at 10 [0; 1; 2]%nat ++ finalize_at 15 [0; 1; 2]%nat ++ adopt_at 15 0%nat
    ++ map (fun '(i, j) => (20, deliver i j Slow x))
         [(0, 1); (0, 2); (1, 0); (1, 2); (2, 0); (2, 1)]%nat
    ++ map (fun i => (20, Output i Slow x)) [1; 2]%nat.

  (** Party 3 never prefinalizes, so it releases its share when it finalizes. *)
  Definition tight_schedule :=
    prefinalize_at 10 [0; 1; 2]%nat ++ deliver_at 15 Tight [0; 1; 2]%nat ++ finalize_at 15 all
    ++ output_at 15 Tight ++ deliver_at 20 Tight [3]%nat.

  Definition fast_schedule :=
    prefinalize_at 10 all ++ deliver_at 15 Fast all ++ finalize_at 15 all ++ output_at 15 Fast
    ++ deliver_at 20 Slow all.

  (** Party 0 finalizes at time 10, before any other party's PREFIN reaches it. *)
  Definition hasty_schedule :=
    prefinalize_at 10 all ++ finalize_at 10 [0]%nat ++ deliver_at 15 Tight all
    ++ finalize_at 15 [1; 2; 3]%nat ++ output_at 15 Tight.
End Schedules.

Definition block : Statement nat := (1, Some 7%nat).

Ltac computed check := apply check; vm_compute; reflexivity.

Lemma steady_intro base schedule valid delay :
  let e := scheduled base schedule valid in
  Prompt e -> SharesTakeAtMost e delay -> SharesTakeAtLeast e delay ->
  Steady e (steady_prefins base schedule delay) delay.
Proof. unfold Steady. auto 6 using steady_one_message, steady_at_least. Qed.

(** Offers [schedule] as the execution of [b], and checks that its network is steady. *)
Ltac follow b schedule :=
  let base := eval cbv delta [four example] beta in b in
  lazymatch base with over_ideal ?base =>
    let valid := fresh "valid" in
    assert (valid : feasible base (0, Init b) schedule = true) by (vm_compute; reflexivity);
    exists (scheduled base schedule valid), (steady_prefins base schedule 5);
    split; [apply steady_intro;
            [computed check_prompt|computed check_at_most|computed check_at_least]|]
  end.

Theorem slow_execution :
  let b := four 1 Slow nobody in
  Sound b /\ LivenessRule b /\ enough b Slow (union (corrupt b) (only 0%nat)) = false /\
  exists (e : Execution b) prefins, Steady e prefins 5 /\ OutputsTakeAtLeast e 5
    /\ (forall i, honest b i = true -> Times e i 1 15 20)
    /\ forall j t, By e (HasFinalized j 1) t -> 15 <= t.
Proof.
  split; [apply four_sound; auto|]. split; [apply four_live; auto|]. split; [reflexivity|].
  follow (four 1 Slow nobody) (slow_schedule (b := four 1 Slow nobody) block).
  split; [computed check_outputs|].
  match goal with |- ?all /\ _ => assert (times : all) end.
  { intros [|[|[|[|]]]] member; [computed check_times..|discriminate member]. }
  split; [exact times|]. intros j t done. apply (times j); [|exact done].
  destruct (by_finalized _ j 1 1 t ltac:(easy) done) as [v done_v].
  exact (by_finalizer_honest _ _ _ _ done_v).
Qed.

Theorem rushed_output_does_not_wait :
  let b := four 1 Slow (only 3%nat) in
  Sound b /\ enough b Slow (union (corrupt b) (only 0%nat)) = false /\
  exists (e : Execution b) prefins, Steady e prefins 5 /\ Times e 0%nat 1 15 15
    /\ forall j t, By e (HasFinalized j 1) t -> 15 <= t.
Proof.
  split; [apply four_sound; auto|]. split; [reflexivity|].
  follow (four 1 Slow (only 3%nat)) (rushed_schedule (b := four 1 Slow (only 3%nat)) block).
  split; [computed check_times|]. intros j t done.
  destruct (by_finalized _ j 1 1 t ltac:(easy) done) as [v member%by_finalizer_honest].
  match type of done with By ?e _ _ => enough (times : exists out, Times e j 1 15 out) end.
  { destruct times as [out times]. now apply times. }
  destruct j as [|[|[|[|]]]]; [exists 15|exists 20|exists 20|discriminate member..].
  all: computed check_times.
Qed.

Theorem tight_execution :
  let b := four 1 Tight nobody in
  Sound b /\ LivenessRule b /\ IdealMbbFt b /\ ErrorFree b /\
  exists (e : Execution b) prefins, Steady e prefins 5
    /\ DirectFinalization e prefins 1 /\ Times e 3%nat 1 15 15.
Proof.
  split; [apply four_sound; auto|]. split; [apply four_live; auto|].
  split; [apply ideal_only_threshold|]. split; [easy|].
  follow (four 1 Tight nobody) (tight_schedule (b := four 1 Tight nobody) block).
  split; [computed check_direct|computed check_times].
Qed.

Theorem fast_execution :
  let b := four 1 Fast nobody in
  Sound b /\ LivenessRule b /\ IdealMbbFt b /\ ErrorFree b /\ enough b Fast (honest b) = true /\
  exists (e : Execution b) prefins, Steady e prefins 5
    /\ DirectFinalization e prefins 1 /\ Synchronized e (1, Some 7%nat) 10 /\ Times e 0%nat 1 15 15.
Proof.
  split; [apply four_sound; auto|]. split; [apply four_live; auto|].
  split; [apply ideal_only_threshold|]. split; [easy|]. split; [reflexivity|].
  follow (four 1 Fast nobody) (fast_schedule (b := four 1 Fast nobody) block).
  split; [computed check_direct|]. split; [computed check_synchronized|computed check_times].
Qed.

Theorem indirect_finalization_waits :
  exists (e : Execution (four 1 Tight nobody)) prefins, Steady e prefins 5 /\ Times e 0%nat 1 10 15.
Proof.
  follow (four 1 Tight nobody) (hasty_schedule (b := four 1 Tight nobody) block).
  computed check_times.
Qed.
