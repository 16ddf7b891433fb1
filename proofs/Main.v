(** Every main theorem, stated in full. [make] fails unless each is closed under the global context.

    An [Example] shows that the hypotheses of the theorems above it can be met. Each part names the
    files that define its terms; no other file needs reading. All parts use Kernel/ (the Rust kernel
    in Gallina), Common/Stake.v and Common/Reachability.v. Theorem and definition numbers are those
    of "The Latency Price of Threshold Cryptosystem in Blockchains"; L1 to L14 are its errata. *)

From Prefin Require Import Btc.Safety Btc.Instance LowerBound.Instance.
From Prefin Require Import Latency.Latency Latency.Instance.

(** * Algorithms 1, 2 and 3, over any MBB_FT

    Terms: Btc/Types.v, Btc/MbbFt.v, Btc/Protocol.v.
    Terms of the examples: Btc/Ideal.v, Btc/Symbolic.v, Btc/Examples.v. *)

(** The safety parts of Theorems 4 and 7. *)
Theorem agreement : forall b, Sound b -> forall s : State b, Reachable s -> Agreement s.
Proof. exact btc_agreement. Qed.

Theorem secrecy : forall b, Sound b -> forall s : State b, Reachable s -> Secrecy s.
Proof. exact btc_secrecy. Qed.

Theorem output_secrecy : forall b, Sound b -> forall s : State b, Reachable s -> OutputSecrecy s.
Proof. exact btc_output_secrecy. Qed.

Theorem total_order : forall b (s : State b), Reachable s -> TotalOrder s.
Proof. exact btc_total_order. Qed.

(** The heart of Termination. Once all honest parties have finalized, their shares suffice; ... *)
Theorem honest_shares_suffice :
  forall b, Sound b -> LivenessRule b ->
  let k := final_sharing (path b) in
  forall (s : State b) i r v, Reachable s -> AllFinalized s r -> In (i, (r, v)) (finalized s) ->
    enough b k (who (released s) (k, (r, v))) = true.
Proof. exact shares_suffice. Qed.

(** ... a party that has received them may output its next round; ... *)
Theorem output_is_enabled :
  forall b, Sound b -> LivenessRule b ->
  let k := final_sharing (path b) in
  forall (s : State b) i r v, Reachable s -> AllFinalized s r -> In (i, (r, v)) (finalized s) ->
    r = last_output s i + 1 ->
    subset (who (released s) (k, (r, v))) (senders (held s i k (r, v))) ->
    enabled s (Output i k (r, v)) = true.
Proof. exact output_enabled. Qed.

(** ... and it can empty its queue with no help from the consensus or from a corrupt party. *)
Theorem output_is_reachable :
  forall b, Sound b -> LivenessRule b ->
  forall (s : State b) i r, Reachable s -> AllFinalized s r -> honest b i = true ->
    exists t, Steps (collects i) s t /\ r <= last_output t i.
Proof. exact output_follows. Qed.

Example ideal_mbb_ft :
  forall M (eq : Eq M) stakes corrupt, tolerated stakes corrupt ->
  MbbFt (M := M) stakes corrupt (ideal stakes corrupt)
  /\ OnlyThresholdDecides (M := M) stakes corrupt (ideal stakes corrupt).
Proof. exact (fun M eq s c few => conj (ideal_is_mbb_ft s c few) (ideal_only_threshold s c)). Qed.

(** On each path, the run of L1: party 0 has output ⊥, and party 1 is about to. *)
Example each_path_outputs :
  forall path,
  let b := four 1 path (only 3%nat) in
  let k := final_sharing path in
  Sound b /\ LivenessRule b /\
  exists s : State b,
    Reachable s /\ AllFinalized s 1 /\ Knows s (1, None)
    /\ outputs s = [(0%nat, (1, None), Some (1, None))]
    /\ In (1%nat, (1, None)) (finalized s) /\ 1 = last_output s 1%nat + 1
    /\ subset (who (released s) (k, (1, None))) (senders (held s 1%nat k (1, None))).
