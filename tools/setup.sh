# shellcheck shell=bash disable=SC2034
# What ./dev installs, and how.

build_packages=(
    ccache clang-15 clang-19 cmake g++ lld-19 llvm-spirv-15 ninja-build pkgconf
    libarchive-dev libcli11-dev libgl-dev libhwloc-dev libhwy-dev libkainjow-mustache-dev libpci-dev libqcustomplot-dev
    liblz4-dev libze-dev libzstd-dev opencl-c-headers zlib1g-dev
    qt6-base-dev qt6-qpa-plugins qt6-svg-dev libqt6sql6-psql libqt6sql6-sqlite
    fonts-dejavu-core pci.ids
)
test_packages=(
    dbus-daemon intel-opencl-icd libamdhip64-dev libclang-rt-19-dev llvm-19 locales ocl-icd-libopencl1 pocl-opencl-icd python3 spirv-tools
    tidy tzdata xdotool xvfb
)
slow_test_packages=(
    appstream bash-completion chromium debootstrap desktop-file-utils git iproute2 librocrand1 lintian munge openssh-client
    openssh-server poppler-utils procps slurm-client slurmctld slurmd zsh
)
packaging_packages=(dpkg-dev python3 xz-utils)
lint_packages=(clang-format-19 git python3 shellcheck)

cache=${XDG_CACHE_HOME:-$HOME/.cache}/dieshot

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. The build needs the likes of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0

    echo "Installing with apt-get: ${missing[*]}" >&2
    if [[ $EUID -ne 0 ]]; then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and sudo is not installed. Install them as root, then run this again." >&2
            exit 3
        fi
        as_root=(sudo)
    fi
    # An unreachable third-party source must not stop the installation.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Prints the package of the quickest clang-tidy that the distribution has; tools/tidy.py says why.
tidy_package() {
    if apt-cache show clang-tidy-22 &>/dev/null; then echo clang-tidy-22; else echo clang-tidy-19; fi
}

# Makes the conda-forge environment NAME in the cache, unless it is there. Fails without micromamba.
conda_environment() {
    local prefix=$cache/$1
    shift
    if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]]; then
        command -v micromamba >/dev/null || return 1
        echo "Installing from conda-forge into $prefix: $*" >&2
        rm -rf "$prefix"
        micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2 || return 1
        echo "$*" >"$prefix/.packages"
    fi
    echo "$prefix"
}

# Prints a folder with NVIDIA's cuda.h and nvml.h, or nothing. They serve only to check our own declarations.
nvidia_headers() {
    local prefix
    if [[ -n ${DIESHOT_NVIDIA_HEADERS:-} ]]; then
        echo "$DIESHOT_NVIDIA_HEADERS"
    elif prefix=$(conda_environment nvidia-headers 'cuda-version=13.2' cuda-cudart-dev_linux-64 cuda-nvml-dev); then
        echo "$prefix/targets/x86_64-linux/include"
    fi
}

# Prints the folder with cuobjdump, if micromamba can install it.
cuobjdump_folder() {
    echo "$(conda_environment cuobjdump cuda-cuobjdump cuda-version=13.0 || echo /nonexistent)/bin"
}

# Prints the environment that the relocatable archive is built in and takes its libraries from.
portable_environment() {
    conda_environment portable gxx_linux-64=12 sysroot_linux-64=2.28 qt6-main=6.8 libgl-devel libarchive libhwloc libhwy \
        lz4-c zlib zstd 'patchelf>=0.18'
}

# Unpacks those paths of a package into the cache's folder NAME. Installing it would start a server.
unpack_package() {
    local prefix=$cache/$1 package=$2
    shift 2
    apt-cache show "$package" &>/dev/null || return 0
    echo "Unpacking the package $package into $prefix" >&2
    mkdir -p "$prefix"
    (cd "$prefix" && apt-get download -qq -o APT::Sandbox::User=root "$package" &&
        dpkg-deb --fsys-tarfile ./*.deb | tar -x --exclude=bitcode "$@") >&2 || true
    rm -f "$prefix"/*.deb
}

# Prints the folder with promtool.
promtool_folder() {
    local package
    for package in promtool prometheus; do # Debian 12 has it in the second.
        [[ -x $cache/promtool/usr/bin/promtool ]] || unpack_package promtool "$package" ./usr/bin/promtool
    done
    echo "$cache/promtool/usr/bin"
}

# Prints the folder with PostgreSQL's server. Qt's plugin and LLVM have brought the libraries that it needs.
postgresql_folder() {
    local package programs=$cache/postgresql/usr/lib/postgresql
    if ! compgen -G "$programs/*/bin/initdb" >/dev/null; then
        package=$(apt-cache depends postgresql 2>/dev/null | awk '/Depends: postgresql-[0-9]/ { print $2; exit }')
        unpack_package postgresql "${package:-postgresql}" ./usr/lib/postgresql ./usr/share/postgresql
    fi
    echo "$programs"/*/bin
}

# Prints the folder with ruff and mypy. Debian has no ruff.
python_linters() {
    local prefix
    if prefix=$(conda_environment python-linters 'ruff=0.16' 'mypy=2.3'); then
        echo "$prefix/bin"
    else
        echo "Without micromamba, ruff and mypy must already be on the PATH." >&2
        echo /nonexistent
    fi
}
