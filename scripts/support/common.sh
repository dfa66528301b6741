# Shared by the scripts. They work in the top folder of the repository.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# The distribution's interpreter is the one that sees its python3-* packages.
export PYTHON=/usr/bin/python3

die() {
    echo "$0: $*" >&2
    exit 1
}

# install_packages STEP... installs whatever packages.txt lists for these steps and the machine lacks.
install_packages() {
    local step packages package missing=()
    while read -r step packages; do
        [[ " $* " == *" $step "* ]] || continue
        for package in $packages; do
            [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
                missing+=("$package")
        done
    done <scripts/support/packages.txt
    ((${#missing[@]})) || return 0

    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. Going on as if you had your equivalents of: ${missing[*]}" >&2
        return 0
    fi
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3)
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "sudo is missing; as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}"
    "${apt[@]}" update || echo "Some package lists could not be updated; trying with the others." >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null ||
        die "could not install: ${missing[*]}"
}

# configure_whole turns on the parts that a user's build may leave out: the tests and the Python package.
configure_whole() {
    install_packages build whole
    if [[ $(grep -csE '^TILESIM_BUILD_(TESTS|PYTHON):BOOL=ON' build/CMakeCache.txt) != 2 ]]; then
        local generator=(-G Ninja)
        [[ ! -f build/CMakeCache.txt ]] || generator=()
        cmake -S . -B build "${generator[@]}" --log-level=WARNING -DTILESIM_BUILD_TESTS=ON -DTILESIM_BUILD_PYTHON=ON
    fi
}

# build TARGET... builds these targets in build/.
build() {
    if [[ ! -f build/CMakeCache.txt ]]; then
        cmake -S . -B build -G Ninja --log-level=WARNING
    elif [[ ! -f build/compile_commands.json ]]; then
        cmake -S . -B build --log-level=WARNING
    fi
    cmake --build build --parallel "$(nproc)" --target "$@"
}
