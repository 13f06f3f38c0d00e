#include "chains.h"

__kernel void compute_fp32(__global const float2* restrict in, __global float2* restrict out,
                           uint rounds){RUN_CHAINS(float, float2, chainCount / 2, in, out, rounds)}

// Squares of integers soon stop changing, so here each chain is multiplied and gets its neighbour added.
__kernel void compute_int32(__global const uint* restrict in, __global uint* restrict out, uint rounds)
{
    uint x[chainCount];
#pragma unroll
    for (uint chain = 0; chain < chainCount; ++chain)
        x[chain] = in[GLOBAL_ID % distinctInputs * chainCount + chain];
    const uint factor = in[0] | 1U;
#pragma unroll 1
    for (uint round = 0; round < rounds; ++round) {
#pragma unroll
        for (uint step = 0; step < chainSteps; ++step) {
#pragma unroll
            for (uint chain = 0; chain < chainCount; ++chain)
                x[chain] = x[chain] * factor + x[(chain + 1) % chainCount];
        }
    }
#pragma unroll
    for (uint chain = 0; chain < chainCount; ++chain)
        out[(chain / 2 * GLOBAL_SIZE + GLOBAL_ID) * 2 + chain % 2] = x[chain];
}
