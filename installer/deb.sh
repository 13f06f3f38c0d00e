#!/usr/bin/env bash
# Usage: installer/deb.sh BUILD OUT. Writes the packages dieshot-cli and dieshot of a finished build into the folder OUT.
# DEBFULLNAME and DEBEMAIL name their maintainer.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
build=$(readlink -f "$1")
out=$(readlink -f "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

version=$("$build/bin/dieshot-cli" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The dieshot project} <${DEBEMAIL:-packages@dieshot.invalid}>"

for package in dieshot-cli dieshot; do
    root=$work/debian/$package
    docs=$root/usr/share/doc/$package
    DESTDIR=$root cmake --install "$build" --prefix /usr --component "$package" >/dev/null
    strip --remove-section=.comment --remove-section=.note "$root/usr/bin/$package"
    gzip -9n "$root"/usr/share/man/man1/*
    mv "$root/usr/share/zsh/"{site-functions,vendor-completions}
    install -D -m 644 "$here/debian/copyright" "$docs/copyright"
    printf 'dieshot (%s) unstable; urgency=medium\n\n  * Built from the sources of this version.\n\n -- %s  %s\n' \
        "$version" "$maintainer" "$(date -R)" | gzip -9n >"$docs/changelog.gz"
    mkdir "$root/DEBIAN"

    if [[ $package == dieshot-cli ]]; then
        rm "$docs/LICENSE"
        # Debian 12 keeps the system's units outside /usr.
        mkdir -p "$root/lib/systemd"
        mv "$root/usr/lib/systemd/system" "$root/lib/systemd"
        install -D -m 644 "$here/systemd/dieshot.default" "$root/etc/default/dieshot"
        echo /etc/default/dieshot >"$root/DEBIAN/conffiles"
        install -m 755 "$here"/debian/{postinst,prerm,postrm} "$root/DEBIAN"
    fi

    touch "$work/debian/control"
    libraries=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/$package" 2>/dev/null)
    {
        echo "Package: $package"
        echo "Version: $version"
        echo "Architecture: $architecture"
        echo "Maintainer: $maintainer"
        echo "Installed-Size: $(du -sk "$root" | cut -f1)"
        sed "s/@LIBRARIES@/${libraries#shlibs:Depends=}/; s/@VERSION@/$version/" "$here/debian/$package.control"
    } >"$root/DEBIAN/control"
    (cd "$root" && find . -type f ! -path './DEBIAN/*' ! -path './etc/*' -printf '%P\0' | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
    dpkg-deb --root-owner-group --build "$root" "$out/${package}_${version}_$architecture.deb" >&2
done
