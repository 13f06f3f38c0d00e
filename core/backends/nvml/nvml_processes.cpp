#include "core/backends/nvml/nvml_card.h"

#include <chrono>
#include <numeric>
#include <vector>

namespace dieshot::nvml {
namespace {

/// Bytes held, by process id.
using Usage = QMap<unsigned, unsigned long long>;

template<class Record>
Maybe<Usage> listUsage(const VendorFunction<Status(Handle, unsigned*, Record*)>& function, Handle handle)
{
    constexpr unsigned spare = 64; // For processes that start between two calls.
    constexpr int attempts = 4;
    unsigned capacity = spare;
    for (int attempt = 1;; ++attempt) {
        // Twice the room that we state, since some drivers have written wider records than they declare.
        std::vector<Record> records(size_t{2} * capacity);
        unsigned count = capacity;
        const Maybe<void> called = function(handle, &count, records.data());
        if (called) {
            Usage usage;
            for (const Record& record : std::span(records).first(std::min(count, capacity))) {
                unsigned long long& bytes = usage[record.pid]; // A process can be on several MIG slices.
                bytes = bytes == notAvailable || record.usedBytes == notAvailable ? notAvailable
                                                                                  : bytes + record.usedBytes;
            }
            return usage;
        }
        if (!is(called.error(), Status::insufficientSize) || attempt == attempts)
            return std::unexpected(called.error());
        capacity = std::max(count, 2 * capacity) + spare;
    }
}

/// The load of each process that has worked in the last two seconds. The driver takes a sample at least every second.
Maybe<QMap<unsigned, double>> recentLoads(const Api& api, Handle handle, qsizetype processes)
{
    using namespace std::chrono;
    const auto since = duration_cast<microseconds>(system_clock::now().time_since_epoch() - seconds(2));
    std::vector<ProcessLoad> samples(static_cast<size_t>(1024 + 16 * processes));
    auto count = static_cast<unsigned>(samples.size());
    const Maybe<void> called
        = api.nvmlDeviceGetProcessUtilization(handle, samples.data(), &count, static_cast<quint64>(since.count()));
    if (!called && !is(called.error(), Status::notFound)) // That is its answer when no process has worked.
        return std::unexpected(called.error());

    QMap<unsigned, QList<double>> shares;
    for (const ProcessLoad& sample : std::span(samples).first(called ? std::min<size_t>(count, samples.size()) : 0)) {
        if (sample.pid != 0)
            shares[sample.pid] << units::fromPercent(sample.corePercent);
    }
    QMap<unsigned, double> loads;
    for (const auto& [pid, each] : shares.asKeyValueRange())
        loads.insert(pid, std::accumulate(each.begin(), each.end(), 0.0) / static_cast<double>(each.size()));
    return loads;
}

/// A process without a sample has not worked, unless the samples leave a busy card's load unexplained.
Maybe<double> loadOf(unsigned pid, const Maybe<QMap<unsigned, double>>& loads, const Usage& listed, const Device& card)
{
    if (!loads)
        return std::unexpected(loads.error());
    constexpr double busy = 0.2;
    const auto load = card.properties.number("load.core"_key);
    const bool someoneWorks = std::ranges::any_of(*loads, [](double each) { return each > 0; });
    const bool isExplained = (load && *load < busy && !someoneWorks)
        || std::ranges::any_of(listed.keys(), [&](unsigned each) { return loads->value(each) > 0; });
    return isExplained ? Maybe<double>(loads->value(pid))
                       : unsupported("The driver does not report the load per process");
}

} // namespace

void Card::readProcesses(ProcessDescriber& describer, bool withLoads) const
{
    // The _v3 functions are never used: early 535 drivers gave it wider records, and 535.98 lacked it.
    const auto list = [&](const auto& version2, const auto& version1) {
        return version2.exists() ? listUsage(version2, m_handle) : listUsage(version1, m_handle);
    };
    Maybe<Usage> computing
        = list(m_api->nvmlDeviceGetComputeRunningProcesses_v2, m_api->nvmlDeviceGetComputeRunningProcesses);
    if (!computing) {
        m_out.missing("processes.count"_key, computing.error());
        return;
    }
    computing->insert(listUsage(m_api->nvmlDeviceGetMPSComputeRunningProcesses_v2, m_handle).value_or(Usage()));
    const Usage drawing
        = list(m_api->nvmlDeviceGetGraphicsRunningProcesses_v2, m_api->nvmlDeviceGetGraphicsRunningProcesses)
              .value_or(Usage());

    Usage all = drawing; // Both lists give a process's whole memory.
    all.insert(*computing);
    const auto loads
        = withLoads && !all.isEmpty() ? std::optional(recentLoads(*m_api, m_handle, all.size())) : std::nullopt;
    for (const auto& [pid, bytes] : all.asKeyValueRange()) {
        const Maybe<qint64> held = bytes == notAvailable
            ? unsupported("The driver does not account memory by process here")
            : Maybe<qint64>(bytes);
        m_device->processes << describer.describe(
            {pid, held, computing->contains(pid), drawing.contains(pid),
             loads ? std::optional(loadOf(pid, *loads, all, *m_device)) : std::nullopt},
            source);
    }
    m_out.value("processes.count"_key, all.size());
}

} // namespace dieshot::nvml
