#!/usr/bin/env bash
# Builds the relocatable archive and tries it from a folder with a space in its name.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/../..
command -v micromamba >/dev/null || {
    echo "Building the archive needs micromamba." >&2
    exit 77
}
[[ ${1:-} == --built ]] || "$root/dev" package
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$work"' EXIT
tar -C "$work" -xf "$root"/build/packages/dieshot-*.tar.xz
top="$work/my tools"
mv "$work"/dieshot-* "$top"
export XDG_DATA_HOME=$work XDG_CONFIG_HOME=$work DBUS_SESSION_BUS_ADDRESS=disabled:
cat "$top/README.txt"

echo "A real runtime, with its own LLVM and libstdc++, works and binds nothing of ours."
LD_DEBUG=bindings LD_DEBUG_OUTPUT=$work/bindings "$top/bin/dieshot-cli" bench cpu --via opencl --only memory.read
cat "$work"/bindings.* | grep -F 'binding file /' >"$work/all"
grep -q 'libpocl.*libstdc++' "$work/all"
if grep -v "binding file $work" "$work/all" | grep -F " to $work" | grep -vE '`(std(in|out|err)|_*environ|__libc_\w+|_IO_stdin_used)'; then exit 1; fi

echo "Programs that it starts get the environment as it was."
mkdir "$work/bin"
printf '#!/bin/sh\nenv >%s/env\nexit 255\n' "$work" >"$work/bin/ssh"
chmod +x "$work/bin/ssh"
PATH=$work/bin:$PATH "$top/bin/dieshot-cli" inventory collect ws07 || true
grep -q ^PATH= "$work/env"
if grep -F "$top/" "$work/env" | grep -v '^_='; then exit 1; fi

echo "On a machine without fonts, it writes with its own."
echo '<fontconfig/>' >"$work/fonts.conf"
FONTCONFIG_FILE=$work/fonts.conf QT_LOGGING_RULES=qt.text.font.match=true QT_QPA_PLATFORM=offscreen \
    "$top/bin/dieshot" example:h100 --select 0 --screenshot "${DIESHOT_PICTURES:-$work}/fontless.png" 2>"$work/fonts"
grep -q 'family: DejaVu Sans' "$work/fonts"

echo "The store works, and the window opens under X and answers the keyboard."
"$top/bin/dieshot-cli" inventory add example:h100 --host ws07
Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>"$work/display" &
until [[ -s $work/display ]]; do sleep 0.1; done
DISPLAY=:$(cat "$work/display")
export DISPLAY
"$top/bin/dieshot" example:h100 --select 0 --screenshot "${DIESHOT_PICTURES:-$work}/archive.png"
"$top/bin/dieshot" &
window=$!
timeout 60 xdotool search --sync --onlyvisible --name '^dieshot$' windowfocus --sync sleep 1 key --window 0 ctrl+q
timeout 20 tail --pid "$window" -f /dev/null
wait "$window"
