#!/usr/bin/env bash
# Runs the given program where there is nothing else: no C library, no converters, no /etc and no /proc.
set -euo pipefail
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cp "$1" "$root/holdcheck"
cd "$root"

enter=(chroot .)
((EUID == 0)) || enter=(unshare --map-root-user chroot .)
"${enter[@]}" /holdcheck --version >/dev/null 2>refusal || ! grep -qi 'not permitted' refusal || exit 77

printf 'executable = work\nperiodic_hold = RemoteUserCpu > 100\nperiodic_hold_reason = "caf\303\251 \360\237\246\205"\nqueue\n' >job.sub
printf 'time,RemoteUserCpu\n0,0\n600,600\n' >plain.csv
{ printf '\377\376' && iconv -f UTF-8 -t UTF-16LE plain.csv; } >little.csv
{ printf '\376\377' && iconv -f UTF-8 -t UTF-16BE plain.csv; } >big.csv
gzip <little.csv >trace.csv.gz
zstd --quiet <plain.csv >trace.csv.zst
for trace in plain.csv little.csv big.csv trace.csv.gz trace.csv.zst; do
    output=$("${enter[@]}" /holdcheck simulate job.sub --trace "$trace")
    [[ $output == *'held at 0:05:10 with code 3'* ]]
done

{ printf '\377\376' && printf 'Name = "caf\303\251 \360\237\246\205"\n' | iconv -f UTF-8 -t UTF-16LE; } >wide.ad
[[ $("${enter[@]}" /holdcheck eval Name --ad wide.ad) == *$'caf\303\251 \360\237\246\205'* ]]
"${enter[@]}" /holdcheck lint job.sub >/dev/null || (($? == 1))
