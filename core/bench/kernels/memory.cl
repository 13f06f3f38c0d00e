// Device-memory bandwidth. Each work-item moves 16 bytes per buffer, and neighbours touch neighbouring
// addresses. More accesses per work-item were slower on an H100.
#include "pattern.h"
#include "portable.h"

__kernel void memory_write(__global uint4* restrict out, uint seed)
{
    const uint i = GLOBAL_ID;
    uint4 words;
    words.x = patternWord(i, 0, seed);
    words.y = patternWord(i, 1, seed);
    words.z = patternWord(i, 2, seed);
    words.w = patternWord(i, 3, seed);
    out[i] = words;
}

// Sums one element of each half of the buffer. Whether the sum is stored depends on the data, so no load
// can be dropped: `mask` 0 stores every sum for checking, and a wide mask stores next to none.
__kernel void memory_read(__global const uint4* restrict in, __global uint* restrict sums, uint mask)
{
    const uint i = GLOBAL_ID;
    const uint4 both = in[i] + in[i + GLOBAL_SIZE];
    const uint sum = both.x + both.y + both.z + both.w;
    if ((sum & mask) == mask)
        sums[i] = sum;
}

__kernel void memory_copy(__global const uint4* restrict in, __global uint4* restrict out)
{
    const uint i = GLOBAL_ID;
    out[i] = in[i];
}

__kernel void memory_triad(__global const float4* restrict b, __global const float4* restrict c,
                           __global float4* restrict a, float scale)
{
    const uint i = GLOBAL_ID;
    a[i] = b[i] + scale * c[i];
}

// For a burn-in, which checks every launch without waiting for the host.
__kernel void mark_difference(__global const uint* restrict words, __global const uint* restrict reference,
                              __global uint* restrict differs)
{
    if (words[GLOBAL_ID] != reference[GLOBAL_ID])
        *differs = 1;
}

// The memory test. A word's `random` bits depend on its address, and then its `flipped` bits are inverted.
#define TEST_WORD(lane) ((randomWord(GLOBAL_ID, lane, seed) & random) ^ flipped)

__kernel void test_write(__global uint4* restrict out, uint seed, uint random, uint flipped)
{
    uint4 words;
    words.x = TEST_WORD(0);
    words.y = TEST_WORD(1);
    words.z = TEST_WORD(2);
    words.w = TEST_WORD(3);
    out[GLOBAL_ID] = words;
}

// Where several elements are wrong, `fault` gets the wrong bits of one of them.
__kernel void test_read(__global const uint4* restrict in, __global uint* restrict fault, uint seed, uint random,
                        uint flipped)
{
    const uint4 words = in[GLOBAL_ID];
    const uint wrong
        = (words.x ^ TEST_WORD(0)) | (words.y ^ TEST_WORD(1)) | (words.z ^ TEST_WORD(2)) | (words.w ^ TEST_WORD(3));
    if (wrong != 0)
        *fault = wrong;
}
