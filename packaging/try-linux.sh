#!/bin/bash
# Tries the Linux release files in /shared as a user would. release.sh runs it in a bare root.
set -euxo pipefail
name=$1
test -z "$(compgen -c python)"
useradd --create-home student
as_student() { runuser --user student -- env HOME=/home/student "$@"; }
cd /home/student

# The archive, in a folder that this user cannot write to.
folder="/srv/Aulas práticas/nº 1"
mkdir -p "$folder"
tar -xzf /shared/*.tar.gz -C "$folder"
as_student "$folder/Foldwise/foldwise" self-check --screenshot "/shared/$name-archive.png"
test -z "$(ls -A /home/student | grep -vxE '\.(bash.*|profile|cache)')"

# The command line, with no display and no locale.
printf 'actual,score\nsim,0.9\nnão,0.6\nsim,0.4\nnão,0.1\n' >previsões.csv
as_student env -i "$folder/Foldwise/foldwise" evaluate previsões.csv --positive sim --json >result
grep '"auc": 0.75' result
as_student env -i "$folder/Foldwise/foldwise" report previsões.csv --positive sim --out report.pdf
grep --text FontFile report.pdf
rm -r "$folder"

dpkg --install /shared/*.deb
test -f /usr/share/applications/foldwise.desktop
as_student foldwise self-check --screenshot "/shared/$name-package.png"
dpkg --purge foldwise
test ! -e /opt/foldwise
test ! -L /usr/bin/foldwise
