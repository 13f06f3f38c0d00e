#!/usr/bin/env bash
# Checks the two RPMs that ./dev package wrote, and installs, uses and removes them with rpm in a fresh root.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/slow/root.sh
source "$here/root.sh"
# shellcheck source=tests/slow/installed.sh
source "$here/installed.sh"
packages=$checkout/build/packages
compgen -G "$packages/*.rpm" >/dev/null || {
    echo "./dev package has written no RPMs." >&2
    exit 77
}

# The root is a Debian, whose rpm knows of no package. This writes an empty one that offers what RHEL would.
stand_in_for() {
    printf 'Name: %s\nVersion: 1\nRelease: 1\nSummary: -\nLicense: -\nProvides: %s\n%%description\n%%files\n' "$1" "$2" \
        >"$root/tmp/$1.spec"
    rpmbuild -bb --quiet --define "_topdir $root/tmp/rpm" --define "_dbpath $root/tmp/rpm" "$root/tmp/$1.spec"
    mv "$root/tmp/rpm/RPMS/"*/*.rpm "$root/home/user/$1.rpm"
}

fill() {
    rpmlint --strict --config "$checkout/installer/rpm/rpmlint.toml" "$packages"/*.rpm
    if rpm -qp --provides "$packages"/*.rpm | grep -vE '^(config\()?dieshot'; then
        fail "The packages offer their private libraries to others."
    fi
    if rpm -qpl "$packages"/dieshot-cli-*.rpm | grep -E 'lib(Qt6(Gui|Widgets)|X11|xcb|wayland|E?GL).*\.so'; then
        fail "dieshot-cli holds a GUI library."
    fi
    cp "$packages"/*.rpm "$root/home/user"
    stand_in_for server 'glibc = 2.28, /bin/sh'
    stand_in_for desktop 'hicolor-icon-theme, xkeyboard-config'
}

try() {
    local rpm='sudo rpm --force-debian'
    as_user "$apt update && $apt install --no-install-recommends rpm systemd >/dev/null"
    as_user "$rpm --install server.rpm dieshot-cli-*.rpm"
    as_user 'dieshot-cli inventory add --db before-qt.sqlite'
    as_user "$apt install --no-install-recommends libqt6core6 >/dev/null" # Only the stand-in driver needs it.
    check_main_job "$root/home/user"
    check_system_files

    as_user "$apt install --no-install-recommends xkb-data >/dev/null"
    as_user "$rpm --install desktop.rpm dieshot-[0-9]*.rpm && $rpm --verify dieshot dieshot-cli"
    check_displays "$root/home/user"

    echo "An upgrade keeps the settings and leaves the timer on."
    as_user "echo DIESHOT_DB=/srv/lab.sqlite | sudo tee -a /etc/default/dieshot && sudo systemctl enable dieshot-snapshot.timer"
    as_user "$rpm --reinstall dieshot-*.rpm && grep ^DIESHOT_DB /etc/default/dieshot && systemctl is-enabled dieshot-snapshot.timer"

    echo "Removing them leaves only the settings that were changed."
    as_user "$rpm --erase dieshot dieshot-cli && sudo rm /etc/default/dieshot.rpmsave"
    check_nothing_is_left "$root"
}

run_in_fresh_root "$@"
