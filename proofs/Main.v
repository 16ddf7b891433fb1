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
