#!/usr/bin/env bash
# The hooks of .pre-commit-hooks.yaml. Runs the released program if this checkout is a release, and else builds one.
set -euo pipefail
checkout=$(dirname "$(readlink -f "$0")")/..
released=$checkout/build/released

[[ -x $released/holdcheck || -x $checkout/build/holdcheck ]] || "$checkout/packaging/fetch-release.sh" "$released" || true
[[ ! -x $released/holdcheck ]] || exec "$released/holdcheck" "$@"
exec "$checkout/dev" run "$@"
