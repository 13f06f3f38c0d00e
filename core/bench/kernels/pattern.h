// The benchmarks' data. Kernels and the host's checks both include this, so it is in the language they share.
#pragma once

/// Word `lane` (0 to 3) of 16-byte element `element`: a float with a random sign and mantissa and a
/// magnitude from 1 to 2. Hardware cannot compress it, and arithmetic on it stays finite.
static inline unsigned patternWord(unsigned element, unsigned lane, unsigned seed)
{
    unsigned mixed = (element ^ seed) * 0x9e3779b1U;
    mixed ^= mixed >> 15U;
    mixed *= 0x85ebca6bU;
    mixed ^= mixed >> 13U;
    mixed *= 0xc2b2ae35U + lane * 0x27d4eb2eU;
    mixed ^= mixed >> 16U;
    return (mixed & 0x807fffffU) | 0x3f800000U;
}
