// The product's kernel source as plain C, so that the stand-in driver runs the real kernels on the CPU.
typedef unsigned uint;
typedef uint uint4 __attribute__((ext_vector_type(4)));
typedef float float4 __attribute__((ext_vector_type(4)));

static uint localId, groupId, groupSize, groupCount;

#define __kernel static
#define __global
#define get_local_id(dimension) localId
#define get_group_id(dimension) groupId
#define get_local_size(dimension) groupSize
#define get_num_groups(dimension) groupCount

#include "memory.cl"

#define ARGUMENT(index, type) (*(type*)arguments[index])
#define RUN(name, ...)                                                                                                 \
    if (__builtin_strcmp(kernel, #name) == 0) {                                                                        \
        for (groupId = 0; groupId < groupCount; ++groupId)                                                             \
            for (localId = 0; localId < groupSize; ++localId)                                                          \
                name(__VA_ARGS__);                                                                                     \
        return 1;                                                                                                      \
    }

int runHostKernel(const char* kernel, uint groups, uint threads, void** arguments)
{
    groupCount = groups;
    groupSize = threads;
    RUN(memory_write, ARGUMENT(0, uint4*), ARGUMENT(1, uint))
    RUN(memory_read, ARGUMENT(0, uint4*), ARGUMENT(1, uint*), ARGUMENT(2, uint))
    RUN(memory_copy, ARGUMENT(0, uint4*), ARGUMENT(1, uint4*))
    RUN(memory_triad, ARGUMENT(0, float4*), ARGUMENT(1, float4*), ARGUMENT(2, float4*), ARGUMENT(3, float))
    return 0;
}