Proof. exact four_runs. Qed.

(** With unequal stakes, two parties output one round, and one party two rounds. *)
Example weighted_outputs :
  Sound five /\ LivenessRule five /\
  exists s : State five, Reachable s /\
    outputs s = [(0%nat, (2, None), Some (2, None));
                 (4%nat, (1, Some 7%nat), Some (1, Some 7%nat));
                 (0%nat, (1, Some 7%nat), Some (1, Some 7%nat))].
Proof. exact five_runs. Qed.

(** * The ramp lower bound, over any protocol

    Terms: LowerBound/Protocol.v. Algorithms 1 to 3 in those terms: LowerBound/View.v. *)

(** Theorem 1 (i): in every run, reconstruction strictly follows global finalization, ... *)
Theorem ramp_lower_bound :
  forall p v, H1_growth p v -> H3_real_ramp p ->
  forall Fin, ~ Fin (start p) -> H2_secrecy p v Fin -> RecFollowsFin p v Fin.
Proof. exact rec_follows_fin. Qed.

(** ... and there is such a run. *)
Theorem ramp_gap_exists :
  forall p v, H1_growth p v -> H3_real_ramp p ->
  forall Fin, ~ Fin (start p) -> H2_secrecy p v Fin -> H4_attainable p Fin ->
  exists s, Possible p s /\ Fin s /\ ~ Rec p v s.
Proof. exact fin_without_rec. Qed.

(** Theorem 1 (ii): some honest party finalizes, and then waits a message delay. *)
Theorem ramp_costs_a_delay :
  forall p v, H1_growth p v -> H3_real_ramp p ->
  forall Fin, ~ Fin (start p) -> H2_secrecy p v Fin -> H4_attainable p Fin ->
  H5_finalizes_alone p v Fin -> SomeoneWaits p v.
Proof. exact someone_waits. Qed.

(** Lemma 1: nothing leaks before its value is univalent. *)
Theorem lemma1 : forall p v, H1_growth p v -> Definition8 p -> H2_secrecy p v (Univalent p v).
Proof. exact leak_univalent. Qed.

(** Theorem 1 with H2 derived from Definition 8: for finality as univalence, ... *)
Theorem ramp_by_univalence :
  forall p v, H1_growth p v -> H3_real_ramp p -> ~ Univalent p v (start p) -> Definition8 p ->
  RecFollowsFin p v (Univalent p v) /\
  (H4_attainable p (Univalent p v) -> H5_finalizes_alone p v (Univalent p v) -> SomeoneWaits p v).
Proof. exact ramp_bound_univalent. Qed.

(** ... and as the threshold, given the "only if" of Definition 4. *)
Theorem ramp_by_threshold :
  forall p v, H1_growth p v -> H3_real_ramp p ->
  forall t_fin, sum_over (party_stakes p) (faulty p) < t_fin -> Definition8 p ->
  (forall s, Possible p s -> Univalent p v s -> Threshold p t_fin v s) ->
  RecFollowsFin p v (Threshold p t_fin v) /\
  (H4_attainable p (Threshold p t_fin v) -> H5_finalizes_alone p v (Threshold p t_fin v) ->
   SomeoneWaits p v).
Proof. exact ramp_bound_threshold. Qed.

(** Over any MBB_FT, each algorithm meets H1, and H2 with [Decided] for finality. *)
Theorem algorithms_meet_h1_h2 :
  forall b sec r v, Sound b -> SecrecyRules b sec ->
  H1_growth (view b sec r) v /\ H2_secrecy (view b sec r) v (fun s => Decided s (r, v)).
Proof. exact view_meets_h1_h2. Qed.

