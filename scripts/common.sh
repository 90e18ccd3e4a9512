# shellcheck shell=sh
# What scripts/run, scripts/test and .ci/run share. They set $root first.

# shellcheck disable=SC2034
build_packages="gcc libc6-dev meson ninja-build pkg-config libncurses-dev libedit-dev libjansson-dev libcapstone-dev zlib1g-dev
    libarchive-dev"

# Installs whichever of the named Debian packages are missing. Elsewhere, a failed build names them.
need() {
    needed="$*"
    command -v apt-get >/dev/null 2>&1 || return 0
    missing=
    for package; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    echo "scenedbg: installing${as_root:+ with sudo}:$missing" >&2
    # shellcheck disable=SC2086
    if ! { $as_root apt-get update -qq &&
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing; } </dev/null >&2
    then
        echo "scenedbg: could not install them; as root, run: apt-get install$missing" >&2
        exit 1
    fi
}

# Configures a build folder with the given meson options, unless that is done.
configure() {
    folder=$1
    shift
    [ ! -f "$folder/build.ninja" ] || return 0
    if ! output=$(meson setup "$folder" "${root:?}" "$@" 2>&1); then
        echo "$output" | tail -n 5 >&2
        # shellcheck disable=SC2086
        echo "scenedbg: the build needs these, or your system's equivalents:" $needed >&2
        exit 1
    fi
}
