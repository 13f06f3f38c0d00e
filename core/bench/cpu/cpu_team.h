#pragma once

#include "core/bench/compute.h"

#include <barrier>
#include <thread>

namespace dieshot {

/// A thread on each processor that this process is allowed, kept there.
class CpuTeam
{
public:
    /// `capacity` is the whole machine's, which has `threadsOfMachine`.
    CpuTeam(Capacity capacity, double threadsOfMachine);
    ~CpuTeam();

    size_t size() const { return m_threads.size(); }
    const Capacity& capacity() const { return m_capacity; }
    size_t l2BytesPerThread() const { return m_l2BytesPerThread; }

    /// Has each thread do the work, with its number, and returns the seconds until the last has done.
    double run(const std::function<void(size_t thread)>& work);

private:
    Capacity m_capacity;
    size_t m_l2BytesPerThread;
    /// Null tells the threads to end.
    const std::function<void(size_t)>* m_work = nullptr;
    std::barrier<> m_meeting;
    std::vector<std::jthread> m_threads;
};

} // namespace dieshot
