#include "core/model/snapshot.h"

namespace dieshot {

QString Snapshot::hostName() const
{
    if (isExample())
        return "example";
    return host.text("host.name"_key).value_or("unnamed host");
}

const Device* Snapshot::device(const QString& id) const
{
    const auto found = std::ranges::find(devices, id, &Device::id);
    return found == devices.end() ? nullptr : &*found;
}

const BackendStatus* Snapshot::backend(const QString& name) const
{
    const auto found = std::ranges::find(backends, name, &BackendStatus::name);
    return found == backends.end() ? nullptr : &*found;
}

QList<const Device*> Snapshot::devicesOf(DeviceKind kind) const
{
    QList<const Device*> matching;
    for (const Device& each : devices) {
        if (each.kind == kind)
            matching << &each;
    }
    return matching;
}

QList<BenchmarkResult> Snapshot::benchmarksOf(const QString& deviceId) const
{
    QList<BenchmarkResult> results;
    std::ranges::copy_if(benchmarks, std::back_inserter(results),
                         [&](const BenchmarkResult& result) { return result.device == deviceId; });
    return results;
}

Snapshot Snapshot::narrowedTo(const QStringList& deviceIds) const
{
    QStringList kept = deviceIds;
    for (const Device& each : devices) {
        if (deviceIds.contains(each.id) || deviceIds.contains(each.parent))
            kept << each.id << each.parent;
    }
    Snapshot narrowed = *this;
    narrowed.devices.removeIf([&](const Device& each) { return !kept.contains(each.id); });
    narrowed.benchmarks.removeIf([&](const BenchmarkResult& result) { return !kept.contains(result.device); });
    // Or an inventory would take the other cards for gone.
    if (narrowed.devicesOf(DeviceKind::Gpu).size() < devicesOf(DeviceKind::Gpu).size())
        Recorder(narrowed.host, derivedSource).value("host.partial"_key, true);
    return narrowed;
}

void Snapshot::setBenchmark(const BenchmarkResult& result)
{
    const auto earlier
        = std::ranges::find_if(benchmarks, [&](const BenchmarkResult& other) { return other.isSameTestAs(result); });
    if (earlier == benchmarks.end())
        benchmarks << result;
    else
        *earlier = result;
}

} // namespace dieshot
