#!/usr/bin/env bash
# Usage: installer/portable_build.sh ENVIRONMENT BUILD. Builds with the compiler, the old glibc and the libraries of a
# conda-forge environment. What conda-forge lacks is borrowed from the system: headers, and QCustomPlot.
set -euo pipefail
root=$(readlink -f "$(dirname "$(readlink -f "$0")")/..")
environment=$1
build=$(readlink -f "$2")
borrowed=$build/borrowed

# One by one, since the system's include folder would bring its own glibc.
mkdir -p "$borrowed"/{include/pci,lib/cmake/CLI11,lib/cmake/QCustomPlotQt6}
ln -sfn /usr/include/{CL,CLI,kainjow,level_zero,msgpack,msgpack.hpp,qcustomplot.h} "$borrowed/include"
ln -sfn /usr/include/*/pci/* "$borrowed/include/pci"
ln -sfn /usr/lib/*/libQCustomPlotQt6.so* "$borrowed/lib"
cat >"$borrowed/lib/cmake/CLI11/CLI11Config.cmake" <<END
add_library(CLI11::CLI11 INTERFACE IMPORTED)
target_include_directories(CLI11::CLI11 INTERFACE "$borrowed/include")
END
echo 'set(PACKAGE_VERSION_COMPATIBLE TRUE)' >"$borrowed/lib/cmake/CLI11/CLI11ConfigVersion.cmake"
cat >"$borrowed/lib/cmake/QCustomPlotQt6/QCustomPlotQt6Config.cmake" <<END
add_library(QCustomPlotQt6::QCustomPlotQt6 INTERFACE IMPORTED)
target_include_directories(QCustomPlotQt6::QCustomPlotQt6 INTERFACE "$borrowed/include")
target_link_libraries(QCustomPlotQt6::QCustomPlotQt6 INTERFACE "$borrowed/lib/libQCustomPlotQt6.so")
END

export CCACHE_BASEDIR=$root CCACHE_SLOPPINESS=pch_defines,time_macros
export PKG_CONFIG_LIBDIR=$environment/lib/pkgconfig:$environment/share/pkgconfig
if [[ ! -f $build/build.ninja ]]; then
    cmake -S "$root" -B "$build" -G Ninja -DDIESHOT_TESTS=OFF -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' \
        -DCMAKE_CXX_COMPILER="$(echo "$environment"/bin/*-conda-linux-gnu-g++)" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
        -DCMAKE_CXX_FLAGS="-isystem $environment/include -Wno-deprecated-declarations -ffile-prefix-map=$root=." \
        -DCMAKE_EXE_LINKER_FLAGS="-Wl,--as-needed,--allow-shlib-undefined,-rpath,$environment/lib" \
        -DCMAKE_PREFIX_PATH="$borrowed;$environment" -DCMAKE_IGNORE_PREFIX_PATH='/usr;/' >/dev/null
fi
cmake --build "$build"
