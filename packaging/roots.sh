# shellcheck shell=bash
# The Debian roots and the Pythons that release.sh works in. Each is made once, in $CACHE.

CACHE=${FOLDWISE_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/foldwise-build}
PYTHON_VERSION=3.12
PACKAGING=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# inside ROOT SHARED COMMAND...: runs with no network. Of this machine's files it sees only the
# folder SHARED, as /shared, and the display.
inside() {
    # shellcheck disable=SC2016
    unshare --mount --net bash -ec '
        root=$1 shared=$2
        shift 2
        mkdir -p "$root/shared" "$root/tmp/.X11-unix"
        mount --bind "$shared" "$root/shared"
        mount -t proc proc "$root/proc"
        mount -t sysfs -o ro sysfs "$root/sys"
        mount --rbind /dev "$root/dev"
        if [ -d /tmp/.X11-unix ]; then mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"; fi
        exec chroot "$root" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"
    ' inside "$@"
}

# is_made FOLDER RECIPE: a half-made folder, or one from another recipe, is made again.
is_made() { [ "$(cat "$1.made" 2>/dev/null)" = "$2" ]; }

# debian_root NAME SUITE [PACKAGE...]
debian_root() {
    local root=$CACHE/$1 suite=$2 recipe=$* mirror
    shift 2
    is_made "$root" "$recipe" && return
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p)
    rm -rf --one-file-system "$root" "$root.made"
    unshare --mount debootstrap --variant=minbase "$suite" "$root" "${DEBIAN_MIRROR:-$mirror}"
    if [ $# -gt 0 ]; then
        cp /etc/hosts /etc/resolv.conf "$root/etc/"
        chroot "$root" apt-get update
        DEBIAN_FRONTEND=noninteractive chroot "$root" \
            apt-get install --yes --no-install-recommends "$@"
    fi
    chroot "$root" apt-get clean
    echo "$recipe" >"$root.made"
}

# conda_python NAME PLATFORM [PACKAGE...]
conda_python() {
    local prefix=$CACHE/$1 platform=$2 recipe="$PYTHON_VERSION $*" record package
    shift 2
    is_made "$prefix" "$recipe" && return
    rm -rf "$prefix" "$prefix.made"
    CONDA_PKGS_DIRS=$CACHE/conda-packages micromamba create --yes --quiet --always-copy \
        --platform "$platform" --prefix "$prefix" \
        --override-channels --channel conda-forge "python=$PYTHON_VERSION" "$@"
    # notices.py runs inside a root, where conda's own paths lead nowhere.
    mkdir "$prefix/licences"
    for record in "$prefix"/conda-meta/*.json; do
        package=$(basename "$record" .json)
        find "$CACHE/conda-packages" -type d -path "*/$package/info/licenses" \
            -exec cp -rT {} "$prefix/licences/$package" \;
    done
    echo "$recipe" >"$prefix.made"
}

# pinned_libraries SITE_PACKAGES PLATFORM
pinned_libraries() {
    uv pip sync --quiet --python-version "$PYTHON_VERSION" --python-platform "$2" \
        --only-binary :all: --link-mode copy --target "$1" "$PACKAGING/versions.txt"
}

prepare_linux() {
    local libraries
    mapfile -t libraries < <(grep -v '^#' "$PACKAGING/debian-libraries.txt")
    debian_root debian11-build bullseye binutils "${libraries[@]}"
    debian_root debian11-bare bullseye
    debian_root debian13-bare trixie
    conda_python python-linux linux-64
    pinned_libraries "$CACHE/python-linux/lib/python$PYTHON_VERSION/site-packages" \
        x86_64-manylinux_2_28
}

# Wine 10 is in Debian 13. Debian 12's Wine 8 aborts when Qt opens a window.
prepare_windows() {
    debian_root debian13-wine trixie wine wine64 fonts-wine fonts-liberation nsis python3 binutils
    conda_python python-windows win-64 ucrt
    pinned_libraries "$CACHE/python-windows/Lib/site-packages" windows
}
