# shellcheck shell=bash
# A Debian tree with nothing installed, to find what only works because of this machine.

# make_bare_system RELEASE sets `tree`, which is removed when the calling step ends.
make_bare_system() {
  require_packages debootstrap
  tree=$(mktemp -d)
  trap 'as_root rm -rf --one-file-system "$tree"' EXIT
  chmod 755 "$tree"
  say "Making a bare Debian $1 in $tree"
  as_root debootstrap --variant=minbase "$1" "$tree" >/dev/null
}

# in_bare_system COMMAND_LINE. The mounts are private, and end with the command.
in_bare_system() {
  # shellcheck disable=SC2016  # the inner shell expands these
  as_root unshare --mount --pid --fork sh -ec '
    mount -t proc proc "$1/proc"
    mount --rbind /sys "$1/sys"
    mount --rbind /dev "$1/dev"
    exec env -i HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
      chroot "$1" sh -ec "$2"' sh "$tree" "$1"
}
