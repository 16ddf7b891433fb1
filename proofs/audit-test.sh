#!/usr/bin/env bash
# Shows that each check of audit.sh can fail, on faults planted in a copy of the compiled proofs.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -Rp "$(dirname "$0")/." "$work"
cd "$work"
read -ra flags <_CoqProject

# plant FILE TEXT
plant() {
    echo "$2" >>"$1"
    coqc -q -w none "${flags[@]}" "$1"
}

# caught WHAT MESSAGE CHECK...
caught() {
    if ./audit.sh "${@:3}" >log 2>&1 || ! grep -q "$2" log; then
        cat log >&2
        echo "audit-test: $1 was not caught by the $3 check" >&2
        exit 1
    fi
    echo "audit-test: $1 is caught by the $3 check"
}

plant Unproved.v 'Lemma planted : False. Admitted.'
caught 'an admitted lemma' 'forbidden word' words Unproved.v

# Outside a section a hypothesis is an axiom, which no search for words would find.
plant Assumed.v 'Hypothesis planted : False.'
caught 'an unused axiom' 'Assumed.*planted' recheck Assumed.v

plant Unguarded.v '#[bypass_check(guard)] Fixpoint planted (n : nat) : False := planted n.'
caught 'an unguarded fixpoint' 'forbidden word' words Unguarded.v
caught 'an unguarded fixpoint' 'Unguarded.planted' recheck Unguarded.v

# Print Assumptions is slow, so keep only a file's first statement.
shorten() {
    sed '/^Proof/q' "$1" >first
    mv first "$1"
}

shorten Main.v
plant Main.v 'Theorem bare : True. Proof. exact I. Qed.'
caught 'a theorem with no instance' 'bare names no instance' instances
echo '(* Instance: each_path_outputs missing *)' >>Main.v
caught 'an instance that does not exist' 'lacks missing, which bare names' instances

shorten Instances.v
for file in Instances Main; do
    plant $file.v 'From Coq Require Classical_Prop.
Theorem planted : forall P : Prop, P \/ ~ P. Proof. exact Classical_Prop.classic. Qed.'
    caught "a library's axiom in $file.v" "$file.planted is not closed" assumptions
done