(** Over the ideal MBB_FT, in every round, it meets all but H3, which is about thresholds alone. *)
Theorem algorithms_meet_hypotheses :
  forall base sec r, let b := over_ideal base in Sound b -> 0 < r -> SecrecyRules b sec ->
  forall v, MeetsAllButH3 (view b sec r) (t_fin b) v.
Proof. exact ideal_meets_hypotheses. Qed.

Theorem algorithms_meet_definition8 :
  forall base sec r, let b := over_ideal base in Sound b -> 0 < r -> SecrecyRules b sec ->
  LivenessRule b -> Definition8 (view b sec r).
Proof. exact ideal_meets_definition8. Qed.

(** The threshold makes a value univalent. The converse holds for a message, and for ⊥ if
    N = 3t + 1 and t is corrupt. *)
Theorem univalence_and_threshold :
  forall base sec r, let b := over_ideal base in let p := view b sec r in Sound b -> 0 < r ->
  forall v s, Possible p s ->
    (Threshold p (t_fin b) v s -> Univalent p v s) /\
    (v <> None \/ inhabited (Msg b) /\ total (stakes b) = 3 * sum_over (stakes b) (corrupt b) + 1 ->
     Univalent p v s -> Threshold p (t_fin b) v s).
Proof. exact univalent_iff_threshold. Qed.

(** Algorithm 2 escapes the bound by its tight thresholds alone. *)
Theorem algorithm2_escapes :
  forall base sec r, let b := over_ideal base in let p := view b sec r in
  Sound b -> 0 < r -> LivenessRule b -> path b = Tight -> SecrecyRules b sec ->
  forall v, MeetsAllButH3 p (t_fin b) v /\ ~ H3_real_ramp p /\
    forall s, Possible p s -> Threshold p (t_fin b) v s <-> Rec p v s.
Proof. exact tight_escapes. Qed.

(** Algorithm 3 with the ramps (2, 3) and (3, 4) meets every hypothesis, for both notions. *)
Example algorithm3_instance :
  forall r v, 0 < r ->
  let p := view (four 1 Fast (only 3%nat)) four_sec r in
  MeetsAllButH3 p 3 v /\ H3_real_ramp p /\ Definition8 p /\ ~ Univalent p v (start p)
  /\ (forall s, Possible p s -> Univalent p v s <-> Threshold p 3 v s)
  /\ H4_attainable p (Univalent p v) /\ H5_finalizes_alone p v (Univalent p v).
Proof. exact algorithm3_is_bound. Qed.

Example algorithm2_instance :
  forall r v, 0 < r ->
  let p := view (four 1 Tight (only 3%nat)) four_sec r in
  MeetsAllButH3 p 3 v /\ ~ H3_real_ramp p /\
  forall s, Possible p s -> Threshold p 3 v s <-> Rec p v s.
Proof. exact algorithm2_is_not. Qed.

Example ramp_rules_instance : forall path corrupt, SecrecyRules (four 1 path corrupt) four_sec.
Proof. exact four_sec_rules. Qed.

(** L10: Theorem 1 as printed fails for 3-of-4 shares taken as a (2, 3) ramp, and for stakes
    10, 10, 10, 10 with thresholds (21, 30). *)
Theorem theorem1_as_printed_fails :
  RefutesPrinted (four 1 Tight (only 3%nat)) 2 3 /\
  RefutesPrinted (four 10 Tight (only 3%nat)) 21 30.
Proof. exact printed_theorem1_fails. Qed.

(** With fewer than t corrupt, ⊥ can be univalent below the threshold even in the ideal MBB_FT. *)
Theorem only_if_fails_for_bottom :
  let p := view (four 1 Fast nobody) four_sec 1 in
  exists s, Possible p s /\ Univalent p None s /\ ~ Threshold p 3 None s.
Proof. exact univalent_below_threshold. Qed.

(** * Latency

    Terms: Latency/Timed.v. *)

Theorem theorem5 :
  forall b (e : Execution b), Sound b -> LivenessRule b -> IdealMbbFt b -> path b = Tight ->
  forall r t, GFT e r t <-> GRT e r t.
