#!/usr/bin/env bash
# Three checks, on the compiled development in the current directory, that nothing is assumed.
set -euo pipefail

fail() {
    echo "audit: $*" >&2
    exit 1
}

read -ra flags <_CoqProject
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# No source may assume a statement or turn off a check of the kernel, even in a comment.
words() {
    local assumes='Admitted|Admit|admit|give_up|Axioms?|Parameters?|Conjectures?'
    local unchecks='(Guard|Positivity|Universe) Checking|bypass_check|Declare ML Module'
    local status=0
    grep -HnwE "$assumes|$unchecks" "$@" >&2 || status=$?
    ((status == 1)) || fail "a source has a forbidden word, or cannot be read"
    echo "audit: no forbidden word in $# files"
}

# coqchk replays every proof of ours. The installed libraries are loaded but not replayed.
recheck() {
    local file modules=()
    for file in "$@"; do
        file=${file%.v}
        modules+=(-norec "Prefin.${file//\//.}")
    done
    coqchk -silent -o -bytecode-compiler yes "${flags[@]}" "${modules[@]}" >"$work/summary" 2>&1 ||
        fail "coqchk fails: $(cat "$work/summary")"
    grep -q 'CONTEXT SUMMARY' "$work/summary" || fail "coqchk gave no summary"
    # The summary names each axiom, and each definition that escaped a check.
    if grep 'Prefin\.' "$work/summary" >&2; then
        fail "coqchk lists an axiom or an unchecked definition"
    fi
    echo "audit: coqchk accepts $# files"
}

# Everything that Main.v states, as the compiler recorded it, must rest on no axiom at all.
assumptions() {
    local name names
    names=$(awk '$1 ~ /^(prf|thm|def|inst|ax)$/ { print ($3 == "<>" ? "" : $3 ".") $4 }' Main.glob)
    [[ $names ]] || fail "Main.v states nothing"
    {
        echo 'From Prefin Require Main.'
        for name in $names; do
            echo "Redirect \"$work/$name\" Print Assumptions Prefin.Main.$name."
        done
    } >"$work/Audit.v"
    coqc -q "${flags[@]}" "$work/Audit.v"
    for name in $names; do
        echo "$name: $(<"$work/$name.out")"
        [[ $(<"$work/$name.out") == 'Closed under the global context' ]] || fail "$name is not closed"
    done
    echo "audit: all $(wc -w <<<"$names") statements of Main.v are closed"
}

case ${1-} in
words | recheck) (($# > 1)) || fail "no files to check" ;;
assumptions) ;;
*) fail "usage: audit.sh words FILE... | recheck FILE... | assumptions" ;;
esac
"$@"
