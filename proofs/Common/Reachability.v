(** Runs of a transition system. *)

Section Reachability.
  Context {State : Type} (step : State -> State -> Prop).

  (** [reachable step s t]: zero or more steps lead from [s] to [t]. *)
  Inductive reachable (start : State) : State -> Prop :=
  | reachable_start : reachable start start
  | reachable_step s t : reachable start s -> step s t -> reachable start t.

  Lemma reachable_trans s t u : reachable s t -> reachable t u -> reachable s u.
  Proof. intros first. induction 1; eauto using reachable. Qed.

  Lemma reachable_first s t u : step s t -> reachable t u -> reachable s u.
  Proof. eauto using reachable, reachable_trans. Qed.

  Lemma reachable_invariant (P : State -> Prop) start :
    P start ->
    (forall s t, reachable start s -> P s -> step s t -> P t) ->
    forall s, reachable start s -> P s.
  Proof. intros initially kept. induction 1; eauto. Qed.
End Reachability.
