#!/usr/bin/env bash
# Usage: fetch-release.sh URL FOLDER
# Puts the program of the release whose files are under URL into FOLDER, once its checksum is right.
# Fails if there is no such release, or if it has no program for this machine.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

curl --fail --silent --location --output "$scratch/SHA256SUMS" "$1/SHA256SUMS"
line=$(grep -E -m 1 "  holdcheck-[0-9.]+-linux-$(uname -m)\.tar\.gz$" "$scratch/SHA256SUMS")
name=${line##* }
curl --fail --silent --show-error --location --output "$scratch/$name" "$1/$name"
(cd "$scratch" && sha256sum --check --quiet <<<"$line")
tar -xzf "$scratch/$name" -C "$scratch" --strip-components 2 "${name%.tar.gz}/bin/holdcheck"
install -D "$scratch/holdcheck" "$2/holdcheck"
