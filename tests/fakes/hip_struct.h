#pragma once

#include <cstdint>
#include <cstring>
#include <string>

/// Writes hipDeviceProp_t as each release lays it out. The numbers are the headers' own, not the product's.
namespace fake {

struct HipFacts
{
    std::string name;
    std::string target;
    uint64_t totalMemory = 0;
};

inline void writeHipStruct(void* out, const HipFacts& facts, bool isRocm6)
{
    char* bytes = static_cast<char*>(out);
    const uint32_t doublePrecisionBit = 1U << 7U;
    std::memset(bytes, 0, isRocm6 ? 1472 : 792);
    facts.name.copy(bytes, 255);
    std::memcpy(bytes + (isRocm6 ? 288 : 256), &facts.totalMemory, sizeof(facts.totalMemory));
    std::memcpy(bytes + (isRocm6 ? 1428 : 356), &doublePrecisionBit, sizeof(doublePrecisionBit));
    facts.target.copy(bytes + (isRocm6 ? 1160 : 396), 255);
}

} // namespace fake
