# shellcheck shell=bash disable=SC2034
# What ./dev installs, and how.

# A word of these lists may offer alternatives, separated by "|", of which the first that the system has is installed.
# "&" joins packages that are needed together, and a final "?" marks what may be left out if the system has none.

# The LLVM releases that compile the kernels, in the order of preference that cmake/Kernels.cmake also has.
llvm_releases=({19..40} 18)

# Prints the alternatives that a pattern gives for each release, which replaces its "@".
for_each_release() {
    local release pattern=$1 alternatives=
    shift
    for release; do alternatives+="|${pattern//@/$release}"; done
    echo "${alternatives#|}"
}

build_packages=(
    ccache cmake g++ ninja-build pkgconf
    "$(for_each_release 'clang-@&lld-@' "${llvm_releases[@]}")?"
    # A second, newer release compiles for the AMD targets that the first does not know.
    "$(for_each_release 'clang-@&lld-@' {40..22})?"
    "$(for_each_release 'llvm-spirv-@&clang-@' "${llvm_releases[@]}" {17..14})?"
    libarchive-dev libcli11-dev libgl-dev libhwloc-dev libhwy-dev libkainjow-mustache-dev libpci-dev libqcustomplot-dev
    liblz4-dev libmsgpack-cxx-dev libze-dev libzstd-dev opencl-c-headers zlib1g-dev
    qt6-base-dev qt6-qpa-plugins qt6-svg-dev qt6-wayland libqt6sql6-psql libqt6sql6-sqlite 'qt6-svg-plugins?'
    fonts-dejavu-core pci.ids
)
test_packages=(
    "$(for_each_release 'clang-@&llvm-@' "${llvm_releases[@]}")"
    "$(for_each_release 'clang-@&llvm-@' {40..22})?" # It disassembles what the newer clang has compiled.
    dbus-daemon 'intel-opencl-icd?' libamdhip64-dev libhsa-runtime-dev locales ocl-icd-libopencl1 pocl-opencl-icd
    python3 spirv-tools tidy tzdata xdotool xvfb
)
sanitizer_packages=("$(for_each_release 'clang-@&libclang-rt-@-dev' "${llvm_releases[@]}")")
slow_test_packages=(
    appstream bash-completion chromium debootstrap desktop-file-utils git iproute2 libreoffice-calc librocrand1 lintian munge
    libfaketime openssh-client openssh-server poppler-utils procps rpmlint slurm-client slurmctld slurmd weston zsh
)
packaging_packages=(dpkg-dev python3 rpm xz-utils)
# The format is that of one release. tools/tidy.py says why it prefers release 22.
lint_packages=(clang-format-19 'clang-tidy-22|clang-tidy-19' git python3 shellcheck)

cache=${XDG_CACHE_HOME:-$HOME/.cache}/dieshot

