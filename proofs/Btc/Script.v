(** Runs over the ideal MBB_FT that Coq can compute. *)

From Prefin Require Export Btc.IdealSafety Btc.Invariant.

Section Script.
  Variable base : Btc.
  Notation b := (over_ideal base).
  Implicit Types (s : State b) (a : Action b).

  Definition perform s a : State b :=
    after s a (match a with ByHost e => prefins_of e ++ host s | _ => host s end).

  Definition legal s a : bool :=
    enabled s a
    && match a with ByHost e => ideal_allows (stakes b) (corrupt b) (host s) e | _ => true end.

  Lemma legal_step s a : legal s a = true -> Step s a (perform s a).
  Proof. intros [? ?]%andb_prop. constructor; [easy|now destruct a]. Qed.

  Fixpoint all_legal s (script : list (Action b)) : bool :=
    match script with [] => true | a :: rest => legal s a && all_legal (perform s a) rest end.

  Definition play (script : list (Action b)) : State b := fold_left perform script (Init b).

  Lemma play_reachable script : all_legal (Init b) script = true -> Reachable (play script).
  Proof.
    unfold play, Reachable. generalize (Init b).
    induction script as [|a rest IH]; intros s; [constructor|].
    intros [?%legal_step ?%IH]%andb_prop.
    eapply steps_trans; [eapply step_later|]; eauto.
  Qed.
End Script.
