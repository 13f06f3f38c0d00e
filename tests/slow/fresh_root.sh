#!/usr/bin/env bash
# Proves that ./dev installs all that it needs: it clones the last commit and runs the README's two commands.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/slow/root.sh
source "$here/root.sh"

fill() {
    git clone --quiet "$here/../.." "$root/home/user/dieshot"
    # This saves most of the time, and hides nothing: ccache reads every header before it answers.
    if [[ -d $HOME/.cache/ccache ]]; then
        mkdir "$root/home/user/.cache"
        cp -a "$HOME/.cache/ccache" "$root/home/user/.cache"
    fi
}

try() {
    as_user 'cd dieshot && ./dev run' | tee "$root/table"
    grep -q '^cpu ' "$root/table"
    as_user 'cd dieshot && ./dev run --screenshot window.png && test -s window.png'
    as_user 'dieshot/build/bin/dieshot-cli snapshot' | python3 -c '
import json, sys
backends = json.load(sys.stdin)["backends"]
print(*(each["name"] for each in backends))
sys.exit(len(backends) != 10 or any(each["state"] not in ("ok", "absent") for each in backends))'
    as_user 'cd dieshot && ./dev test'
}

run_in_fresh_root "$@"
