#!/usr/bin/env bash
# Proves that ./dev installs all that it needs: in a bare Debian 12, as an ordinary user with only git and sudo,
# it clones the last commit and runs the README's two commands. It needs root, and a Debian mirror.
set -euo pipefail
source_dir=$(dirname "$(readlink -f "$0")")/../..

if [[ $EUID -ne 0 ]]; then
    echo "Making a fresh root needs root." >&2
    exit 77
fi
if [[ ${1:-} != --inside ]]; then
    root=$(mktemp -d)
    # The mounts live in a namespace of their own, so they are gone before the folder is removed.
    trap 'rm -rf --one-file-system "$root"' EXIT
    chmod 755 "$root"
    debootstrap --variant=minbase --include=git,sudo bookworm "$root" >/dev/null
    git clone --quiet "$source_dir" "$root/home/user/dieshot"
    unshare --mount --pid --fork "$0" --inside "$root"
    exit
fi

root=$2
mount --bind "$root" "$root"
mount -t proc proc "$root/proc"
mount -t devpts devpts "$root/dev/pts"
mount --bind -o ro /sys "$root/sys"
chroot "$root" sh -c 'useradd user && chown -R user: /home/user && echo "user ALL=NOPASSWD: ALL" >/etc/sudoers.d/user'

as_user() {
    env -i "$(command -v chroot)" "$root" /usr/bin/sudo -u user -H sh -c "cd ~/dieshot && $1"
}
as_user './dev run' | tee "$root/table"
grep -q '^cpu ' "$root/table"
as_user './dev run --screenshot window.png && test -s window.png'
as_user './dev test'
