(** Theorem 1 on four parties: it binds Algorithm 3, spares Algorithm 2, and fails as printed. *)

From Prefin Require Export LowerBound.Univalence Btc.Instance.

Theorem algorithm3_is_bound r v :
  0 < r ->
  let p := view (four 1 Fast (only 3%nat)) four_sec r in
  MeetsAllButH3 p 3 v /\ H3_real_ramp p /\ Definition8 p /\ ~ Univalent p v (start p)
  /\ (forall s, Possible p s -> Univalent p v s <-> Threshold p 3 v s)
  /\ H4_attainable p (Univalent p v) /\ H5_finalizes_alone p v (Univalent p v).
Proof.
  intros positive p. assert (sound : Sound (four 1 Fast (only 3%nat))) by (apply four_sound; auto).
  pose proof (four_sec_rules Fast (only 3%nat)) as rules.
  assert (meets : MeetsAllButH3 p 3 v)
    by exact (ideal_meets_hypotheses _ _ r sound positive rules v).
  assert (either : forall s, Possible p s -> Univalent p v s <-> Threshold p 3 v s).
  { intros s possible. split.
    - exact (univalent_threshold _ _ r sound positive (inhabits O) eq_refl v s possible).
    - exact (threshold_univalent _ _ r sound positive v s possible). }
  split; [easy|]. destruct meets as (_ & _ & _ & (s & possible & final) & finalizes).
  split; [|split; [|split; [|split; [|split]]]].
  - intros k [|[|[|[|[]]]]] [<-|[<-|[]]] _; easy.
  - apply (ideal_meets_definition8 _ _ r sound positive rules), four_live. auto.
  - exact (starts_multivalent _ _ r sound positive v (inhabits O)).
  - exact either.
  - exists s. now rewrite either.
  - intros t h ? ?%either; auto.
Qed.

Theorem algorithm2_is_not r v :
  0 < r ->
  let p := view (four 1 Tight (only 3%nat)) four_sec r in
  MeetsAllButH3 p 3 v /\ ~ H3_real_ramp p /\ forall s, Possible p s ->
  Threshold p 3 v s <-> Rec p v s.
Proof.
  intros positive. assert (sound : Sound (four 1 Tight (only 3%nat))) by (apply four_sound; auto).
  exact (tight_escapes _ _ r sound positive (four_live _ _ _ (or_introl eq_refl)) eq_refl
           (four_sec_rules _ _) v).
Qed.

Lemma four_refutes stake sec rec :
  stake = 1 \/ stake = 10 ->
  let b := four stake Tight (only 3%nat) in
  RampAsPrinted b Tight sec rec ->
  (forall A, enough b Tight A = true -> rec <= sum_over (stakes b) A) ->
  RefutesPrinted b sec rec.
Proof.
  intros stakes b ramp sharp. assert (sound : Sound b) by (apply four_sound; auto).
  assert (live : LivenessRule b) by now apply four_live.
  assert (only_if : IdealMbbFt b) by apply ideal_only_threshold.
  do 5 (split; [easy|]). split; [exact (can_decide_anything _ sound)|]. intros s x reached.
  rewrite (tight_decided_iff_known b sound live only_if eq_refl s x reached). split; [easy|]. split.
  - intros (k & [<-|[]] & big). now apply sharp.
  - intros big. exists Tight. split; [now left|now apply ramp].
Qed.

Theorem printed_theorem1_fails :
  RefutesPrinted (four 1 Tight (only 3%nat)) 2 3 /\
  RefutesPrinted (four 10 Tight (only 3%nat)) 21 30.
Proof.
  split; apply four_refutes; auto; try (split; [easy|]); intros A; each_coalition A.
Qed.

(** With nobody corrupt, two of four parties that begin with ⊥ settle the round below t_fin. *)
Theorem univalent_below_threshold :
  let p := view (four 1 Fast nobody) four_sec 1 in
  exists s, Possible p s /\ Univalent p None s /\ ~ Threshold p 3 None s.
Proof.
  set (b := four 1 Fast nobody). assert (sound : Sound b) by (apply four_sound; auto).
  set (s := play _ (map (fun i => ByHost (b := b) (Prefinalize i (1, None))) [0; 1]%nat) : State b).
  assert (reached : Reachable s) by now apply play_reachable.
  exists s. split; [now apply view_possible|]. split; [|now vm_compute].
  apply (blocked_univalent _ _ 1 sound eq_refl s (among [0; 1]%nat));
    [apply four_live; auto|easy..|].
  intros [|[|]]; cbn; intuition congruence.
Qed.
