#!/bin/bash
# Tries the Windows release files in /shared as a user would. release.sh runs it in the Wine root.
set -euo pipefail
name=$1
if [ "$(id -u)" = 0 ]; then
    id student >/dev/null 2>&1 || useradd student
    rm -rf /home/student /srv/*
    install -d -o student /home/student
    # The portable zip, in a folder that this user cannot write to.
    python3 -m zipfile -e /shared/*.zip "/srv/Aulas práticas"
    exec runuser --user student -- env HOME=/home/student bash "$0" "$name"
fi

cd /home/student
# shellcheck source=packaging/wine.sh
. /shared/wine.sh
fresh_prefix /home/student/prefix /shared/ucrtbase.dll
user=$WINEPREFIX/drive_c/users/student
installed=$user/AppData/Local/Programs/Foldwise
shortcut="$user/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Foldwise.lnk"
# This takes the console away, as a double click does.
double_click() { piped_wine start /wait /unix "$@"; }
registry_has_foldwise() { wineserver --wait && grep -qi foldwise "$WINEPREFIX/user.reg"; }
set -x

double_click /shared/*-setup.exe /S
test -f "$shortcut"
# Wine does not act on one user's file associations, so only their entries can be checked.
piped_wine reg query 'HKCU\Software\Classes\.foldwise' | grep Foldwise.Project
piped_wine reg query 'HKCU\Software\Classes\Foldwise.Project\shell\open\command' |
    grep 'Foldwise.exe" "%1"'
double_click "$installed/Foldwise.exe" self-check --screenshot "Z:/shared/$name-installed.png"
test -s "/shared/$name-installed.png"

touch "$installed/foldwise-files/old.dll" "$installed/mine.foldwise"

# While Foldwise runs, the installer changes nothing.
wine start /unix "$installed/Foldwise.exe" </dev/null &>/dev/null
double_click /shared/*-setup.exe /S || refusal=$?
test "${refusal:-0}" = 2
test -e "$installed/foldwise-files/old.dll"
wineserver --kill

# Installing over an older version leaves none of its files, and no step touches the user's.
double_click /shared/*-setup.exe /S
test ! -e "$installed/foldwise-files/old.dll"
registry_has_foldwise
double_click "$installed/Uninstall Foldwise.exe" /S
wineserver --wait
test "$(ls -A "$installed")" = mine.foldwise
test ! -e "$shortcut"
if registry_has_foldwise; then exit 1; fi

portable='Z:\srv\Aulas práticas\Foldwise'
piped_wine "$portable\\foldwise.com" self-check --screenshot "Z:/shared/$name-portable.png"
printf 'actual,score\nsim,0.9\nnão,0.6\nsim,0.4\nnão,0.1\n' >previsões.csv
WINEPATH=$portable piped_wine cmd /c foldwise evaluate previsões.csv --positive sim --json >result
grep '"auc": 0.75' result
piped_wine "$portable\\foldwise.com" report previsões.csv --positive sim --out report.pdf
grep --text FontFile report.pdf
