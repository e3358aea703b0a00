#!/usr/bin/env bash
# Publishes the given program as a release in a local folder, and gets it as pre-commit and the GitHub action do.
set -euxo pipefail
program=$(realpath "$1")
source=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
git() { command git -c user.name=test -c user.email=test@example.org -c commit.gpgSign=false -c tag.gpgSign=false "$@"; }

# A `dev` that builds nothing shows which way was taken.
git init --quiet origin
cp -r "$source/packaging" origin/
printf '#!/bin/sh\necho built\n' >origin/dev
chmod +x origin/dev
git -C origin add .
git -C origin commit --quiet --message release
git -C origin tag --annotate --message release v1.2.3
git -C origin commit --quiet --allow-empty --message later

files=$scratch/origin/releases/download/v1.2.3
name=holdcheck-1.2.3-linux-$(uname -m)
mkdir -p "$files" "$name/bin"
printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$program" >"$name/bin/holdcheck"
tar -czf "$files/$name.tar.gz" "$name"
(cd "$files" && sha256sum holdcheck-* >SHA256SUMS)

# Prints what the hook answers in a new clone of the given revision.
hook_at() {
    rm -rf clone
    git clone --quiet --no-tags "$scratch/origin" clone
    git -C clone checkout --quiet "$(git -C origin rev-parse "$1^{commit}")"
    GIT_DIR=$scratch/elsewhere clone/packaging/pre-commit.sh eval '6 * 7'
}
[[ $(hook_at v1.2.3) == 42 ]]
[[ $(hook_at HEAD) == built ]]

RUNNER_TEMP=$scratch/runner GITHUB_ACTION_PATH=$scratch/origin GITHUB_PATH=path GITHUB_OUTPUT=outputs INPUT_COMMAND=lint \
    GITHUB_SERVER_URL=file://$scratch ACTION_REPOSITORY=origin ACTION_REF=v1.2.3 origin/packaging/action.sh build
[[ $("$(cat path)/holdcheck" eval '6 * 7') == 42 ]]

# A program whose checksum is wrong is never run.
echo >>"$files/$name.tar.gz"
[[ $(hook_at v1.2.3) == built ]]
