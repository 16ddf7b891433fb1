(** Runs of Rondo-BFT with B = 2, in which the first block swaps member 2 for member 4. *)

From Prefin Require Export Rondo.Script Rondo.Safety.

Definition old_members : Members := [0; 1; 2; 3]%nat.
Definition new_members : Members := [0; 1; 4; 3]%nat.

Definition swap (corrupt : Parties) : Setup :=
  {| batch := 2; first_members := old_members; corrupt_keys := corrupt |}.

Definition child parent dealers next_members payload : Block :=
  Child parent {| dealers := dealers; next_members := next_members; payload := payload |}.

Definition loser := child Genesis [1; 2] None 10.
Definition block1 := child Genesis [0; 3] (Some new_members) 11.
Definition block2 := child block1 [] None 22.
Definition block3 := child block2 [2; 3] None 33.
Definition rival3 := child block2 [2; 3] None 34.

(** Node 0 alone locks on [loser] in view 1. In view 2 the others prepare [block1]. *)
Definition until_locked : Script :=
  each [0; 1]%nat [Prepares 1 1 loser 0; PreCommits 1 1 loser] ++ each [0]%nat [Commits 1 1 loser]
  ++ each [0; 1; 2]%nat [EntersView 1 2] ++ each [1; 2]%nat [Prepares 1 2 block1 0]
  ++ each [0; 1]%nat [EntersView 1 3].

(** That prepareQC unlocks node 0 in view 3. Node 4, not yet a member, follows on commitQCs. *)
Definition until_swap : Script :=
  each [0; 1]%nat (three_votes 3 block1 2) ++ each [0; 1; 2]%nat [Delivers 1 3 block1]
  ++ each [1; 2]%nat (three_votes 1 block2 0) ++ each [0; 1; 2]%nat [Delivers 2 1 block2]
  ++ each [4]%nat [Delivers 1 3 block1; Delivers 2 1 block2].

(** The new committee commits [block3]. The leaver, node 2, delivers it too, and node 1 lags. *)
Definition past_swap : Script :=
  each [0; 4]%nat (three_votes 1 block3 0) ++ each [0; 2; 4]%nat [Delivers 3 1 block3].

(** Node 3 is corrupt, and every quorum needs it. *)
Example swap_runs :
  let r := swap (only 3%nat) in
  exists before s, Run r before /\ reachable (rondo_step r) before s /\ Run r s
    /\ locked (nodes before 0%nat) = Some loser /\ bft_view (bft (nodes before 0%nat)) = 3
    /\ allowed r before 0%nat (Prepares 1 3 block1 0) = false
    /\ allowed r before 0%nat (Prepares 1 3 block1 2) = true
    /\ FaultsAreTolerated r s /\ replays r s block3 /\ tolerated_along r block3 = true
    /\ map (fun p => tip (nodes s p)) [0; 1; 2; 4]%nat = [block3; block2; block3; block3]
    /\ map (voters r) [Genesis; block1; block2] = [old_members; old_members; new_members]
    /\ knows_committee (height_of block2) 1 (batch r) = true
    /\ opens_epoch (height_of block3) (batch r) = true.
Proof.
  intros r. pose (before := play r rondo_init until_locked).
  pose (s := play r before (until_swap ++ past_swap)).
  assert (run : Run r s) by (eapply reachable_trans; apply play_later).
  exists before, s. do 2 (split; [apply play_later|]). split; [exact run|].
  repeat apply conj; try (vm_compute; reflexivity).
  - intros p. do 5 (destruct p as [|p]; [now vm_compute|]). now vm_compute.
  - replace block3 with (tip (nodes s 0%nat)) by now vm_compute.
    apply (delivered_replays r s run 0%nat). constructor.
Qed.

(** The bound is needed of every committee. With the joiner corrupt too, the first committee still
    meets it, and the second forks. *)
Example corrupt_joiner_forks :
  let r := swap (among [3; 4]%nat) in
  tolerates r old_members = true /\
  exists s, Run r s /\ tip (nodes s 0%nat) = block3 /\ tip (nodes s 1%nat) = rival3.
Proof.
  intros r. split; [easy|].
  exists (play r rondo_init (
    each [0; 1]%nat (three_votes 1 block1 0 ++ [Delivers 1 1 block1])
    ++ each [0; 1]%nat (three_votes 1 block2 0 ++ [Delivers 2 1 block2])
    ++ each [0]%nat (three_votes 1 block3 0 ++ [Delivers 3 1 block3])
    ++ each [1]%nat (three_votes 1 rival3 0 ++ [Delivers 3 1 rival3]))).
  split; [apply play_later|now vm_compute].
Qed.

(** "Ever" is needed too. Whoever gets three keys of the first committee, however long after it
    has served, can lead outsiders to rival chains on which no honest node has voted. *)
Example old_keys_mislead_outsiders :
  let r := swap (among [1; 2; 3]%nat) in
  replays r rondo_init block1 /\ replays r rondo_init loser.
Proof. split; apply (replays_child _ _ _ _ 1); constructor. Qed.
