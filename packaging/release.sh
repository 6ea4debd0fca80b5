#!/bin/bash
# Builds and tests the release files of the last commit, into dist/. Run as root on Debian x86-64:
#     bash packaging/release.sh [linux] [windows]
# The first run also makes the roots and Pythons that later runs reuse (see roots.sh).
set -euo pipefail
umask 022
# shellcheck source=packaging/roots.sh
. "$(dirname "$0")/roots.sh"
CHECKOUT=$(dirname "$PACKAGING")
DIST=$CHECKOUT/dist
INSTALLER_BYTES=70000000
TARBALL_BYTES=120000000

fail() {
    echo "$*" >&2
    exit 1
}

at_most() {
    [ "$(stat --format %s "$2")" -le "$1" ] || fail "$2 is larger than $1 bytes."
}

# stage SYSTEM: a copy of the last commit to build from, and a folder for what the test may see.
stage() {
    SOURCE=$CACHE/work/$1/source
    TEST=$CACHE/work/$1/test
    rm -rf --one-file-system "$CACHE/work/$1"
    mkdir -p "$SOURCE" "$TEST"
    git -C "$CHECKOUT" archive "$COMMIT" | tar -x -C "$SOURCE"
    cp "$SOURCE"/packaging/*.sh "$TEST"
    cp "$XAUTHORITY" "$TEST/display-key"
    chmod a+r "$TEST/display-key"
    chmod 1777 "$TEST"
}

# try ROOT SCRIPT NAME: runs a test that sees the release files but not the build.
try() {
    inside "$1" "$TEST" env DISPLAY="$DISPLAY" XAUTHORITY=/shared/display-key \
        timeout 900 bash "/shared/$2" "$3"
    cp "$TEST"/*.png "$DIST/screenshots/"
}

release_linux() {
    prepare_linux
    stage linux
    inside "$CACHE/debian11-build" "$CACHE" \
        /shared/python-linux/bin/python /shared/work/linux/source/packaging/build.py --this-python
    python3 "$SOURCE/packaging/binaries.py" "$SOURCE/dist/Foldwise"
    at_most $TARBALL_BYTES "$SOURCE"/dist/*.tar.gz
    cp "$SOURCE"/dist/*.{tar.gz,deb} "$TEST"
    for system in debian11 debian13; do
        cp -a "$CACHE/$system-bare" "$CACHE/work/linux/$system"
        try "$CACHE/work/linux/$system" try-linux.sh $system
    done
    cp "$SOURCE"/dist/*.{tar.gz,deb} "$DIST"
}

release_windows() {
    prepare_windows
    stage windows
    # shellcheck disable=SC2016
    inside "$CACHE/debian13-wine" "$CACHE" bash -euo pipefail -c '
        cd /shared/work/windows/source
        . packaging/wine.sh
        fresh_prefix /shared/work/windows/prefix /shared/python-windows/ucrtbase.dll
        export WINEPATH="Z:\shared\python-windows;Z:\shared\python-windows\Library\bin"
        piped_wine /shared/python-windows/python.exe packaging/build.py --this-python --folder-only
        python3 packaging/binaries.py dist/Foldwise
        python3 packaging/pack.py dist/Foldwise
    '
    at_most $INSTALLER_BYTES "$SOURCE"/dist/*.exe
    cp "$SOURCE"/dist/*.{exe,zip} "$CACHE/python-windows/ucrtbase.dll" "$TEST"
    try "$CACHE/debian13-wine" try-windows.sh wine
    cp "$SOURCE"/dist/*.{exe,zip} "$DIST"
}

# Each system builds in a process of its own, side by side, with a display and a log of its own.
if [ "${1:-}" = --one ]; then
    "release_$2"
    exit
fi

[ "$(id -u)" = 0 ] || fail "Run this as root: it builds inside Debian roots."
for tool in debootstrap flock git micromamba objdump python3 unshare uv xvfb-run; do
    command -v $tool >/dev/null || fail "Install $tool first."
done
systems=("$@")
[ $# -gt 0 ] || systems=(linux windows)
for system in "${systems[@]}"; do
    [[ $system =~ ^(linux|windows)$ ]] || fail "Give linux or windows, not $system."
done
COMMIT=$(git -C "$CHECKOUT" rev-parse HEAD)
export COMMIT
mkdir -p "$CACHE" "$DIST/screenshots"
declare -A job
display=${FIRST_DISPLAY:-74}
for system in "${systems[@]}"; do
    echo "Building ${COMMIT:0:8} for $system. The log is dist/$system.log."
    flock --close "$CACHE/$system.lock" \
        xvfb-run --server-num "$display" --auto-servernum --server-args "-screen 0 1366x800x24" \
        bash "$0" --one "$system" >"$DIST/$system.log" 2>&1 &
    job[$system]=$!
    display=$((display + 10))
done
status=0
for system in "${systems[@]}"; do
    if wait "${job[$system]}"; then
        echo "$system: built and tested."
    else
        tail -n 30 "$DIST/$system.log"
        echo "$system: FAILED."
        status=1
    fi
done
[ $status = 0 ] || exit $status
cd "$DIST"
sha256sum ./[Ff]oldwise[-_]* >SHA256SUMS
du --si --apparent-size ./[Ff]oldwise[-_]*
echo "Now look at the pictures in dist/screenshots."
