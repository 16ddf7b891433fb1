#!/usr/bin/env bash
# Four checks, on the compiled development in the current directory, that nothing is assumed.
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

# What a file states, as the compiler recorded it: on each line, a byte offset and a name.
statements() {
    awk '$1 ~ /^(prf|thm|def|inst|ax)$/ { print $2 + 0, ($3 == "<>" ? "" : $3 ".") $4 }' "$1.glob" |
        grep . || fail "$1.v states nothing"
}

# Everything that Main.v and Instances.v state must rest on no axiom at all.
assumptions() {
    local file name names=
    for file in Main Instances; do
        names+=" $(statements $file | sed "s/.* /$file./")"
    done
    {
        echo 'From Prefin Require Main Instances.'
        for name in $names; do
            echo "Redirect \"$work/$name\" Print Assumptions Prefin.$name."
        done
    } >"$work/Audit.v"
    coqc -q "${flags[@]}" "$work/Audit.v"
    for name in $names; do
        echo "$name: $(<"$work/$name.out")"
        [[ $(<"$work/$name.out") == 'Closed under the global context' ]] ||
            fail "$name is not closed"
    done
    echo "audit: all $(wc -w <<<"$names") statements of Main.v and Instances.v are closed"
}

# Between each statement of Main.v and the next stands (* Instance: NAME... *), and Instances.v
# states each NAME. That it meets the theorem's hypotheses is for the reader to see.
instances() {
    local start end name named instance
    statements Instances | cut -d' ' -f2 >"$work/stated"
    statements Main | sort -rn >"$work/theorems"
    end=$(wc -c <Main.v)
    while read -r start name; do
        named=$(head -c "$end" Main.v | tail -c "+$start" |
            sed -nE 's/.*\(\* Instance: (\w[^*]*) \*\).*/\1/p')
        [[ $named ]] || fail "$name names no instance"
        for instance in $named; do
            grep -qxF "$instance" "$work/stated" ||
                fail "Instances.v lacks $instance, which $name names"
        done
        end=$start
    done <"$work/theorems"
    echo "audit: all $(wc -l <"$work/theorems") theorems of Main.v name an instance"
}

case ${1-} in
words | recheck) (($# > 1)) || fail "no files to check" ;;
assumptions | instances) ;;
*) fail "usage: audit.sh words FILE... | recheck FILE... | assumptions | instances" ;;
esac
"$@"
