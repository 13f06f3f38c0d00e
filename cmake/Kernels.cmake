# Kernels are OpenCL C, compiled by clang at build time. No vendor toolkit is involved.
find_program(DIESHOT_CLANG NAMES clang-19 clang-18 REQUIRED DOC "The clang that compiles the GPU kernels")

set(DIESHOT_KERNEL_DIR ${PROJECT_SOURCE_DIR}/core/bench/kernels)
set(DIESHOT_KERNEL_HEADERS ${DIESHOT_KERNEL_DIR}/pattern.h ${DIESHOT_KERNEL_DIR}/portable.h)

# Embeds NAME.cl as :/kernels/NAME.ptx. The PTX version is pinned, since clang's default follows any toolkit
# that it finds; 6.0 for sm_50 suits every driver and card from Maxwell on.
function(dieshot_embed_kernels target name)
    set(ptx ${CMAKE_CURRENT_BINARY_DIR}/${name}.ptx)
    add_custom_command(
        OUTPUT ${ptx}
        COMMAND ${DIESHOT_CLANG} -x cl -cl-std=CL1.2 -O3 -Wall -Werror --target=nvptx64-nvidia-cuda -march=sm_50
                --cuda-feature=+ptx60 --cuda-path=/nonexistent -S ${DIESHOT_KERNEL_DIR}/${name}.cl -o ${ptx}
        DEPENDS ${DIESHOT_KERNEL_DIR}/${name}.cl ${DIESHOT_KERNEL_HEADERS}
        VERBATIM)
    qt_add_resources(${target} kernels_${name} PREFIX /kernels BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${ptx})
endfunction()
