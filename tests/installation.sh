#!/usr/bin/env bash
# Installs the given build, moves the tree elsewhere, and uses it as a user and as a C++ project would.
set -euxo pipefail
build=$(realpath "$1")
cmake=${CMAKE:-cmake}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$cmake" --install "$build" --prefix first >/dev/null
mv first prefix
share=$scratch/prefix/share
for file in man/man1/holdcheck.1 bash-completion/completions/holdcheck zsh/site-functions/_holdcheck \
    fish/vendor_completions.d/holdcheck.fish holdcheck/docs/commands.md; do
    grep -q simulate "$share/$file"
done
grep -qi antlr "$share/holdcheck/THIRD-PARTY-NOTICES"

printf '%s\n' 'executable = work' 'periodic_hold = JobStatus == 2 && RemoteUserCpu / 0 < 0.1' \
    'periodic_release = HoldReasonCode == undefined' queue >job.sub
output=$(prefix/bin/holdcheck simulate job.sub --workload busy --htcondor 8.6)
[[ $output == *premature* ]]

"$cmake" -S "$share/holdcheck/api/example" -B example -DCMAKE_PREFIX_PATH="$scratch/prefix"
"$cmake" --build example
output=$(example/example job.sub)
[[ $output == 'RemoteUserCpu / Age is error'*'line 3: undefined-comparison'*'10 s: hold, premature'* ]]
