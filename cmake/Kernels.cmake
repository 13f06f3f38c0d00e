# Kernels are OpenCL C, compiled by clang at build time. No vendor toolkit is involved.
find_program(DIESHOT_CLANG NAMES clang-19 clang-18 REQUIRED DOC "The clang that compiles kernels for NVIDIA and AMD")
# Debian's clang 19 has no way to SPIR-V, and the translator must be of its clang's release.
find_program(DIESHOT_SPIRV_CLANG NAMES clang-15 REQUIRED DOC "The clang that compiles kernels for Intel")
find_program(DIESHOT_SPIRV_TRANSLATOR NAMES llvm-spirv-15 REQUIRED)

set(DIESHOT_KERNEL_DIR ${PROJECT_SOURCE_DIR}/core/bench/kernels)
set(DIESHOT_BUILT_KERNEL_DIR ${PROJECT_BINARY_DIR}/kernels)
file(MAKE_DIRECTORY ${DIESHOT_BUILT_KERNEL_DIR})
set(DIESHOT_KERNEL_SOURCES
    amd.cl arithmetic.cl base.cl cache.cl chains.h dpas.cl fp16.cl fp64.cl latency.cl matrix.h memory.cl mma.cl
    pattern.h portable.h uses_heap.cl uses_printf.cl wgmma.cl)
list(TRANSFORM DIESHOT_KERNEL_SOURCES PREPEND ${DIESHOT_KERNEL_DIR}/)

# Every target from Vega on that this clang knows.
execute_process(COMMAND ${DIESHOT_CLANG} --target=amdgcn -nogpulib --print-supported-cpus OUTPUT_QUIET ERROR_VARIABLE listing)
string(REGEX MATCHALL "gfx(9[0-9a-f][0-9a-f]|1[0-9][0-9][0-9a-f])\n" DIESHOT_AMD_TARGETS "${listing}")
list(TRANSFORM DIESHOT_AMD_TARGETS STRIP)

# Embeds the kernels' sources and every module under :/kernels.
function(dieshot_embed_kernels target)
    set(built "")
    set(opencl -x cl -cl-std=CL1.2 -Wall -Werror)
    macro(kernel_file name)
        add_custom_command(OUTPUT ${DIESHOT_BUILT_KERNEL_DIR}/${name} ${ARGN}
            DEPENDS ${DIESHOT_KERNEL_SOURCES} WORKING_DIRECTORY ${DIESHOT_BUILT_KERNEL_DIR} VERBATIM)
        list(APPEND built ${DIESHOT_BUILT_KERNEL_DIR}/${name})
    endmacro()

    # The PTX version is pinned, since clang's default follows any toolkit that it finds. Each module has the oldest
    # version and card that its instructions allow: 6.0 for sm_50 suits every driver and card from Maxwell on.
    macro(ptx module source card version)
        kernel_file(${module}.ptx COMMAND ${DIESHOT_CLANG} ${opencl} -O3 -Xclang -cl-ext=+cl_khr_fp16
            --target=nvptx64-nvidia-cuda -march=${card} --cuda-feature=+ptx${version} --cuda-path=/nonexistent ${ARGN}
            -S ${DIESHOT_KERNEL_DIR}/${source}.cl -o ${module}.ptx)
    endmacro()
    foreach(module base fp64 uses_heap uses_printf)
        ptx(${module} ${module} sm_50 60)
    endforeach()
    ptx(fp16 fp16 sm_53 60)
    ptx(mma70 mma sm_70 64 -DMMA_LEVEL=70)
    ptx(mma75 mma sm_75 65 -DMMA_LEVEL=75)
    ptx(mma80 mma sm_80 70 -DMMA_LEVEL=80)
    ptx(mma89 mma sm_89 84 -DMMA_LEVEL=89)
    ptx(wgmma wgmma sm_90a 80)

    # Version 4 is the newest that ROCm 5 loads.
    foreach(gfx ${DIESHOT_AMD_TARGETS})
        kernel_file(${gfx}.hsaco COMMAND ${DIESHOT_CLANG} ${opencl} -O3 --target=amdgcn-amd-amdhsa -mcpu=${gfx}
            -nogpulib -mcode-object-version=4 ${DIESHOT_KERNEL_DIR}/amd.cl -o ${gfx}.hsaco)
    endforeach()

    # Unoptimised: the translator lacks some of what LLVM's passes make, and the driver optimises anyway.
    macro(spirv module source)
        kernel_file(${module}.spv
            COMMAND ${DIESHOT_SPIRV_CLANG} ${opencl} -O2 -Xclang -disable-llvm-passes --target=spir64 -emit-llvm ${ARGN}
                -c ${DIESHOT_KERNEL_DIR}/${source}.cl -o ${module}.bc
            COMMAND ${DIESHOT_SPIRV_TRANSLATOR} --spirv-max-version=1.2 ${module}.bc -o ${module}.spv)
    endmacro()
    foreach(module base fp16 fp64)
        spirv(${module} ${module})
    endforeach()
    spirv(dpas8 dpas -DLANES=8)
    spirv(dpas16 dpas -DLANES=16)

    qt_add_resources(${target} built_kernels PREFIX /kernels BASE ${DIESHOT_BUILT_KERNEL_DIR} FILES ${built})
    qt_add_resources(${target} kernel_sources PREFIX /kernels BASE ${DIESHOT_KERNEL_DIR} FILES ${DIESHOT_KERNEL_SOURCES})
endfunction()
