(** impl/kernel/src/rondo.rs *)

From Prefin Require Export Kernel.Quorum Kernel.Voting.

Definition MIN_COMMITTEE_SIZE : N := 4.

Inductive Phase := Prepare | PreCommit | Commit.

Record BftState := {
  bft_height : N;
  bft_view : N;
  bft_voted : option Phase;
  bft_high_qc : N;
  bft_lock : N;
}.

Definition at_height (height : N) : BftState :=
  {| bft_height := height; bft_view := 1; bft_voted := None; bft_high_qc := 0; bft_lock := 0 |}.

Definition epoch_of (height batch : N) : N := saturating_sub height 1 / N.max batch 1.

Definition index_of (height batch : N) : N := saturating_sub height 1 mod N.max batch 1.

Definition opens_epoch (height batch : N) : bool := (0 <? height) && (index_of height batch =? 0).

Definition knows_committee (delivered epoch batch : N) : bool :=
  (epoch =? 0) || (0 <? delivered) && (epoch - 1 <=? epoch_of delivered batch).

Definition may_reconfigure (height batch next_size : N) : bool :=
  opens_epoch height batch && (MIN_COMMITTEE_SIZE <=? next_size).

Definition includes_honest_member (parties : list N) (size : N) : bool :=
  let '(least, are_distinct) :=
    fold_left (fun '(least, are_distinct) party => (party + 1, are_distinct && (least <=? party)))
      parties (0, true) in
  are_distinct && (least <=? size) && has_honest_party (len parties) size.

Definition has_enough_dealers (dealers : list N) (size : N) : bool :=
  includes_honest_member dealers size.

Definition has_enough_holders (holders : list N) (size : N) : bool :=
  includes_honest_member holders size.

Definition may_enter_view (state : BftState) (height view : N) : bool :=
  (height =? bft_height state) && (bft_view state <? view).

Definition may_cast (state : BftState) (phase : Phase) (height view : N) : bool :=
  (height =? bft_height state)
  && (view =? bft_view state)
  && match bft_voted state with
     | None => true
     | Some Prepare => match phase with Prepare => false | _ => true end
     | Some PreCommit => match phase with Commit => true | _ => false end
     | Some Commit => false
     end.

Definition unlocks (state : BftState) (qc_view : N) : bool := bft_lock state <? qc_view.

Definition may_prepare
    (state : BftState) (height view : N) (is_locked_block : bool) (qc_view : N) : bool :=
  may_cast state Prepare height view
  && (qc_view <? view)
  && ((bft_lock state =? 0) || is_locked_block || unlocks state qc_view).

Definition may_pre_commit (state : BftState) (height qc_view : N) : bool :=
  may_cast state PreCommit height qc_view.

Definition may_commit (state : BftState) (height qc_view : N) : bool :=
  may_cast state Commit height qc_view.

Definition may_deliver (state : BftState) (height : N) : bool :=
  (height =? bft_height state) && (height <? U64_MAX).

Definition may_release (delivered height : N) : bool := (0 <? height) && (height <=? delivered).

Definition may_output_beacon (last_output delivered height : N) : bool :=
  is_next_round last_output height && (height <=? delivered).

Definition may_leave (delivered last_output epoch batch : N) : bool :=
  (epoch <? epoch_of delivered batch)
  && (epoch <? epoch_of (saturating_add U64_MAX last_output 1) batch).

Definition after_enter_view (state : BftState) (view : N) : BftState :=
  {| bft_height := bft_height state; bft_view := view; bft_voted := None;
     bft_high_qc := bft_high_qc state; bft_lock := bft_lock state |}.

Definition after_prepare (state : BftState) : BftState :=
  {| bft_height := bft_height state; bft_view := bft_view state; bft_voted := Some Prepare;
     bft_high_qc := bft_high_qc state; bft_lock := bft_lock state |}.

Definition after_pre_commit (state : BftState) : BftState :=
  {| bft_height := bft_height state; bft_view := bft_view state; bft_voted := Some PreCommit;
     bft_high_qc := bft_view state; bft_lock := bft_lock state |}.

Definition after_commit (state : BftState) : BftState :=
  {| bft_height := bft_height state; bft_view := bft_view state; bft_voted := Some Commit;
     bft_high_qc := bft_high_qc state; bft_lock := bft_view state |}.

Definition after_deliver (state : BftState) : BftState :=
  at_height (saturating_add U64_MAX (bft_height state) 1).
