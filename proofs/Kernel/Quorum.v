(** impl/kernel/src/quorum.rs *)

From Prefin Require Export Kernel.Machine.

Definition fault_bound (total : N) : N := saturating_sub total 1 / 3.

Definition finalization_threshold (total : N) : N := total - fault_bound total.

Definition is_quorum (stake total : N) : bool := finalization_threshold total <=? stake.

Definition has_honest_party (stake total : N) : bool := fault_bound total <? stake.

Definition reaches_threshold (weight threshold : N) : bool := threshold <=? weight.
