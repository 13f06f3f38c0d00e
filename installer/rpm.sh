#!/usr/bin/env bash
# Usage: installer/rpm.sh BUILD ARCHIVE OUT. Writes the RPMs dieshot-cli and dieshot into the folder OUT. They hold the
# programs and libraries of the relocatable ARCHIVE, and the other files of the portable BUILD that it was made from.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

version=$("$1/bin/dieshot-cli" --version | cut -d' ' -f2)
ln -s "$(readlink -f "$1")" "$work/portable"
cp "$2" "$here/systemd/dieshot.default" "$work"
rpmbuild -bb --quiet --define "dieshot_version $version" --define "dieshot_date $(LC_ALL=C date '+%a %b %d %Y')" \
    --define "_topdir $work" --define "_sourcedir $work" --define "_dbpath $work/database" "$here/rpm/dieshot.spec" >&2
for package in "$work"/RPMS/*/*.rpm; do
    mv "$package" "$3"
    echo "Wrote $3/${package##*/}." >&2
done
