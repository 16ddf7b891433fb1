(** impl/kernel/src/rounding.rs *)

From Prefin Require Export Kernel.Committee.

Definition MAX_TOTAL_WEIGHT : N := 2 ^ 20.
Definition UNREACHABLE : N := U128_MAX.

Definition total_weight (weights : list N) : N := fold_left (saturating_add U32_MAX) weights 0.

Definition is_well_formed (committee : Committee) (weights : list N) : bool :=
  (len weights =? committee_size committee) && (total_weight weights <=? MAX_TOTAL_WEIGHT).

(** The body of the inner loop of [least_stakes]. *)
Definition relax (cap stake weight step : N) (least : Table) : Table :=
  let w := cap - step in
  let joined := saturating_add U128_MAX (table_get least (saturating_sub w weight)) stake in
  if joined <? table_get least w then table_set least w joined else least.

(** The body of the outer loop. *)
Definition join (cap : N) (least : Table) (validator : N * N) : Table :=
  let (stake, weight) := validator in
  if 0 <? weight then for_range cap (relax cap stake weight) least else least.

Definition least_stakes (stakes weights : list N) (cap : N) : Table :=
  let cap := N.min cap MAX_TOTAL_WEIGHT in
  let least := table_set (table_new UNREACHABLE (cap + 1)) 0 0 in
  fold_left (join cap) (combine stakes weights) least.

Definition least_revealing_stake (committee : Committee) (weights : list N) (threshold : N)
    : option N :=
  if is_well_formed committee weights && (threshold <=? total_weight weights)
  then Some (table_get (least_stakes (committee_stakes committee) weights threshold) threshold)
  else None.

Definition greatest_failing_stake (committee : Committee) (weights : list N) (threshold : N)
    : option N :=
  let blocking := saturating_sub (saturating_add U32_MAX (total_weight weights) 1) threshold in
  match least_revealing_stake committee weights blocking with
  | Some others => Some (committee_total committee - others)
  | None => None
  end.

Definition keeps_secret (committee : Committee) (weights : list N) (threshold below : N) : bool :=
  is_well_formed committee weights
  && match least_revealing_stake committee weights threshold with
     | Some least => below <=? least
     | None => true
     end.

Definition reconstructs (committee : Committee) (weights : list N) (threshold from : N) : bool :=
  is_well_formed committee weights
  && match greatest_failing_stake committee weights threshold with
     | Some greatest => greatest <? from
     | None => true
     end.

Definition slow_secrecy (committee : Committee) (weights : list N) (threshold : N) : bool :=
  keeps_secret committee weights threshold (fault_bound (committee_total committee) + 1).

Definition slow_liveness (committee : Committee) (weights : list N) (threshold : N) : bool :=
  reconstructs committee weights threshold (finalization_threshold (committee_total committee)).

Definition fast_secrecy (committee : Committee) (weights : list N) (threshold : N) : bool :=
  keeps_secret committee weights threshold (finalization_threshold (committee_total committee)).

Definition is_tight (committee : Committee) (weights : list N) (threshold : N) : bool :=
  fast_secrecy committee weights threshold && slow_liveness committee weights threshold.

Definition accepts_plan (committee : Committee) (weights : list N) (slow : N) (fast : option N)
    : bool :=
  slow_secrecy committee weights slow
  && slow_liveness committee weights slow
  && match fast with
     | Some fast => fast_secrecy committee weights fast
     | None => true
     end.
