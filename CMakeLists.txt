cmake_minimum_required(VERSION 3.25)
project(dieshot VERSION 0.1.0 DESCRIPTION "What your GPUs are, do and achieve" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

option(DIESHOT_WERROR "Treat compiler warnings as errors" OFF)
option(DIESHOT_TESTS "Build the tests" ON)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Sql Widgets Svg PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(hwy 1.0 REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2.5)

pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd>=1.4)
pkg_check_modules(unpacking REQUIRED IMPORTED_TARGET libarchive>=3.4 liblz4>=1.9.3 zlib)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
# Headers only: the libraries are loaded at run time.
find_path(LEVEL_ZERO_INCLUDE_DIR level_zero/zes_api.h REQUIRED)
find_path(OPENCL_INCLUDE_DIR CL/cl_ext.h REQUIRED)
find_path(PCI_INCLUDE_DIR pci/pci.h REQUIRED)

include(Targets)
include(Kernels)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
if(DIESHOT_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
