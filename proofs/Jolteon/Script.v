(** Runs written as scripts, which Coq checks by computing every guard. *)

From Coq Require Import ZifyBool.
From Prefin Require Export Jolteon.EndToEnd Btc.Symbolic.

Inductive Move :=
| Learns (block : Block)
| Votes (parent : Block) (round payload : N) (tc : option TcSummary)
| OrderVotes (block : Block)
| TimesOut (round : N)
| RepeatsTimeout (round : N)
(** Round [r], on order votes for [block], or on a QC for its child with this payload. *)
| Finalizes (r : N) (block : Block) (child_payload : option N)
| Receives (sender : Party) (sharing : Path) (x : Statement Block)
| Outputs (sharing : Path) (x : Statement Block)
| Adopts (x : Statement Block).

Section Script.
  Variables (stakes : list N) (corrupt : Parties).

  Definition signed_by_quorum (s : JolteonState) (wanted : Ballot -> bool) : bool :=
    let signer p := corrupt p || existsb (fun '(q, a) => same p q && wanted a) (sent s) in
    is_quorum (sum_over stakes signer) (total stakes).

  Definition has_qc s block : bool := same Genesis block || signed_by_quorum s (same (Vote block)).

  Definition has_tc s (tc : option TcSummary) : bool :=
    match tc with
    | None => true
    | Some tc => signed_by_quorum s (fun a =>
        match a with
        | Timeout round reported => (round =? tc_round tc) && (reported <=? tc_high_qc tc)
        | _ => false
        end)
    end.

  Definition has_commit_proof s block (child_payload : option N) : bool :=
    signed_by_quorum s (same
      match child_payload with
      | None => OrderVote block
      | Some payload => Vote (Child block (round_of block + 1) payload)
      end).

  Lemma signed_by_quorum_sound s wanted :
    signed_by_quorum s wanted = true ->
    exists Q, quorum stakes Q /\
      forall p, Q p = true -> corrupt p = true \/ exists a, wanted a = true /\ In (p, a) (sent s).
  Proof.
    intros big. eexists. split; [exact big|].
    intros p [|([q a] & ? & [<-%same_iff ?]%andb_prop)%existsb_exists]%orb_prop; eauto.
  Qed.

  Lemma same_ballot_sound s a :
    signed_by_quorum s (same a) = true -> quorum_signed stakes corrupt s a.
  Proof.
    intros (Q & big & all)%signed_by_quorum_sound. exists Q. split; [easy|].
    intros p [|(? & <-%same_iff & ?)]%all; [now left|now right].
  Qed.

  Lemma has_qc_sound s block : has_qc s block = true -> certified stakes corrupt s block.
  Proof. intros [<-%same_iff|?%same_ballot_sound]%orb_prop; [now left|now right]. Qed.

  Lemma has_tc_sound s tc summary :
    has_tc s tc = true -> tc = Some summary -> timed_out stakes corrupt s summary.
  Proof.
    intros found ->. apply signed_by_quorum_sound in found as (Q & big & all).
    exists Q. split; [easy|]. intros p [|([| |round reported] & ? & ?)]%all; try easy.
    - exists 0. split; [lia|now left].
    - exists reported. replace (tc_round summary) with round by lia. split; [lia|now right].
  Qed.

  Lemma has_commit_proof_sound s block child :
    has_commit_proof s block child = true -> committed stakes corrupt s block.
  Proof.
    intros votes%same_ballot_sound. destruct child; [|now left].
    eapply by_two_chain; [|exact votes]. unfold is_two_chain, is_next_round. lia.
  Qed.

  Variables (path : Path) (weights : Path -> list N) (threshold : Path -> N).

  (** The deployment on the symbolic cryptosystem. *)
  Definition scripted : Btc :=
    let on tc := set_up stakes corrupt path weights threshold tc (jolteon stakes corrupt) in
    on (symbolic (enough (on (symbolic (fun _ _ => true))))).

  (** Jolteon's guard, the action, and Jolteon's next state. *)
  Definition meaning (s : JolteonState) p (move : Move) : bool * Action scripted * JolteonState :=
    let state := voting s p in
    let by_host := ByHost (b := scripted) in
    match move with
    | Learns block =>
        (has_qc s block, by_host Internal, cast s p (after_qc state (round_of block)) [])
    | Votes parent round payload tc =>
        (has_qc s parent && has_tc s tc && may_vote state round (round_of parent) tc,
         by_host Internal,
         cast s p (after_vote state round (round_of parent)) [Vote (Child parent round payload)])
    | OrderVotes block =>
        (has_qc s block && may_order_vote state (round_of block),
         by_host (Prefinalize p (round_of block, Some block)),
         cast s p (after_qc state (round_of block)) [OrderVote block])
    | TimesOut round =>
        (may_timeout state round,
         by_host Internal,
         cast s p (after_timeout state round) [Timeout round (high_qc state)])
    | RepeatsTimeout round =>
        (last_timeout state =? round,
         by_host Internal,
         cast s p state [Timeout round (high_qc state)])
    | Finalizes r block child =>
        (has_commit_proof s block child && ((0 <? r) && (r <=? round_of block)),
         by_host (Finalize p (r, value_at block r)), s)
    | Receives sender k x => (true, Receive (b := scripted) p sender k x (k, sender, x), s)
    | Outputs k x => (true, Output (b := scripted) p k x, s)
    | Adopts x => (true, Adopt (b := scripted) p x (Some x), s)
    end.

  (** The last state, and whether every move was allowed. *)
  Fixpoint play (s : State scripted) (script : list (Party * Move)) : State scripted * bool :=
    match script with
    | [] => (s, true)
    | (p, move) :: rest =>
        let '(guard, action, next) := meaning (host s) p move in
        if negb (corrupt p) && guard && enabled s action then play (after s action next) rest
        else (s, false)
    end.

  Lemma meaning_sound (s : State scripted) p move action next :
    corrupt p = false -> meaning (host s) p move = (true, action, next) ->
    enabled s action = true ->
    Step s action (after s action next).
  Proof.
    intros good means allowed. apply step_to; [easy|]. clear allowed.
    destruct move; cbn [meaning] in means; injection means; intros <- <-; try easy;
      rewrite ?andb_true_iff; intros guard; exists p; (split; [easy|]).
    - now apply learns_qc, has_qc_sound.
    - destruct guard as [[? ?] ?]. eapply votes; eauto using has_qc_sound, has_tc_sound.
    - destruct guard. apply order_votes; auto using has_qc_sound.
    - now apply times_out.
    - now apply repeats_timeout, N.eqb_eq.
    - destruct guard as [?%has_commit_proof_sound ?]. apply finalizes. exists block.
      repeat split; auto; lia.
  Qed.

  Lemma play_later script : forall s, Later s (fst (play s script)).
  Proof.
    induction script as [|[p move] rest IH]; intros s; [constructor|]. cbn [play].
    destruct (meaning _ _ _) as [[guard action] next] eqn:means.
    destruct (_ && _) eqn:allowed; [|constructor].
    apply andb_prop in allowed as [[good%negb_true_iff ->]%andb_prop allowed].
    eapply reachable_first; [|apply IH]. exists action. eauto using meaning_sound.
  Qed.
End Script.
