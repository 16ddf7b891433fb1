(** Facts about chains, and about the committees that they fix. *)

From Coq Require Import ZifyBool.
From Prefin Require Export Btc.Logs Rondo.Protocol.

Lemma extends_height a b : extends a b -> height_of b <= height_of a.
Proof. induction 1; cbn; lia. Qed.

Lemma extends_trans a b c : extends a b -> extends b c -> extends a c.
Proof. induction 1; auto using extends. Qed.

Lemma ancestor_at a height : height <= height_of a -> exists b, extends a b /\ height_of b = height.
Proof.
  induction a as [|parent IH contents]; intros below.
  - exists Genesis. split; [constructor|cbn in *; lia].
  - destruct (N.eq_dec (height_of (Child parent contents)) height); [eauto using extends|].
    destruct IH as (b & ? & ?); [cbn in *; lia|eauto using extends].
Qed.

Lemma is_child_inv block parent :
  is_child block parent = true -> exists contents, block = Child parent contents.
Proof. destruct block; [easy|]. intros ->%same_iff. eauto. Qed.

Lemma tolerated_along_prefix r a b :
  extends a b -> tolerated_along r a = true -> tolerated_along r b = true.
Proof. induction 1; [easy|]. intros [? _]%andb_prop. auto. Qed.

Lemma opens_later_epoch earlier height B :
  0 < earlier < height -> opens_epoch height B = true -> epoch_of earlier B < epoch_of height B.
Proof.
  unfold opens_epoch, index_of, epoch_of, saturating_sub. intros order [_ first%N.eqb_eq]%andb_prop.
  assert (positive : N.max B 1 <> 0) by lia.
  apply N.div_lt_upper_bound; [easy|]. apply N.div_exact in first; [|easy]. rewrite <- first. lia.
Qed.

(** The kernel's [knows_committee] is right: no later block changes a known committee. *)
Lemma committee_is_fixed r chain later epoch :
  knows_committee (height_of chain) epoch (batch r) = true -> extends later chain ->
  committee r later epoch = committee r chain epoch.
Proof.
  intros known. induction 1 as [|parent contents chain above%extends_height IH]; [easy|].
  rewrite <- IH by easy. cbn [committee height_of]. unfold knows_committee in known.
  pose proof (opens_later_epoch (height_of chain) (height_of parent + 1) (batch r)).
  now replace (_ && _) with false by lia.
Qed.

(** A node always knows the committee of the height that it works on. *)
Lemma voters_are_known height B : knows_committee height (epoch_of (height + 1) B) B = true.
Proof.
  unfold knows_committee, epoch_of, saturating_sub. rewrite N.add_sub.
  assert (positive : N.max B 1 <> 0) by lia.
  destruct (N.eq_0_gt_0_cases height) as [->|]; [now rewrite N.div_0_l|].
  apply orb_true_intro. right. apply andb_true_intro. split; [lia|].
  apply N.leb_le, N.le_sub_le_add_r.
  rewrite <- N.div_add by easy. apply N.div_le_mono; lia.
Qed.
