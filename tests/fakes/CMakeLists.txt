# Stand-ins for the vendors' libraries. Tests reach them through LD_LIBRARY_PATH, as the loader reaches real ones.
add_custom_command(
    OUTPUT host_kernels.o
    COMMAND ${DIESHOT_CLANG} -x c -O2 -fPIC -Wall $<IF:$<BOOL:${DIESHOT_WERROR}>,-Werror,-Wno-error> -Wno-unknown-pragmas -Wno-pass-failed -ffp-contract=off -I${DIESHOT_KERNEL_DIR}
            -c ${CMAKE_CURRENT_SOURCE_DIR}/host_kernels.cl -o host_kernels.o
    DEPENDS host_kernels.cl ${DIESHOT_KERNEL_SOURCES}
    VERBATIM)

if(DIESHOT_SANITIZED)
    # Like the real libraries, these name their C types otherwise than we do; tests/abi proves the layouts.
    add_compile_options(-fno-sanitize=function)
endif()

add_compile_options(-O0) # Optimising the stand-ins would only slow their build.

add_library(fake_scenario STATIC scenario.cpp)
dieshot_target(fake_scenario)
target_link_libraries(fake_scenario PUBLIC Qt6::Core)
set_target_properties(fake_scenario PROPERTIES CXX_VISIBILITY_PRESET hidden)

foreach(api nvml cuda hip opencl)
    add_library(fake_${api} OBJECT ${api}.cpp)
    dieshot_target(fake_${api})
    target_link_libraries(fake_${api} PUBLIC fake_scenario)
endforeach()
target_precompile_headers(fake_nvml PRIVATE <QJsonArray> <QJsonObject>)
foreach(api cuda hip opencl)
    target_precompile_headers(fake_${api} REUSE_FROM fake_nvml)
endforeach()

# Builds FOLDER/libNAME.so.SOVERSION under the build's fakes folder.
function(fake_library folder name soversion objects)
    set(target fake_${folder}_${name})
    add_library(${target} SHARED ${ARGN})
    target_link_libraries(${target} PRIVATE ${objects})
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${name} SOVERSION ${soversion} LIBRARY_OUTPUT_DIRECTORY ${DIESHOT_FAKES_DIR}/${folder})
    add_dependencies(fakes ${target})
endfunction()
add_custom_target(fakes)

foreach(folder nvidia nvidia-old)
    fake_library(${folder} nvidia-ml 1 fake_nvml)
    fake_library(${folder} cuda 1 fake_cuda host_kernels.o)
endforeach()
# As installed, the real file's name carries the driver's release.
set_target_properties(fake_nvidia_nvidia-ml fake_nvidia_cuda PROPERTIES VERSION 580.178.04)
foreach(target fake_nvidia-old_nvidia-ml fake_nvidia-old_cuda)
    target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/old_driver.map)
endforeach()

foreach(release 5 6 7)
    fake_library(rocm${release} amdhip64 ${release} fake_hip host_kernels.o)
endforeach()
target_link_options(fake_rocm5_amdhip64 PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/rocm5.map)
fake_library(hip-over-cuda amdhip64 6 "${CMAKE_DL_LIBS}" hip_over_cuda.cpp)
dieshot_target(fake_hip-over-cuda_amdhip64)
fake_library(opencl OpenCL 1 fake_opencl)
fake_library(stack versioned 1 "${CMAKE_DL_LIBS}" versioned_library.cpp)
dieshot_target(fake_stack_versioned)
fake_library(replay replay 1 "Qt6::Core;${CMAKE_DL_LIBS}" replay.cpp)
dieshot_target(fake_replay_replay)

# The real loader asks a driver for every table of functions. Those that the stand-in does not define stay empty.
file(GLOB table_headers ${LEVEL_ZERO_INCLUDE_DIR}/level_zero/ze*_ddi.h)
set(empty_tables "")
foreach(header ${table_headers})
    file(STRINGS ${header} getters REGEX "^ze[a-z]?Get[A-Za-z0-9]+ProcAddrTable\\(")
    foreach(getter ${getters})
        string(APPEND empty_tables "extern \"C\" __attribute__((weak)) int ${getter}) { return 0; }\n")
    endforeach()
endforeach()
file(CONFIGURE OUTPUT empty_tables.cpp CONTENT "${empty_tables}")
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/empty_tables.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

foreach(tiles 0 2)
    add_library(fake_levelzero${tiles} OBJECT levelzero.cpp levelzero_compute.cpp ${CMAKE_CURRENT_BINARY_DIR}/empty_tables.cpp)
    dieshot_target(fake_levelzero${tiles})
    target_precompile_headers(fake_levelzero${tiles} REUSE_FROM fake_nvml)
    target_compile_definitions(fake_levelzero${tiles} PRIVATE TILES=${tiles})
    target_link_libraries(fake_levelzero${tiles} PUBLIC fake_scenario)
    # Or its calls to its own functions would go to the loader's, which have the same names.
    target_link_options(fake_levelzero${tiles} INTERFACE LINKER:-Bsymbolic)
endforeach()
fake_library(levelzero ze_max 1 fake_levelzero2 host_kernels.o)
fake_library(levelzero ze_arc 1 fake_levelzero0 host_kernels.o)
fake_library(levelzero-loader ze_loader 1 fake_levelzero0 host_kernels.o)
