#!/usr/bin/env bash
# Usage: fetch-release.sh FOLDER [URL]
# Puts the program of the release whose files are under URL into FOLDER, once its checksum is right. Without URL, the
# release is that of the tag which this checkout is at. Fails if there is none, or it has no program for this machine.
set -euo pipefail
folder=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Asks the origin, since pre-commit's clones have no tags.
release_of_checkout() (
    # In a git hook, these name the repository that is being committed to.
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    cd "$(dirname "$0")"
    tag=$(git ls-remote --tags origin | sed -En "s|^$(git rev-parse HEAD)\srefs/tags/(v[0-9.]+)(\^\{\})?$|\1|p" | tail -1)
    origin=$(git remote get-url origin | sed -E 's|^git@([^:]+):|https://\1/|; s|^/|file:///|; s|(\.git)?/?$||')
    [[ -n $tag ]] && echo "$origin/releases/download/$tag"
)

release=${2:-$(release_of_checkout)}
curl --fail --silent --location --output "$scratch/SHA256SUMS" "$release/SHA256SUMS"
line=$(grep -E -m 1 "  holdcheck-[0-9.]+-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)\.tar\.gz$" "$scratch/SHA256SUMS")
name=${line##* }
curl --fail --silent --show-error --location --output "$scratch/$name" "$release/$name"
(cd "$scratch" && sha256sum --check --quiet <<<"$line" >&2)
tar -xzf "$scratch/$name" -C "$scratch" --strip-components 2 "${name%.tar.gz}/bin/holdcheck"
install -D "$scratch/holdcheck" "$folder/holdcheck"
