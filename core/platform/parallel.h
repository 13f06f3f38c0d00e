#pragma once

#include <QThread>

#include <atomic>
#include <future>
#include <vector>

namespace dieshot::platform {

/// What `work` gives for each index below `count`, made on several threads. An exception reaches the caller.
template<class Work>
auto mapInParallel(qsizetype count, const Work& work)
{
    std::vector<std::invoke_result_t<Work, qsizetype>> results(count);
    std::atomic<qsizetype> next = 0;
    const auto drain = [&] {
        for (qsizetype i = next++; i < count; i = next++)
            results[i] = work(i);
    };
    constexpr qsizetype mostThreads = 8;
    std::vector<std::future<void>> helpers;
    while (std::ssize(helpers) + 1 < std::min({count, mostThreads, qsizetype{QThread::idealThreadCount()}}))
        helpers.push_back(std::async(std::launch::async, drain));
    drain();
    for (std::future<void>& helper : helpers)
        helper.get();
    return results;
}

} // namespace dieshot::platform
