#include "core/platform/processors.h"

#include <ctime>
#include <sched.h>
#include <sys/mman.h>

namespace dieshot::platform {
namespace {

/// For 8192 processors, the most that a kernel can be built for.
using CpuSet = std::array<cpu_set_t, 8>;

} // namespace

CpuList allowedCpus()
{
    CpuSet set{};
    ::sched_getaffinity(0, sizeof(set), set.data());
    CpuList cpus;
    for (int cpu = 0; cpu < static_cast<int>(8 * sizeof(set)); ++cpu) {
        if (CPU_ISSET_S(cpu, sizeof(set), set.data()))
            cpus << cpu;
    }
    return cpus;
}

void runOn(const CpuList& cpus)
{
    CpuSet set{};
    for (const int cpu : allowedCpus()) {
        if (cpus.contains(cpu))
            CPU_SET_S(cpu, sizeof(set), set.data());
    }
    ::sched_setaffinity(0, sizeof(set), set.data()); // It refuses an empty set.
}

double processSeconds()
{
    timespec used{};
    std::ignore = ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

Pages::Pages(size_t bytes)
    : m_start(::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      m_bytes(m_start == MAP_FAILED ? 0 : bytes)
{
    if (m_bytes > 0)
        ::madvise(m_start, m_bytes, MADV_HUGEPAGE);
}

Pages::~Pages()
{
    if (m_bytes > 0)
        ::munmap(m_start, m_bytes);
}

} // namespace dieshot::platform
