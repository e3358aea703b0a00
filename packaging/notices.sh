#!/usr/bin/env bash
# Usage: notices.sh OUTPUT FILE...
# Gathers the notices of the libraries that the files belong to, from the Debian or conda packages that hold them.
set -euo pipefail
output=$1
shift

from_debian() {
    local package notice
    package=$(dpkg-query --search "$(realpath "$1")" 2>/dev/null | head -1) || return
    notice=/usr/share/doc/${package%%[:,]*}/copyright
    [[ -r $notice ]] && echo "$notice"
}

from_conda() {
    local record
    record=$(grep -lsF "\"${1#"${CONDA_PREFIX:-/nonexistent}"/}\"" "${CONDA_PREFIX:-/nonexistent}"/conda-meta/*.json) || return
    find "$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record" | head -1)/info/licenses" -type f 2>/dev/null
}

notices=()
missing=()
for file; do
    found=$(from_conda "$file" || from_debian "$file") || { missing+=("${file##*/}") && continue; }
    mapfile -t -O "${#notices[@]}" notices <<<"$found"
done
mapfile -t notices < <(printf '%s\n' "${notices[@]}" | sort -u | grep .)
# Debian keeps the longer licences once, and its notices point at them.
mapfile -t -O "${#notices[@]}" notices < <(grep -hoE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' \
    "${notices[@]}" /dev/null | sort -u)

{
    echo "holdcheck contains parts of the libraries whose notices follow."
    ((${#missing[@]} == 0)) || echo "The system that built it had no notice for: ${missing[*]}."
    for notice in "${notices[@]}"; do
        [[ -r $notice ]] || continue
        printf '\n==== %s\n\n' "$(basename "$(dirname "$notice")")/${notice##*/}"
        cat "$notice"
    done
} >"$output"
