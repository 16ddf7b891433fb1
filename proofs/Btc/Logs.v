(** Facts about logs and sets of parties. *)

From Prefin Require Export Btc.Types.

Lemma same_iff {X} `{Eq X} (x y : X) : same x y = true <-> x = y.
Proof. unfold same. now destruct (eq_dec x y). Qed.

Lemma existsb_same {X} `{Eq X} (x : X) items : existsb (same x) items = true <-> In x items.
Proof.
  rewrite existsb_exists. split.
  - now intros (y & ? & ->%same_iff).
  - exists x. now rewrite same_iff.
Qed.

Lemma who_In {X} `{Eq X} (log : Log X) x i : who log x i = true <-> In (i, x) log.
Proof. apply existsb_same. Qed.

Lemma senders_In {X} (shares : Log X) j : senders shares j = true <-> exists x, In (j, x) shares.
Proof.
  unfold senders, among. rewrite existsb_exists. split.
  - intros (? & ([? x] & <- & ?)%in_map_iff & ->%PeanoNat.Nat.eqb_eq). now exists x.
  - intros [x sent]. exists j. split; [apply (in_map fst _ _ sent)|apply PeanoNat.Nat.eqb_refl].
Qed.

Lemma union_iff A B i : union A B i = true <-> A i = true \/ B i = true.
Proof. apply orb_true_iff. Qed.

Lemma union_mono C A B : subset A B -> subset (union C A) (union C B).
Proof. intros sub i. rewrite !union_iff. intuition. Qed.

Lemma who_mono {X} `{Eq X} (log log' : Log X) x : incl log log' -> subset (who log x) (who log' x).
Proof. intros sub i. rewrite !who_In. apply sub. Qed.

Lemma reaches_mono amounts limit A B :
  subset A B -> reaches_threshold (sum_over amounts A) limit = true ->
  reaches_threshold (sum_over amounts B) limit = true.
Proof. unfold reaches_threshold. rewrite !N.leb_le. intros ?%(sum_over_mono amounts). lia. Qed.

(** Parties past the end of the list count for nothing. *)
Lemma sum_over_members amounts A B :
  (forall i, (i < length amounts)%nat -> A i = true -> B i = true) ->
  sum_over amounts A <= sum_over amounts B.
Proof.
  intros sub. apply N.nlt_ge. intros (i & member & inA & outB)%sum_over_lt_witness.
  now rewrite sub in outB.
Qed.

Lemma corrupt_no_quorum stakes corrupt A :
  tolerated stakes corrupt -> subset A corrupt -> ~ quorum stakes A.
Proof.
  intros few sub big. destruct (quorum_has_honest _ _ _ few big) as (i & _ & inA%sub & ?).
  congruence.
Qed.

Lemma last_round_ge {M} (log : Log (Statement M)) i r v :
  In (i, (r, v)) log -> r <= last_round log i.
Proof.
  induction log as [|[j [q w]] rest IH]; cbn; [easy|]. unfold same.
  intros [[= -> -> _]|later%IH]; destruct (eq_dec i _); easy || lia.
Qed.

Lemma last_round_In {M} (log : Log (Statement M)) i :
  0 < last_round log i -> exists v, In (i, (last_round log i, v)) log.
Proof.
  induction log as [|[j [q w]] rest IH]; cbn; [easy|]. unfold same.
  destruct (eq_dec i j) as [<-|_].
  - destruct (N.max_spec q (last_round rest i)) as [[_ ->]|[_ ->]]; [intros [v ?]%IH|]; eauto.
  - intros [v ?]%IH. eauto.
Qed.

Lemma last_round_mono {M} (log log' : Log (Statement M)) i :
  incl log log' -> last_round log i <= last_round log' i.
Proof.
  intros sub. destruct (N.eq_0_gt_0_cases (last_round log i)) as [|[v last]%last_round_In]; [lia|].
  apply (last_round_ge _ _ _ v), sub, last.
Qed.

Lemma is_next_round_iff r next : is_next_round r next = true <-> next = r + 1.
Proof. unfold is_next_round. rewrite andb_true_iff, N.ltb_lt, N.eqb_eq. lia. Qed.

(** Each entry is for the round after its party's last one. *)
Inductive consecutive {M} : Log (Statement M) -> Prop :=
| consecutive_nil : consecutive []
| consecutive_cons i v log : consecutive log -> consecutive ((i, (last_round log i + 1, v)) :: log).

Lemma consecutive_gapless {M} (log : Log (Statement M)) i r :
  consecutive log -> 0 < r <= last_round log i -> exists v, In (i, (r, v)) log.
Proof.
  induction 1 as [|j w log _ IH]; cbn; [lia|]. unfold same. intros range.
  destruct (N.le_gt_cases r (last_round log i)).
  - destruct IH as [v ?]; [lia|eauto].
  - destruct (eq_dec i j) as [<-|_]; [|lia].
    replace r with (last_round log i + 1) by lia. eauto.
Qed.

Lemma consecutive_at {M} (newer older : Log (Statement M)) i r v :
  consecutive (newer ++ (i, (r, v)) :: older) -> r = last_round older i + 1.
Proof. induction newer; inversion 1; auto. Qed.

Lemma consecutive_positive {M} (log : Log (Statement M)) i r v :
  consecutive log -> In (i, (r, v)) log -> 0 < r.
Proof. intros ordered (? & ? & ->)%in_split. apply consecutive_at in ordered. lia. Qed.
