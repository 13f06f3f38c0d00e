# Holds our declarations of CUDA and NVML against NVIDIA's headers. The test compiles the assertions itself,
# so that a mismatch fails the test and not everyone's build.
set(DIESHOT_NVIDIA_HEADERS "" CACHE PATH "A folder with cuda.h and nvml.h of CUDA 13.2 or later")
option(DIESHOT_REQUIRE_NVIDIA_HEADERS "Fail, rather than skip, the ABI test without them" OFF)

if(EXISTS ${DIESHOT_NVIDIA_HEADERS}/cuda.h AND EXISTS ${DIESHOT_NVIDIA_HEADERS}/nvml.h)
    set(sources cuda_abi.cpp nvml_abi.cpp)
    # Never built; it only puts the files in the compilation database, for clang-tidy.
    add_library(nvidia_abi OBJECT EXCLUDE_FROM_ALL ${sources})
    target_include_directories(nvidia_abi PRIVATE ${PROJECT_SOURCE_DIR})
    target_include_directories(nvidia_abi SYSTEM PRIVATE ${DIESHOT_NVIDIA_HEADERS})
    target_compile_options(nvidia_abi PRIVATE -Wno-deprecated-declarations)
    add_test(NAME NvidiaAbi WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${CMAKE_CXX_COMPILER} -std=c++2b -fsyntax-only -Wno-deprecated-declarations
                -I${PROJECT_SOURCE_DIR} -isystem ${DIESHOT_NVIDIA_HEADERS} ${sources})
else()
    set(message "cuda.h and nvml.h were not found; set DIESHOT_NVIDIA_HEADERS or install micromamba")
    add_test(NAME NvidiaAbi COMMAND sh -c "echo \"$0\" && exit 77" "${message}")
    if(NOT DIESHOT_REQUIRE_NVIDIA_HEADERS)
        set_tests_properties(NvidiaAbi PROPERTIES SKIP_RETURN_CODE 77)
        message(STATUS "The test NvidiaAbi will be skipped: ${message}")
    endif()
endif()

# HIP's header comes from Debian's package.
add_library(hip_abi OBJECT EXCLUDE_FROM_ALL hip_abi.cpp)
target_include_directories(hip_abi PRIVATE ${PROJECT_SOURCE_DIR})
add_test(NAME HipAbi WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++2b -fsyntax-only -I${PROJECT_SOURCE_DIR} hip_abi.cpp)
