# shellcheck shell=bash
# Checks that hold for dieshot however it was installed. A test defines `as_user`, which runs a command line in the home
# folder of a user who has dieshot on the PATH. Each check takes the path at which the test itself sees that folder.

checkout=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")

fail() {
    echo "$*" >&2
    exit 1
}

# Usage: as_user_with HOME PREFIX COMMAND. It serves as `as_user` where dieshot is in a folder of this system.
as_user_with() {
    env -i -C "$1" HOME="$1" PATH="$2/bin:/usr/bin:/bin" LANG=C.UTF-8 DBUS_SESSION_BUS_ADDRESS=disabled: \
        bash -euo pipefail -c "$3"
}

# Runs a command again and again until it succeeds.
wait_until() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "This did not succeed within a minute: $*"
        sleep 0.2
    done
}

# A stand-in for NVIDIA's driver answers as an H200 did. It comes from the build that DIESHOT_CLI is in, and needs the
# system's Qt Core.
check_main_job() {
    echo "dieshot-cli lists, watches, checks, stores and reports a card, and measures the CPU."
    cp -r "$(dirname "$DIESHOT_CLI")/../fakes/nvidia" "$1/driver"
    echo "{\"cards\": [$(cat "$checkout/tests/data/h200-answers.json")]}" >"$1/machine.json"
    # shellcheck disable=SC2016 # The user's shell expands it.
    as_user 'export LD_LIBRARY_PATH=$PWD/driver FAKE_MACHINE=$PWD/machine.json
        dieshot-cli list | grep "NVIDIA H200 .* 140.40 GiB .* ok$"
        dieshot-cli monitor --count 1 --format csv | grep ",123.1"
        dieshot-cli doctor --backends nvml,cuda
        dieshot-cli inventory add
        dieshot-cli inventory list | grep "NVIDIA H200"
        dieshot-cli report --output report.html
        dieshot-cli list --from report.html | grep "NVIDIA H200"
        dieshot-cli bench cpu --only memory.read | grep "GB/s"'
}

# Starts an X server and a Wayland compositor of its own, and opens the report of check_main_job on each.
check_displays() (
    home=$1
    trap 'jobs -p | xargs -r kill 2>/dev/null' EXIT
    Xvfb -displayfd 3 -screen 0 1600x1000x24 -nolisten tcp -noreset 3>"$home/display" &
    wait_until test -s "$home/display"
    DISPLAY=:$(cat "$home/display")
    export DISPLAY

    echo "The window opens under X and answers the keyboard."
    as_user "DISPLAY=$DISPLAY timeout 120 dieshot report.html" &
    window=$!
    timeout 60 xdotool search --sync --onlyvisible --name 'dieshot$' windowfocus --sync sleep 1 key --window 0 ctrl+q
    wait "$window"

    echo "Under Wayland, with no X server in sight, it opens and answers the keyboard too."
    # Weston draws into Xvfb, because its headless backend has no keyboard.
    mkdir -m 700 "$home/weston"
    XDG_RUNTIME_DIR=$home/weston weston --no-config --backend=x11-backend.so --use-pixman --width=1600 --height=1000 \
        --debug --socket=socket --log="$home/weston/log" &
    wait_until test -S "$home/weston/socket"
    chown -R --reference="$home" "$home/weston"
    as_user "XDG_RUNTIME_DIR=\$PWD/weston WAYLAND_DISPLAY=socket WAYLAND_DEBUG=client timeout 120 dieshot report.html" \
        2>"$home/protocol" &
    window=$!
    timeout 60 xdotool search --sync --onlyvisible --class weston windowfocus --sync
    wait_until grep -q 'wl_keyboard.*\.enter(' "$home/protocol"
    grep -F 'set_app_id("org.dieshot.dieshot")' "$home/protocol"
    sleep 2
    [[ -z ${DIESHOT_PICTURES:-} ]] || WAYLAND_DISPLAY=$home/weston/socket env -C "$DIESHOT_PICTURES" weston-screenshooter
    xdotool key ctrl+q
    wait "$window"
)

# The two checks below are for a package in a fresh root with systemd.

check_system_files() {
    echo "The manual pages and completions are in place, and the services are sound and off."
    as_user 'cd /usr/share && ls man/man1/dieshot-cli.1.gz bash-completion/completions/dieshot-cli zsh/*/_dieshot-cli'
    as_user 'systemd-analyze verify --man=no /lib/systemd/system/dieshot-snapshot.{service,timer} && id dieshot'
    local unit
    for unit in dieshot-snapshot.timer '--global dieshot-snapshot.timer' '--global dieshot-monitor.service'; do
        [[ $(as_user "systemctl is-enabled $unit || true") == disabled ]] || fail "$unit is not disabled."
    done
}

# Its argument is the root.
check_nothing_is_left() {
    local left
    left=$(cd "$1" && find . -xdev -ipath '*dieshot*' ! -path './home/*' ! -path './tmp/*')
    [[ -z $left ]] || fail "Left behind: $left"
}