Proof. exact tight_gft_is_grt. Qed.

Theorem theorem6 :
  forall b (e : Execution b) prefins r,
  LivenessRule b -> path b = Tight -> ErrorFree b -> Prompt e ->
  DirectFinalization e prefins r -> OneMessage e prefins -> NoLatency e r.
Proof. exact tight_no_latency. Qed.

Example tight_instance :
  let b := four 1 Tight nobody in
  Sound b /\ LivenessRule b /\ IdealMbbFt b /\ ErrorFree b /\
  exists (e : Execution b) prefins, Steady e prefins 5
    /\ DirectFinalization e prefins 1 /\ Times e 3%nat 1 15 15.
Proof. exact tight_execution. Qed.

(** L14: Theorem 6 fails without [DirectFinalization]. *)
Theorem theorem6_needs_direct_finalization :
  exists (e : Execution (four 1 Tight nobody)) prefins, Steady e prefins 5 /\ Times e 0%nat 1 10 15.
Proof. exact indirect_finalization_waits. Qed.

Theorem theorem8 :
  forall b (e : Execution b), Sound b -> forall r v t,
  IdealMbbFt b -> path b = Fast -> enough b Fast (union (corrupt b) (honest b)) = true ->
  Synchronized e (r, v) t -> GFT e r t /\ GRT e r t.
Proof. exact fast_gft_is_grt. Qed.

Theorem theorem9 :
  forall b (e : Execution b), Sound b -> forall prefins delay r,
  LivenessRule b -> path b = Fast -> ErrorFree b -> enough b Fast (honest b) = true ->
  Prompt e -> DirectFinalization e prefins r ->
  PrefinsTakeAtLeast e prefins delay -> SharesTakeAtMost e delay ->
  (forall q, 0 < q <= r -> exists v t, Synchronized e (q, v) t) -> NoLatency e r.
Proof. exact fast_no_latency. Qed.

Example fast_instance :
  let b := four 1 Fast nobody in
  Sound b /\ LivenessRule b /\ IdealMbbFt b /\ ErrorFree b /\ enough b Fast (honest b) = true /\
  exists (e : Execution b) prefins, Steady e prefins 5
    /\ DirectFinalization e prefins 1 /\ Synchronized e (1, Some 7%nat) 10 /\ Times e 0%nat 1 15 15.
Proof. exact fast_execution. Qed.

