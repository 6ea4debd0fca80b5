# shellcheck shell=bash
# Wine as the build and its test need it. Sourced inside the Debian 13 root.

export WINEDEBUG=-all
# With the debugger on, a crash waits for ever.
export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe=;winedbg.exe="

# fresh_prefix FOLDER UCRTBASE: NumPy needs Microsoft's C runtime, which every Windows has.
fresh_prefix() {
    export WINEPREFIX=$1
    rm -rf "$WINEPREFIX"
    wineboot --init 2>/dev/null
    wineserver --wait
    cp "$2" "$WINEPREFIX/drive_c/windows/system32/"
    WINEDLLOVERRIDES+=";ucrtbase=n,b"
    trap 'wineserver --kill || true' EXIT
}

# Windows Python cannot start with a plain file as a standard stream.
piped_wine() { true | wine "$@" 2>&1 | cat; }
