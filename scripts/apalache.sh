#!/usr/bin/env bash
# Type-checks every TLA+ module with Apalache. Without that tool it exits 2, or with
# --if-installed, 0.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

if ! apalache=$(command -v "${APALACHE:-apalache-mc}"); then
    echo "Apalache's type check: not run. Put apalache-mc on PATH, or name it in APALACHE."
    [ "${1:-}" = --if-installed ] && exit 0
    exit 2
fi
apalache=$(realpath "$apalache")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
find "$root/spec" -name '*.tla' -exec cp {} "$work" \;
cd "$work"

# Checking a module checks all that it extends, so only the outermost ones need a run.
extended=$(grep --no-filename '^EXTENDS' ./*.tla | tr -cs 'A-Za-z0-9_' '\n')
failures=0
for file in *.tla; do
    grep --quiet --line-regexp "${file%.tla}" <<<"$extended" && continue
    if "$apalache" typecheck "$file" >log 2>&1; then
        echo "$file: well typed"
    else
        cat log >&2
        echo "$file: FAILED"
        failures=$((failures + 1))
    fi
done
echo "Apalache $("$apalache" version): $failures failures"
[ "$failures" = 0 ]
