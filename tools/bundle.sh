#!/usr/bin/env bash
# Packs both programs with the libraries that they need, for trying a build on a GPU machine that has no Qt.
# Usage: tools/bundle.sh OUT.tar.xz. There, unpack it and run bundle/bin/dieshot-cli, or bundle/dieshot-offscreen.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/..
out=$(readlink -f "${1:?usage: tools/bundle.sh OUT.tar.xz}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bundle=$work/bundle
mkdir -p "$bundle"/{bin,lib,plugins/platforms,plugins/sqldrivers}

cp "$root"/build/bin/dieshot{,-cli} "$bundle/bin"
# The HIP-to-CUDA shim is there once the tests have been built.
[[ ! -d $root/build/fakes/hip-over-cuda ]] || cp -a "$root/build/fakes/hip-over-cuda" "$bundle"
cp /usr/lib/*/qt6/plugins/platforms/libqoffscreen.so "$bundle/plugins/platforms"
cp /usr/lib/*/qt6/plugins/sqldrivers/libqsqlite.so "$bundle/plugins/sqldrivers"
printf '[Paths]\nPlugins = ../plugins\n' >"$bundle/bin/qt.conf"
cp /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf "$bundle"
# The C and C++ runtimes stay the machine's own, which its driver was built against.
ldd "$bundle"/bin/dieshot* "$bundle"/plugins/*/* | awk '$2 == "=>" { print $3 }' | sort -u |
    grep -Ev '/lib(c|m|dl|pthread|rt|resolv|stdc\+\+|gcc_s)\.so' | xargs cp -L -t "$bundle/lib"
# shellcheck disable=SC2016 # The loader expands $ORIGIN.
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$bundle"/bin/dieshot*

echo '<fontconfig><dir prefix="relative">.</dir><cachedir>/tmp/dieshot-fonts</cachedir></fontconfig>' \
    >"$bundle/fonts.conf"
cat >"$bundle/dieshot-offscreen" <<'END'
#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
export QT_QPA_PLATFORM=offscreen FONTCONFIG_FILE="$here/fonts.conf" LC_ALL=C.UTF-8
exec "$here/bin/dieshot" "$@"
END
chmod +x "$bundle/dieshot-offscreen"
tar -C "$work" -c bundle | xz -T0 -1 >"$out"
