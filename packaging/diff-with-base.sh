#!/usr/bin/env bash
# Usage: diff-with-base.sh COMMIT PATH... [-- ARGUMENTS...]
# Compares each PATH of a git checkout with the same path in COMMIT, and prints Markdown. Exits as `holdcheck diff` does.
set -euo pipefail
trap 'exit 2' ERR

base=${1:-}
if [[ -z $base || $base == -* || $# -lt 2 ]]; then
    echo "error: this needs a commit to compare with, and a path" >&2
    exit 2
fi
shift
paths=()
while (($#)) && [[ $1 != -- ]]; do
    paths+=("$1")
    shift
done
shift || true

git cat-file -e "$base^{commit}" 2>/dev/null || { git fetch --quiet --depth 1 origin "$base" && base=FETCH_HEAD; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The base gets a whole tree and a root of its own, so that its includes are found as they were.
mkdir -p "$scratch/base/.git"
GIT_INDEX_FILE=$scratch/index git read-tree "$base"
GIT_INDEX_FILE=$scratch/index git -C "$(git rev-parse --show-toplevel)" checkout-index --all --prefix="$scratch/base/"
: >"$scratch/empty.conf"

worst=0
for path in "${paths[@]}"; do
    old=$scratch/base/$(git rev-parse --show-prefix)$path
    new=$path
    [[ $new != -* ]] || new=./$new
    status=0
    if [[ ! -e $old && ! -e $new ]]; then
        echo "error: neither the checkout nor $base has $path" >&2
        status=2
    elif [[ ($path == *.sub || $path == *.submit) && (! -e $old || ! -e $new) ]]; then
        printf '### A submit file was added or deleted\n\n    %q\n' "$path"
        status=1
    else
        [[ -e $old ]] || old=$scratch/empty.conf
        [[ -e $new ]] || new=$scratch/empty.conf
        report=$(holdcheck diff "$old" "$new" --format markdown "$@") || status=$?
        printf '%s\n' "${report//"$scratch/"/}"
    fi
    echo
    worst=$((status > worst ? status : worst))
done
exit "$worst"