(** On the slow path nobody outputs within a message delay of the first finalization, ... *)
Theorem slow_path_takes_a_delay :
  forall b (e : Execution b) delay r first i t,
  path b = Slow -> SharesTakeAtLeast e delay ->
  enough b Slow (union (corrupt b) (only i)) = false ->
  0 < r -> (forall j t', By e (HasFinalized j r) t' -> first <= t') ->
  By e (HasOutput i r) t -> first + delay <= t.
Proof. exact slow_waits_delay. Qed.

(** ... and on every path all output within one of the last, whatever the corrupt parties do. *)
Theorem one_delay_suffices :
  forall b (e : Execution b), Sound b -> forall delay r t i,
  LivenessRule b -> Prompt e -> SharesTakeAtMost e delay ->
  (forall j, honest b j = true -> By e (HasFinalized j r) t) ->
  honest b i = true -> By e (HasOutput i r) (t + delay).
Proof. exact output_within_delay. Qed.

Example slow_instance :
  let b := four 1 Slow nobody in
  Sound b /\ LivenessRule b /\ enough b Slow (union (corrupt b) (only 0%nat)) = false /\
  exists (e : Execution b) prefins, Steady e prefins 5
    /\ (forall i, honest b i = true -> Times e i 1 15 20)
    /\ forall j t, By e (HasFinalized j 1) t -> 15 <= t.
Proof. exact slow_execution. Qed.

(** * The rounding check

    Terms: [well_formed] and [keeps_rules] in Rounding/Check.v, [coalition_of] in Common/Counting.v,
    and the top of Rounding/Plan.v. [A] ranges over all coalitions. *)

From Prefin Require Import Rounding.NoPanic Rounding.Instance Jolteon.Instance.

(** The machine bounds: at most 1,000,000 validators and a total stake of at most 2^126. *)
Theorem committee_bounds :
  forall stakes committee,
  committee_new stakes = inl committee <->
  len stakes <= MAX_SIZE /\ 0 < total stakes <= MAX_TOTAL /\
  committee = {| committee_stakes := stakes; committee_total := total stakes |}.
Proof. exact committee_new_iff. Qed.

Theorem coalition_is_exact :
  forall stakes committee, committee_new stakes = inl committee -> forall parties,
  coalition_is_quorum (coalition_of committee parties) = true <-> quorum stakes (among parties).
Proof. exact coalition_counts_quorums. Qed.

Theorem quorums_intersect :
  forall stakes corrupt A B, tolerated stakes corrupt -> quorum stakes A -> quorum stakes B ->
  exists p, (p < length stakes)%nat /\ A p = true /\ B p = true /\ corrupt p = false.
Proof. exact quorum_intersection. Qed.

Theorem accepts_plan_is_exact :
  forall stakes committee weights, committee_new stakes = inl committee -> forall slow fast,
  accepts_plan committee weights slow fast = true <->
  well_formed stakes weights /\ forall A, keeps_rules stakes weights slow fast A.
Proof. exact accepts_plan_iff. Qed.

Theorem keeps_secret_is_exact :
  forall stakes committee weights, committee_new stakes = inl committee -> forall threshold below,
  keeps_secret committee weights threshold below = true <->
  well_formed stakes weights /\
  forall A, sum_over stakes A < below -> sum_over weights A < threshold.
Proof. exact keeps_secret_iff. Qed.

Theorem reconstructs_is_exact :
  forall stakes committee weights, committee_new stakes = inl committee -> forall threshold from,
  reconstructs committee weights threshold from = true <->
  well_formed stakes weights /\
  forall A, from <= sum_over stakes A -> threshold <= sum_over weights A.
Proof. exact reconstructs_iff. Qed.

Theorem is_tight_is_exact :
  forall stakes committee weights, committee_new stakes = inl committee -> forall threshold,
  is_tight committee weights threshold = true <->
  well_formed stakes weights /\ forall A, threshold <= sum_over weights A <-> quorum stakes A.
Proof. exact is_tight_iff. Qed.

(** An accepted plan gives the hypotheses on weights of the first part, over any consensus. *)
Theorem accepted_plan_gives_hypotheses :
  forall M (eq : Eq M) stakes committee corrupt weights plan tc host,
  committee_new stakes = inl committee -> accepted committee weights plan = true ->
  let b := deploy (M := M) stakes corrupt weights plan tc host in
  SecrecyRules b (threshold b) /\ LivenessRule b.
Proof. exact @accepted_plan_keeps_rules. Qed.

(** The knapsack's indices and sums stay in range. Rounding/NoPanic.v has the other operations. *)
Theorem knapsack_stays_in_range :
  forall stakes weights given,
  let cap := N.min given MAX_TOTAL_WEIGHT in
  let size := table_len (least_stakes stakes weights given) in
  cap + 1 <= U32_MAX /\ 0 < size /\
  forall step weight, step < cap -> cap - step < size /\ saturating_sub (cap - step) weight < size.
Proof. exact least_stakes_no_panic. Qed.

Theorem complement_never_underflows :
  forall stakes committee weights blocking others, committee_new stakes = inl committee ->
  least_revealing_stake committee weights blocking = Some others ->
  others <= committee_total committee.
Proof. exact greatest_failing_stake_no_panic. Qed.

(** Stakes 30, 25, 25, 20 and weights 3, 2, 2, 2. *)
Example plans_instance :
  committee_new small_stakes = inl small_committee /\
  map (accepted small_committee small_weights) [SlowPlan 4; TightPlan 6; FastPlan 4 7]
    = [true; true; true] /\
  map (accepted small_committee small_weights) [SlowPlan 3; SlowPlan 7; TightPlan 7; FastPlan 4 5]
    = [false; false; false; false].
Proof. exact plans_accepted_and_refused. Qed.

Example bounds_instance :
  least_revealing_stake small_committee small_weights 7 = Some 75 /\
  greatest_failing_stake small_committee small_weights 7 = Some 70 /\
  keeps_secret small_committee small_weights 7 75 = true /\
  keeps_secret small_committee small_weights 7 76 = false /\
  reconstructs small_committee small_weights 7 71 = true /\
  reconstructs small_committee small_weights 7 70 = false.
Proof. exact extreme_coalitions. Qed.

(** * Jolteon with order votes

    Terms: Jolteon/Types.v, Jolteon/Protocol.v. The run: the top of Jolteon/Instance.v. *)

(** Definition 4, repaired, for any stakes and any number of rounds. *)
Theorem jolteon_meets_definition4 :
  forall stakes corrupt, tolerated stakes corrupt -> MbbFt stakes corrupt (jolteon stakes corrupt).
Proof. exact jolteon_is_mbb_ft. Qed.

Theorem jolteon_prefinalizes_one_block :
  forall stakes corrupt, tolerated stakes corrupt -> forall prefins s p q r v w,
  history (jolteon stakes corrupt) prefins s -> In (p, (r, v)) prefins -> In (q, (r, w)) prefins ->
  v = w /\ v <> None.
Proof. exact prefinalizations_agree. Qed.

Theorem jolteon_never_forks :
  forall stakes corrupt, tolerated stakes corrupt -> forall prefins s a b,
  history (jolteon stakes corrupt) prefins s ->
  committed stakes corrupt s a -> committed stakes corrupt s b -> extends a b \/ extends b a.
Proof. exact commits_form_a_chain. Qed.

(** The closing theorem: for an accepted plan, Jolteon with the fast path keeps Agreement, Secrecy
    and Total Order. *)
Theorem jolteon_with_fast_path :
  forall stakes committee corrupt weights slow fast tc,
  let b := deploy stakes corrupt weights (FastPlan slow fast) tc (jolteon stakes corrupt) in
  committee_new stakes = inl committee ->
  accepts_plan committee weights slow (Some fast) = true ->
  sum_over stakes corrupt <= fault_bound (total stakes) ->
  Robust tc (enough b) ->
  forall s : State b, Reachable s -> Agreement s /\ Secrecy s /\ OutputSecrecy s /\ TotalOrder s.
Proof. exact fast_jolteon_is_safe. Qed.

(** The same on the slow and the tight path. *)
Theorem jolteon_with_any_path :
  forall stakes committee corrupt weights plan tc,
  let b := deploy stakes corrupt weights plan tc (jolteon stakes corrupt) in
  committee_new stakes = inl committee ->
  accepted committee weights plan = true ->
  sum_over stakes corrupt <= fault_bound (total stakes) ->
  Robust tc (enough b) ->
  forall s : State b, Reachable s -> Agreement s /\ Secrecy s /\ OutputSecrecy s /\ TotalOrder s.
Proof. exact accepted_jolteon_is_safe. Qed.

(** Round 1 is output on the fast path, round 2 times out, and a 2-chain decides round 3. *)
Example jolteon_instance :
  let corrupt := only 3%nat in
  accepts_plan small_committee small_weights 4 (Some 7) = true /\
  tolerated small_stakes corrupt /\ Robust (scheme fast_jolteon) (enough fast_jolteon) /\
  exists s : State fast_jolteon,
    Reachable s /\ history (jolteon small_stakes corrupt) (prefinalized s) (host s) /\
    prefinalized s = [(1%nat, (1, Some block1)); (0%nat, (1, Some block1))] /\
    Knows s (1, Some block1) /\ timed_out small_stakes corrupt (host s) tc2 /\
    committed small_stakes corrupt (host s) block1 /\
    committed small_stakes corrupt (host s) block3 /\
    map fst (outputs s)
      = [(0%nat, (3, Some block3)); (0%nat, (2, None)); (0%nat, (1, Some block1))].
Proof. exact three_rounds_run. Qed.

(** L7: Jolteon lacks the "only if" of Definition 4. *)
Theorem jolteon_is_not_ideal : ~ IdealMbbFt fast_jolteon.
Proof. exact two_chain_needs_no_order_vote. Qed.

Theorem jolteon_needs_the_fault_bound :
  let corrupt := among [2; 3]%nat in ~ MbbFt small_stakes corrupt (jolteon small_stakes corrupt).
Proof. exact too_much_corrupt_stake_forks. Qed.

(** * Shamir's scheme, over any field

    Terms: the tops of Shamir/Sharing.v and Shamir/Counting.v. The module holds in mathcomp's
    notations. *)

#[local] Set Warnings "-notation-overridden,-ambiguous-paths".
From Prefin Require Shamir.Instance.

Module Shamir.
  Import ssreflect ssrfun ssrbool eqtype ssrnat seq fintype finset ssralg finalg poly.
  Import Shamir.Instance.

  Theorem reconstruction :
    forall (F : fieldType) threshold (secret : F) p points,
    shares threshold secret p -> uniq points -> (threshold <= size points)%N ->
    reconstruct points (horner p) = secret.
  Proof. exact @shamir_reconstructs. Qed.

  Theorem perfect_secrecy :
    forall (F : fieldType) threshold points (secret other : F), below threshold points ->
    exists2 f : {poly F} -> {poly F}, bijective f & forall p,
      shares threshold other (f p) = shares threshold secret p /\ view points (f p) = view points p.
  Proof. exact @shamir_is_secret. Qed.

  Theorem two_sharings :
    forall (F : fieldType) slow fast slow_points fast_points (secret other : F),
    below slow slow_points -> below fast fast_points ->
    let both s pq := shares slow s pq.1 && shares fast s pq.2 in
    let views pq := (view slow_points pq.1, view fast_points pq.2) in
    exists2 f : {poly F} * {poly F} -> {poly F} * {poly F}, bijective f & forall pq,
      both other (f pq) = both secret pq /\ views (f pq) = views pq.
  Proof. exact @two_sharings_are_secret. Qed.

  Theorem equal_counts :
    forall (F : finFieldType) threshold points (secret other : F) seen, below threshold points ->
    #|dealings threshold secret points seen| = #|dealings threshold other points seen|.
  Proof. exact @views_are_equally_likely. Qed.

  Theorem equal_joint_counts :
    forall (F : finFieldType) slow fast slow_points fast_points
      (secret other : F) slow_seen fast_seen,
    below slow slow_points -> below fast fast_points ->
    let joint s :=
      setX (dealings slow s slow_points slow_seen) (dealings fast s fast_points fast_seen) in
    #|joint secret| = #|joint other|.
  Proof. exact @joint_views_are_equally_likely. Qed.

  (** 3 + 2X + X^2, modulo 7. *)
  Example reconstruction_instance :
    shares 3 3%:R%R example /\ reconstruct (in_F7 [:: 1; 2; 4]%N) (horner example) = 3%:R%R.
  Proof. exact three_shares_reconstruct. Qed.

  Example secrecy_instance :
    forall secret : F7, below 3 first_two /\ below 3 next_two /\
    (0 < #|setX (dealings 3 secret first_two (in_F7 [:: 6; 4]))
                (dealings 3 secret next_two (in_F7 [:: 4; 6]))|)%N.
  Proof. exact four_shares_fit_every_secret. Qed.
End Shamir.
