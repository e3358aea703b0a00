#!/usr/bin/env bash
# Usage: run.sh [TARGET|all] [SECONDS]. A finding is written to tests/data/fuzz/TARGET/, where the tests replay it.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Copies the start of each file in the checkout that matches a pattern and holds some text.
seed_with() {
    local text=$1 pattern file
    shift
    for pattern in "$@"; do
        git ls-files "$pattern" | xargs -r grep -lE -- "$text" | while read -r file; do
            head -c 4000 "$file" >"$corpus/seed-${file//\//-}"
        done || true
    done
}

seed() {
    case $1 in
    expression)
        sed -nE '0~7 s/.*"expr": ?"(([^"\\]|\\.)*)".*/\1/p' tests/data/expressions.jsonl | sed 's/\\"/"/g' |
            split -l 1 -a 3 - "$corpus/seed-"
        ;;
    submit) seed_with . '*.sub' ;;
    config | proof) seed_with . '*.conf' ;;
    user-map) printf '%s\n' '* user a,b' '* /^u(.*)$/i "x \1"' 'ssl "a b" c' '@include more' >"$corpus/seed" ;;
    dag)
        printf '%s\n' 'JOB A a.sub DIR in' 'JOB B {' 'executable = x' '}' 'VARS A APPEND a="1" +B="\"x\""' \
            'RETRY ALL_NODES 3 UNLESS-EXIT 2' 'SCRIPT POST A check' 'INCLUDE more' >"$corpus/seed"
        ;;
    csv) seed_with . '*.csv' ;;
    event-log) seed_with . '*.log' 'tests/data/logs/events*' ;;
    job-ads) seed_with . '*.ad' '*history*.txt' '*history*.json' '*history*.xml' ;;
    docker-stats)
        for second in 02 07 12; do
            echo "01/05/26 10:00:$second docker stats reports max_usage is 2000$second rx_bytes is 5 tx_bytes is 5" \
                "usage_in_usermode is 1${second}0000000 usage_in-sysmode is 2${second}000000"
        done >"$corpus/seed"
        ;;
    backtest) seed_with . 'tests/data/logs/*' ;;
    saved-backtest) seed_with . 'tests/data/saved-backtest.json' ;;
    paste)
        seed_with . 'docs/examples/*.ad' 'docs/examples/*.log' 'docs/examples/*.json'
        printf '> %s\n' '$ condor_q -af:jh JobStatus HoldReason' 'ID JobStatus HoldReason' '1.0 5 why' >"$corpus/seed"
        ;;
    test-file) seed_with . '*.test.yaml' ;;
    embedded) seed_with '[Pp]eriodic|PERIODIC' 'tests/data/repositories/*' 'tests/data/embedded/*' ;;
    lint) seed_with '[Pp]eriodic|PERIODIC|WANT_HOLD|on_exit' '*.sub' '*.conf' '*.dag' ;;
    server)
        seed_with . 'policies/*.sub' 'policies/*.conf'
        body='{"method":"textDocument/didChange","params":{"textDocument":{"uri":"untitled:job.sub"},"contentChanges":[{"range":{"start":{"line":0,"character":1},"end":{"line":1,"character":2}},"text":"a = 1"}]}}'
        printf 'Content-Length: %d\r\n\r\n%s' "${#body}" "$body" >"$corpus/seed-change"
        ;;
    *)
        echo "error: there is no fuzz target '$1'; choose from: ${all[*]}" >&2
        exit 2
        ;;
    esac
}

all=(expression submit config user-map dag csv event-log job-ads docker-stats backtest saved-backtest paste test-file embedded lint proof server)
targets=("${all[@]}")
[[ ${1:-all} == all ]] || targets=("$1")
cmake --build build/fuzz --parallel "$(nproc)" --target holdcheck_fuzz >&2

for target in "${targets[@]}"; do
    corpus=build/fuzz/corpus/$target
    mkdir -p "$corpus"
    seed "$target"
    mkdir -p "tests/data/fuzz/$target"
    # Sanitizers and coverage make the program about 30 times slower than the one that must answer within 2 s.
    HOLDCHECK_FUZZ_TARGET=$target TZ=UTC build/fuzz/holdcheck_fuzz "$corpus" -max_total_time="${2:-300}" -max_len=4096 \
        -timeout=60 -report_slow_units=60 -artifact_prefix="tests/data/fuzz/$target/" -print_final_stats=1
done
