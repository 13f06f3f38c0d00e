#pragma once

#include "core/model/numa.h"

#include <span>

namespace dieshot::platform {

/// The CPUs that this thread may run on.
CpuList allowedCpus();

/// Restricts this thread, and those that it starts, to `cpus`. CPUs that it may not use are ignored, and if none is
/// left, nothing changes.
void runOn(const CpuList& cpus);

/// The processor time that all of this process's threads have used.
double processSeconds();

/// Owns untouched memory, on huge pages where the kernel gives them. Empty if there is not that much.
class Pages
{
public:
    explicit Pages(size_t bytes);
    ~Pages();
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;

    template<class T>
    std::span<T> as() const
    {
        return {static_cast<T*>(m_start), m_bytes / sizeof(T)};
    }

private:
    void* m_start;
    size_t m_bytes;
};

} // namespace dieshot::platform
