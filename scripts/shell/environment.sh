# shellcheck shell=bash
# Makes the Python environment for scripts/run and scripts/test. All of its output goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
venv=${INMYNOTES_VENV:-$root/.venv}

fail() {
    echo "$*" >&2
    exit 1
}

# quietly LABEL COMMAND...: shows one line of progress, and the command's output only if it fails.
quietly() {
    local label=$1 log status line steps=0
    shift
    log=$(mktemp) || return
    printf '%s' "$label" >&2
    "$@" 2>&1 </dev/null | tee "$log" | while IFS= read -r line; do
        [[ $line =~ ^(Collecting|Installing|Building|Get:|Setting\ up) ]] && ((steps++ % 3 == 0)) && printf . >&2
    done
    status=${PIPESTATUS[0]}
    if ((status)); then
        { echo " failed:"; cat "$log"; } >&2
    else
        echo " done" >&2
    fi
    rm -f "$log"
    return "$status"
}

# Installs those Debian packages that are missing, or prints the line that would and returns 1.
need_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This isn't Debian, so install your system's equivalents of: $*" >&2
        return 0
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo -n)
    if "${as_root[@]}" true 2>/dev/null; then
        quietly "Updating the list of system packages" "${as_root[@]}" apt-get update -q
        quietly "Installing ${missing[*]}" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -q --no-install-recommends "${missing[@]}" && return 0
    fi
    echo "Run this, then try again: sudo apt install ${missing[*]}" >&2
    return 1
}

need_microphone_packages() {
    need_packages espeak-ng gcc libasound2-plugins libc6-dev portaudio19-dev python3-dev
}

find_python() {
    local python
    for python in ${PYTHON:+"$PYTHON"} python3 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(not ((3, 11) <= sys.version_info < (3, 14) and sys.maxsize > 2**32))' \
            2>/dev/null; then
            echo "$python"
            return
        fi
    done
    fail "No 64-bit Python 3.11, 3.12 or 3.13 was found. Install one, or set PYTHON to its path."
}

make_venv() {
    "$venv/bin/python" -m pip --version >/dev/null 2>&1 && return
    local python
    python=$(find_python) || exit 1
    "$python" -c 'import ensurepip' 2>/dev/null || need_packages python3-venv || exit 1
    echo "Making a Python environment in $venv" >&2
    rm -f "$venv"/.installed-*
    "$python" -m venv "$venv" >&2 || fail "Couldn't make $venv. Check that you can write there."
}

fingerprint() {
    { echo "$root"; cat "$root/pyproject.toml" "$root/requirements.txt" "$root/tests/requirements.txt"; } | cksum
}

is_installed() {
    [[ -x $venv/bin/python && -x $venv/bin/inmynotes && $(cat "$venv/.installed-$1" 2>/dev/null) == "$(fingerprint)" ]]
}

# install NAME [EXTRAS]: installs the checkout at the pinned versions, and remembers that under NAME.
install() {
    make_venv
    quietly "Installing the Python packages, which takes some minutes" \
        "$venv/bin/python" -u -m pip install --disable-pip-version-check --progress-bar off \
        --constraint "$root/tests/requirements.txt" --editable "$root${2:+[$2]}" ||
        fail "Couldn't install the Python packages. Check the network, then try again."
    compile
    fingerprint >"$venv/.installed-$1"
}

# pip doesn't compile a checkout, and where Python may not cache bytecode every start would do it again.
compile() {
    "$venv/bin/python" -m compileall -q "$root"/{notes_connector,pi,webhook} >&2
}
