#!/usr/bin/env bash
# Type-checks the hax contracts on a nightly compiler, then shows that a type error in one fails.
# This is not hax's extraction, and proves nothing.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}/hax

check() {
    RUSTFLAGS='--cfg hax' cargo +nightly check --quiet --package prefin-kernel \
        --manifest-path "$1/Cargo.toml" --target-dir "$target"
}

check "$root"
echo "contracts: they compile under --cfg hax"

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir "$copy/impl"
cp -R "$root/impl/kernel" "$copy/impl"
cp "$root/Cargo.lock" "$copy"
sed 's|^members = .*|members = ["impl/kernel"]|' "$root/Cargo.toml" >"$copy/Cargo.toml"
sed 's|contracts::may_timeout(state, round, |contracts::may_timeout(round, round, |' \
    "$root/impl/kernel/src/voting.rs" >"$copy/impl/kernel/src/voting.rs"
if check "$copy" 2>"$copy/errors" || ! grep -q 'mismatched types' "$copy/errors"; then
    cat "$copy/errors" >&2
    echo "contracts: a planted type error was not reported" >&2
    exit 1
fi
echo "contracts: a planted type error is refused"
