(** impl/kernel/src/committee.rs and units.rs. The method [Type::name] is [type_name] here. *)

From Prefin Require Export Kernel.Quorum.

Definition party_index (party : N) : N := party.

Record Committee := { committee_stakes : list N; committee_total : N }.

Inductive CommitteeError := NoStake | TooManyParties | TooMuchStake.

Definition MAX_SIZE : N := 1000000.
Definition MAX_TOTAL : N := 2 ^ 126.

Definition committee_new (stakes : list N) : Committee + CommitteeError :=
  let total := fold_left (saturating_add U128_MAX) stakes 0 in
  if MAX_SIZE <? len stakes then inr TooManyParties
  else if total =? 0 then inr NoStake
  else if MAX_TOTAL <? total then inr TooMuchStake
  else inl {| committee_stakes := stakes; committee_total := total |}.

Definition committee_size (committee : Committee) : N := len (committee_stakes committee).

Definition committee_parties (committee : Committee) : list N :=
  map N.of_nat (seq 0 (length (committee_stakes committee))).

Definition committee_contains (committee : Committee) (party : N) : bool :=
  party_index party <? len (committee_stakes committee).

Record Coalition := { members : list bool; coalition_stake : N; coalition_total : N }.

Definition coalition_new (committee : Committee) : Coalition :=
  {| members := repeat false (length (committee_stakes committee));
     coalition_stake := 0;
     coalition_total := committee_total committee |}.

(** [members[i] = true] *)
Fixpoint mark (members : list bool) (i : nat) : list bool :=
  match members, i with
  | [], _ => []
  | _ :: rest, O => true :: rest
  | first :: rest, S i => first :: mark rest i
  end.

(** The new [*self], and the result. *)
Definition coalition_add (self : Coalition) (committee : Committee) (party : N)
    : Coalition * bool :=
  let i := party_index party in
  let is_new :=
    committee_contains committee party && (i <? len (members self))
    && negb (nth (N.to_nat i) (members self) false) in
  if is_new then
    let stake := nth (N.to_nat i) (committee_stakes committee) 0 in
    ({| members := mark (members self) (N.to_nat i);
        coalition_stake := saturating_add U128_MAX (coalition_stake self) stake;
        coalition_total := coalition_total self |}, true)
  else (self, false).

Definition coalition_contains (self : Coalition) (party : N) : bool :=
  (party_index party <? len (members self))
  && nth (N.to_nat (party_index party)) (members self) false.

Definition coalition_is_quorum (self : Coalition) : bool :=
  is_quorum (coalition_stake self) (coalition_total self).

Definition coalition_has_honest_party (self : Coalition) : bool :=
  has_honest_party (coalition_stake self) (coalition_total self).
