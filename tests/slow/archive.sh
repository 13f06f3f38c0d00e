#!/usr/bin/env bash
# Tries the relocatable archive that ./dev package wrote, from a folder with a space in its name.
set -euo pipefail
# shellcheck source=tests/slow/installed.sh
source "$(dirname "$(readlink -f "$0")")/installed.sh"
# shellcheck source=tools/setup.sh
source "$checkout/tools/setup.sh"
archive=$(compgen -G "$checkout/build/packages/dieshot-*.tar.xz") || {
    echo "./dev package has written no archive." >&2
    exit 77
}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -C "$work" -xf "$archive"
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

as_user() {
    as_user_with "$work/home" "$top" "$1"
}
mkdir "$work/home"
check_main_job "$work/home"
check_displays "$work/home"

echo "It runs in a root that holds nothing but glibc 2.28, as RHEL 8 has it."
old=$work/old
mkdir -p "$old"/{dev,proc,sys,tmp}
cp -a "$(portable_environment)"/*/sysroot/lib64/. "$old/lib64"
cp -al "$top" "$old/dieshot"
on_old_glibc() {
    # shellcheck disable=SC2016 # The inner shell expands it.
    unshare --map-root-user --mount sh -ec 'for folder in dev proc sys; do mount --rbind "/$folder" "$0/$folder"; done
        exec env -i HOME=/tmp LD_BIND_NOW=1 "$(command -v chroot)" "$0" "$@"' "$old" "$@"
}
on_old_glibc /lib64/libc.so.6 | grep -F 'version 2.28'
# Each plugin finds its libraries and all of their symbols.
for plugin in "$top"/plugins/*/*.so; do
    on_old_glibc /lib64/ld-linux-x86-64.so.2 --preload "/dieshot${plugin#"$top"}" /dieshot/bin/dieshot --version 2>&1 >/dev/null |
        if grep .; then exit 1; fi
done
on_old_glibc /dieshot/bin/dieshot-cli bench cpu --only memory.read | grep GB/s
on_old_glibc /dieshot/bin/dieshot-cli inventory add example:h100 --host ws07
on_old_glibc /dieshot/bin/dieshot example:h100 --select 0 --page benchmarks --screenshot /tmp/old-glibc.png
test -s "$old/tmp/old-glibc.png"
[[ -z ${DIESHOT_PICTURES:-} ]] || cp "$old/tmp/old-glibc.png" "$DIESHOT_PICTURES"
