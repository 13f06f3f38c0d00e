#!/usr/bin/env bash
# Builds a clone of the last commit, installs it with cmake, removes the clone and uses what was installed.
set -euo pipefail
# shellcheck source=tests/slow/installed.sh
source "$(dirname "$(readlink -f "$0")")/installed.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/my tools"
mkdir "$work/home"

as_user() {
    as_user_with "$work/home" "$prefix" "$1"
}

git clone --quiet "$checkout" "$work/clone"
(cd "$work/clone" && ./dev build && cmake --install build --prefix "$prefix" >/dev/null)
rm -rf "$work/clone"

check_main_job "$work/home"
check_displays "$work/home"
grep -F "ExecStart=\"$prefix/bin/dieshot-cli\"" "$prefix/lib/systemd/user/dieshot-snapshot.service"
