# shellcheck shell=bash
# For tests that run in a bare Debian, as an ordinary user with only git and sudo. They need root, and a Debian mirror.
# A test defines `fill`, which runs outside, and `try`, which may call `as_user`; both find the root in $root.
# Its argument names the release, which is bookworm by default.

# shellcheck disable=SC2034 # The tests use it in the commands that they give to as_user.
apt='sudo DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o Dpkg::Use-Pty=0'

run_in_fresh_root() {
    if [[ $EUID -ne 0 ]]; then
        echo "Making a fresh root needs root." >&2
        exit 77
    fi
    if [[ ${1:-} != --inside ]]; then
        root=$(mktemp -d)
        # The mounts live in a namespace of their own, so they are gone before the folder is removed.
        trap 'rm -rf --one-file-system "$root"' EXIT
        chmod 755 "$root"
        debootstrap --variant=minbase --include=git,sudo "${1:-bookworm}" "$root" >/dev/null
        mkdir "$root/home/user"
        echo "127.0.0.1 localhost $HOSTNAME" >>"$root/etc/hosts" # sudo looks the name up at every call.
        fill
        unshare --mount --pid --fork "$0" --inside "$root"
        return
    fi
    root=$2
    mount --bind "$root" "$root"
    mount -t proc proc "$root/proc"
    mount -t devpts devpts "$root/dev/pts"
    mount --bind -o ro /sys "$root/sys"
    chroot "$root" sh -c 'useradd user && chown -R user: /home/user && echo "user ALL=NOPASSWD: ALL" >/etc/sudoers.d/user'
    try
}

as_user() {
    # Debian 13's sudo crashes in an empty environment.
    env -i PATH=/usr/bin:/bin "$(command -v chroot)" "$root" /usr/bin/sudo -u user -H bash -euo pipefail -c "cd && $1"
}
