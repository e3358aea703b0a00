# shellcheck shell=bash
# The Debian and Ubuntu packages that each task needs, and `need TASK...`, which installs those that are missing.

# Formatting and findings differ between versions of LLVM, so the checks name one. Not every system has it.
llvm=${HOLDCHECK_LLVM:-16}

packages_for() {
    case $1 in
    build)
        echo g++ ca-certificates cmake ninja-build antlr4 libantlr4-runtime-dev catch2 libboost-dev libcli11-dev libfmt-dev \
            libpcre2-dev libpugixml-dev libyaml-cpp-dev libzstd-dev nlohmann-json3-dev zlib1g-dev
        packages_for solver
        ;;
    solver) command -v z3 >/dev/null || echo z3 ;;
    test) echo curl git neovim python3 zstd ;;
    package) echo dpkg-dev file rpm python3 ;;
    clang) echo "clang-$llvm" "libclang-rt-$llvm-dev" "llvm-$llvm" ;;
    format) echo "clang-format-$llvm" git ;;
    tidy) echo "clang-tidy-$llvm" git ;;
    shell) echo shellcheck git ;;
    python) echo mypy git ;;
    pool) echo python3 gcc mmdebstrap iproute2 ;;
    guest) echo qemu-system-x86 e2fsprogs ;;
    browser) command -v chromium >/dev/null || echo chromium ;;
    esac
}

need() {
    # Other systems, and the environment of environment.yml, bring their own.
    if ! command -v dpkg-query >/dev/null || [[ -x ${CONDA_PREFIX:-/nonexistent}/bin/antlr4 ]]; then return; fi
    local task package installed missing=() as_root=()
    installed=$(dpkg-query -Wf ' ${Package}=${db:Status-Status} ')
    for task; do
        for package in $(packages_for "$task"); do
            [[ $installed == *" $package=installed "* ]] || missing+=("$package")
        done
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    # One unreachable third-party repository fails the update but need not stop the installation.
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" \
        </dev/null >&2 && return
    echo "error: could not install them; docs/install.md has a way that needs no root" >&2
    exit 2
}
