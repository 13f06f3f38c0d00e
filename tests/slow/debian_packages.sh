#!/usr/bin/env bash
# Checks the two .deb packages that ./dev package wrote, and installs, uses and removes them in a fresh root.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/slow/root.sh
source "$here/root.sh"
# shellcheck source=tests/slow/installed.sh
source "$here/installed.sh"

fill() {
    cp "$checkout"/build/packages/*.deb "$root/home/user"
    lintian --allow-root --fail-on error "$root"/home/user/*.deb
}

try() {
    as_user "$apt update && $apt install --no-install-recommends systemd >/dev/null"
    as_user "$apt install --no-install-recommends ./dieshot-cli_*.deb >/dev/null"
    if as_user 'dpkg-query --show' | grep -Ei 'libqt6(gui|widgets)|libx11|libgl|nvidia|cuda|rocm|amdhip|libze' | grep -v libglib; then
        fail "dieshot-cli has brought a GUI library or a driver."
    fi
    check_main_job "$root/home/user"
    check_system_files

    as_user "$apt install --no-install-recommends ./dieshot_*.deb >/dev/null"
    check_displays "$root/home/user"
    desktop-file-validate "$root"/usr/share/applications/*dieshot*
    # The project has no home page to name, which the validator would warn of.
    appstreamcli validate --no-net --no-color "$root"/usr/share/metainfo/*dieshot* | tee "$root/tmp/appstream" || true
    if grep -E '^[EW]:' "$root/tmp/appstream" | grep -v url-homepage-missing; then exit 1; fi
    grep -F "<release version=\"$(as_user 'dieshot --version' | cut -d' ' -f2)\"" "$root"/usr/share/metainfo/*dieshot*

    as_user 'sudo systemctl enable dieshot-snapshot.timer'
    as_user "$apt purge dieshot dieshot-cli >/dev/null"
    check_nothing_is_left "$root"
}

run_in_fresh_root "$@"
