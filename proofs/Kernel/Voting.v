(** impl/kernel/src/voting.rs *)

From Prefin Require Export Kernel.Machine.

Record VotingState := { last_voted : N; last_timeout : N; high_qc : N }.

Record TcSummary := { tc_round : N; tc_high_qc : N }.

Definition is_next_round (round next : N) : bool := (0 <? next) && (next - 1 =? round).

Definition is_justified (round qc_round : N) (tc : option TcSummary) : bool :=
  is_next_round qc_round round
  || match tc with
     | Some tc =>
         is_next_round (tc_round tc) round && (tc_high_qc tc <=? qc_round) && (qc_round <? round)
     | None => false
     end.

Definition may_vote (state : VotingState) (round qc_round : N) (tc : option TcSummary) : bool :=
  (last_voted state <? round)
  && (last_timeout state <? round)
  && (high_qc state <? round)
  && is_justified round qc_round tc.

Definition may_order_vote (state : VotingState) (round : N) : bool := last_timeout state <? round.

Definition may_timeout (state : VotingState) (round : N) : bool :=
  (last_voted state <=? round) && (last_timeout state <? round) && (high_qc state <? round).

Definition is_two_chain (parent_round child_round : N) : bool :=
  is_next_round parent_round child_round.

Definition after_qc (state : VotingState) (qc_round : N) : VotingState :=
  {| last_voted := last_voted state;
     last_timeout := last_timeout state;
     high_qc := if high_qc state <? qc_round then qc_round else high_qc state |}.

Definition after_vote (state : VotingState) (round qc_round : N) : VotingState :=
  let state := after_qc state qc_round in
  {| last_voted := round; last_timeout := last_timeout state; high_qc := high_qc state |}.

Definition after_timeout (state : VotingState) (round : N) : VotingState :=
  {| last_voted := last_voted state; last_timeout := round; high_qc := high_qc state |}.
