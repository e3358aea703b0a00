#!/usr/bin/env bash
# The steps of action.yml.
set -euo pipefail
folder=$RUNNER_TEMP/holdcheck

case $1 in
key)
    # The binary depends on the source and on the system's libc.
    cd "$GITHUB_ACTION_PATH"
    sum=$(find . /etc/os-release \( -path ./build -o -path ./.git \) -prune -o -xtype f -print0 | LC_ALL=C sort -z |
        xargs -0 sha256sum | sha256sum)
    echo "key=holdcheck-$(uname -m)-${sum%% *}" >>"$GITHUB_OUTPUT"
    ;;
build)
    release=$GITHUB_SERVER_URL/${ACTION_REPOSITORY:-}/releases/download/${ACTION_REF:-}
    if [[ ! -x $folder/holdcheck ]] && ! "$GITHUB_ACTION_PATH/packaging/fetch-release.sh" "$folder" "$release"; then
        "$GITHUB_ACTION_PATH/dev" run --version
        install -Ds "$GITHUB_ACTION_PATH/build/holdcheck" "$folder/holdcheck"
        echo built=true >>"$GITHUB_OUTPUT"
    fi
    # shellcheck source=packaging/debian.sh
    source "$GITHUB_ACTION_PATH/packaging/debian.sh"
    [[ $INPUT_COMMAND == lint ]] || need solver
    echo "$folder" >>"$GITHUB_PATH"
    ;;
run)
    mapfile -t paths < <(grep . <<<"$INPUT_PATHS")
    read -r -a arguments <<<"${INPUT_ARGS//$'\n'/ }"
    if [[ $INPUT_COMMAND == diff ]]; then
        report=$(mktemp "$RUNNER_TEMP/holdcheck-diff-XXXXXX.md")
        status=0
        PATH=$folder:$PATH "$GITHUB_ACTION_PATH/packaging/diff-with-base.sh" "$INPUT_BASE" "${paths[@]}" -- \
            "${arguments[@]}" >"$report" || status=$?
        cat "$report" >>"$GITHUB_STEP_SUMMARY"
        verdicts=(same different unknown)
        printf 'verdict=%s\nreport=%s\n' "${verdicts[status]:-unknown}" "$report" >>"$GITHUB_OUTPUT"
        case $INPUT_FAIL_ON in
        never) exit 0 ;;
        unknown) exit $((status > 1 ? status : 0)) ;;
        *) exit "$status" ;;
        esac
    fi
    exec "$folder/holdcheck" "$INPUT_COMMAND" --format "$INPUT_FORMAT" "${arguments[@]}" "${paths[@]}"
    ;;
esac