# Prints the packages of the word's first alternative that are all among those listed, one per line.
first_alternative_among() {
    local alternative package listed=$'\n'$2$'\n'
    local -a alternatives
    IFS='|' read -ra alternatives <<<"${1%\?}"
    for alternative in "${alternatives[@]}"; do
        for package in ${alternative//&/ }; do
            [[ $listed == *$'\n'$package$'\n'* ]] || continue 2
        done
        echo "${alternative//&/$'\n'}"
        return
    done
    return 1
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        require_programs cmake ninja c++ pkg-config # CMake names the missing libraries.
        return
    fi
    local word installed offered='' missing=() chosen=() as_root=()
    installed=$(dpkg-query -W -f='${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
    for word; do
        first_alternative_among "$word" "$installed" >/dev/null || missing+=("$word")
    done
    # An optional package that the system does not offer must not ask for root on every run.
    [[ ${#missing[@]} -eq 0 ]] || offered=$(apt-cache pkgnames)
    for word in "${missing[@]}"; do
        if [[ $word != *\? ]] || first_alternative_among "$word" "$offered" >/dev/null; then chosen+=("$word"); fi
    done
    [[ ${#chosen[@]} -gt 0 ]] || return 0

    if [[ $EUID -ne 0 ]]; then
        if ! command -v sudo >/dev/null; then
            echo "Installing packages needs root, and sudo is not installed. Install these as root, then run this again:" \
                "$(offered_packages "${missing[@]}" | xargs)" >&2
            exit 3
        fi
        as_root=(sudo)
    fi
    echo "Some packages are missing; updating apt's lists." >&2
    # An unreachable third-party source must not stop the installation.
    "${as_root[@]}" apt-get update -qq >&2 || true
    mapfile -t chosen < <(offered_packages "${missing[@]}" | sort -u)
    echo "Installing with apt-get: ${chosen[*]}" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${chosen[@]}" >&2
}

# Prints what to install for those words. Where a needed one is not offered, apt will name its first alternative.
offered_packages() {
    local word offered
    offered=$(apt-cache pkgnames)
    for word; do
        first_alternative_among "$word" "$offered" || [[ $word == *\? ]] || tr '&' '\n' <<<"${word%%|*}"
    done
}

require_programs() {
    local program missing=()
    for program; do
        command -v "$program" >/dev/null || missing+=("$program")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    echo "This system has no apt, so nothing is installed for you. These programs are missing: ${missing[*]}" >&2
    exit 3
}

# Prints the folder with the clang that has the sanitizers' libraries.
sanitizer_folder() {
    local release
    for release in "${llvm_releases[@]}"; do
        if compgen -G "/usr/lib/llvm-$release/lib/clang/*/lib/linux/libclang_rt.asan*" >/dev/null; then break; fi
    done
    echo "/usr/lib/llvm-$release/bin"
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

# Prints the folder with the assembler and disassemblers of that CUDA release, if micromamba can install them.
cuda_tools_folder() {
    local packages=("cuda-version=$1" cuda-cuobjdump cuda-nvcc-tools cuda-nvdisasm)
    echo "$(conda_environment "cuda-tools-$1" "${packages[@]}" || echo /nonexistent)/bin"
}

# Prints the environment with AMD's real HIP runtime, or nothing.
hip_runtime() {
    conda_environment hip-runtime hip-runtime-amd=6.3 || true
}

# Prints the environment that the relocatable archive is built in and takes its libraries from.
portable_environment() {
    conda_environment portable gxx_linux-64=12 sysroot_linux-64=2.28 qt6-main=6.8 qt6-wayland libgl-devel libarchive libhwloc \
        libhwy lz4-c zlib zstd 'patchelf>=0.18'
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

# Prints a folder with the headers of HIP and Level Zero from Debian's unstable suite, or nothing where apt has no mirror
# of Debian. They serve only to check our own declarations. apt gets a list and a state of its own for this, so the
# system's stay as they are.
newer_headers() {
    local prefix=$cache/newer-headers packages=(libamdhip64-dev libze-dev libze-intel-gpu-dev) mirror package
    if [[ $(cat "$prefix/.packages" 2>/dev/null) != "${packages[*]}" ]]; then
        # shellcheck disable=SC2016 # apt fills in the field.
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' 2>/dev/null | sed -n 1p) || return 0
        [[ -n $mirror ]] || return 0
        echo "Unpacking headers from Debian's unstable suite into $prefix: ${packages[*]}" >&2
        rm -rf "$prefix"
        mkdir -p "$prefix"/apt/{lists/partial,none}
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >"$prefix/apt/sources.list"
        local apt=(apt-get -qq -o APT::Sandbox::User=root -o Acquire::Languages=none -o APT::Default-Release=
            -o "Dir::Cache=$prefix/apt" -o "Dir::State::Lists=$prefix/apt/lists" -o Dir::State::Status=/dev/null
            -o "Dir::Etc::SourceList=$prefix/apt/sources.list" -o "Dir::Etc::SourceParts=$prefix/apt/none"
            -o "Dir::Etc::Preferences=$prefix/apt/preferences" -o "Dir::Etc::PreferencesParts=$prefix/apt/none")
        # The hooks that other packages run after an update would work on the system's files.
        printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >"$prefix/apt/apt.conf"
        apt+=(-c "$prefix/apt/apt.conf")
        (cd "$prefix/apt" && "${apt[@]}" update && "${apt[@]}" download "${packages[@]}") >&2 || return 0
        for package in "$prefix"/apt/*.deb; do
            dpkg-deb --fsys-tarfile "$package" | tar -x -C "$prefix" ./usr/include || return 0
        done
        rm -rf "$prefix/apt"
        echo "${packages[*]}" >"$prefix/.packages"
    fi
    echo "$prefix/usr/include"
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
