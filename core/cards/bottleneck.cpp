#include "core/cards/bottleneck.h"

#include "core/cards/activity.h"
#include "core/model/units.h"
#include "core/model/words.h"

#include <cmath>

namespace dieshot {
namespace {

using Means = QMap<Key, double>;

/// A part of the card, and how much of it is in use.
struct PartInUse
{
    double share = 0;
    QString name = {};
};

std::optional<double> meanOf(const Means& means, const Key& key)
{
    return means.contains(key) ? std::optional(means[key]) : std::nullopt;
}

/// The share of the time in which the device had work. The counters cover the whole time since the last sample, and the
/// load only its last second.
std::optional<double> busyShare(const Means& means)
{
    return meanOf(means, "activity.engine"_key).or_else([&] { return meanOf(means, "load.core"_key); });
}

bool isIdle(const Means& means)
{
    constexpr double leastWork = 0.02;
    // The load counts copies too, which the counters of the engine do not.
    return busyShare(means) && std::max(means.value("load.core"_key), means.value("activity.engine"_key)) < leastWork;
}

QString percentText(double share)
{
    constexpr double small = 0.02;
    return formatNumber(share < small ? std::round(1000 * share) / 1000 : std::round(100 * share) / 100, Unit::Ratio);
}

Reading verdict(Bottleneck bottleneck, const QString& sentence)
{
    return {nameOf(bottleneck), derivedSource, sentence};
}

Reading noVerdict(const QString& why)
{
    return {unsupported(why), derivedSource};
}

/// The link and direction that are closest to their limit; unset where no traffic or no limit is known.
std::optional<PartInUse> fullestLink(const Means& means, const Properties& card)
{
    const auto links = static_cast<double>(card.texts("nvlink.peers"_key).value_or(QStringList()).size());
    std::optional<PartInUse> fullest;
    const auto consider = [&](const QString& link, const Key& key, double peak) {
        if (const auto rate = meanOf(means, key); rate && peak > 0 && (!fullest || *rate / peak > fullest->share))
            fullest = {*rate / peak, Words::tr("%1 carries %2").arg(link, formatNumber(*rate, Unit::BytesPerSecond))};
    };
    for (const Key& key : {"pcie.received"_key, "pcie.sent"_key})
        consider("PCIe", key, card.number("pcie.peak_bandwidth"_key).value_or(0));
    for (const Key& key : {"nvlink.received"_key, "nvlink.sent"_key})
        consider("NVLink", key, links * card.number("nvlink.speed"_key).value_or(0));
    return fullest;
}

PartInUse busiestUnits(const Means& means)
{
    return std::max({PartInUse{means.value("activity.matrix"_key), Words::tr("Tensor Cores")},
                     PartInUse{means.value("activity.fp64"_key), Words::tr("FP64 units")},
                     PartInUse{means.value("activity.fp32"_key), Words::tr("FP32 units")},
                     PartInUse{means.value("activity.fp16"_key), Words::tr("FP16 units")},
                     PartInUse{means.value("activity.integer"_key), Words::tr("integer units")}},
                    [](const PartInUse& one, const PartInUse& other) { return one.share < other.share; });
}

Reading limitedByTransfers(const PartInUse& link)
{
    return verdict(
        Bottleneck::Transfer,
        Words::tr("Limited by transfers: %1, which is %2 of its bandwidth.").arg(link.name, percentText(link.share)));
}

Reading waitingForTheHost(double busy)
{
    return verdict(Bottleneck::Host,
                   Words::tr("Waiting for the host: the card has work only %1 of the time.").arg(percentText(busy)));
}

/// Below this share of the time with work, the pauses cost about as much as all the work.
constexpr double mostlyBusy = 0.6;
/// Pinned copies fill 90% of a link, and copies from pageable memory a fifth of it.
constexpr double fullLink = 0.5;
constexpr double notableTraffic = 0.1;

Reading judgeByCounters(const Means& means, const Properties& card, double busy)
{
    const double units = means.value("activity.units"_key);
    const PartInUse link = fullestLink(means, card).value_or(PartInUse());
    const bool hardlyComputes = units < 0.05 || (busy >= mostlyBusy && units < busy / 2);
    if ((link.share >= fullLink && units < 0.5) || (link.share >= notableTraffic && hardlyComputes))
        return limitedByTransfers(link);
    if (busy < 0.02 && means.value("load.core"_key) > 10 * busy)
        return noVerdict(
            Words::tr("The card is busy, but its counters show almost no kernel activity and little traffic"));
    if (busy < mostlyBusy)
        return waitingForTheHost(busy);

    // The shares from here on are of the time in which the card had work. No kernel gets much over 90% of the memory.
    const double bandwidth = means.value("activity.memory"_key);
    const PartInUse arithmetic = busiestUnits(means);
    const double most = std::max(bandwidth / 0.9, arithmetic.share) / busy;
    const bool fillsTheCard = units / busy >= 0.5;
    // A job of many different kernels brings no single part near its limit on average.
    if (most >= (fillsTheCard ? 0.3 : 0.5))
        return bandwidth / 0.9 >= arithmetic.share
            ? verdict(Bottleneck::Memory,
                      Words::tr("Limited by memory bandwidth: %1 of it is in use.").arg(percentText(bandwidth)))
            : verdict(Bottleneck::Compute,
                      Words::tr("Limited by compute: the %1 are active %2 of the time.")
                          .arg(arithmetic.name, percentText(arithmetic.share)));
    if (!fillsTheCard)
        return verdict(Bottleneck::Parallelism,
                       Words::tr("Too little parallel work: only %1 of the SMs are active.").arg(percentText(units)));
    if (const double occupancy = means.value("activity.occupancy"_key, 1); occupancy / busy < 0.25)
        return verdict(Bottleneck::Parallelism,
                       Words::tr("Too little parallel work: the SMs are active, but their occupancy is only %1.")
                           .arg(percentText(occupancy)));
    return noVerdict(
        Words::tr("The card is busy, but neither its arithmetic units nor its memory are near their limit"));
}

/// The load says only that some kernel ran, so it takes a further sign to name a limit.
Reading judgeWithoutCounters(const Means& means, const Properties& card, double busy)
{
    const auto link = fullestLink(means, card);
    const auto memory
        = meanOf(means, "load.memory"_key) ? meanOf(means, "load.memory"_key) : meanOf(means, "activity.memory"_key);
    const double limit = card.number("power.limit"_key).value_or(0);
    const auto power
        = limit > 0 && means.contains("power.draw"_key) ? std::optional(means["power.draw"_key] / limit) : std::nullopt;
    if (link && link->share >= fullLink && memory && *memory < 0.3 && power < 0.9)
        return limitedByTransfers(*link);
    if (busy < mostlyBusy)
        return waitingForTheHost(busy);
    if (memory >= 0.8)
        return verdict(Bottleneck::Memory,
                       Words::tr("Probably limited by memory bandwidth: the memory is busy %1 of the time.")
                           .arg(percentText(*memory)));
    if (memory && *memory < 0.5 && power >= 0.9)
        return verdict(Bottleneck::Compute,
                       Words::tr("Probably limited by compute: the card draws %1 of its power limit, and its memory is "
                                 "busy only %2 of the time.")
                           .arg(percentText(*power), percentText(*memory)));
    return noVerdict(
        Words::tr("The card is busy, and its load, memory load, power and traffic do not show what limits it"));
}

Reading judge(const Means& means, const Device& device)
{
    const auto busy = busyShare(means);
    if (!busy)
        return noVerdict(Words::tr("The card's load is not known"));
    constexpr double faintWork = 0.002;
    if (isIdle(means) && hasJob(device) && means.value("activity.engine"_key) >= faintWork)
        return waitingForTheHost(*busy);
    if (isIdle(means))
        return verdict(Bottleneck::Idle, Words::tr("Idle: no program is giving it work."));
    // A desktop leaves the card idle between its frames, and waits for nothing.
    if (!device.processes.isEmpty() && !hasJob(device) && *busy < mostlyBusy)
        return noVerdict(Words::tr("No compute job is running on the card"));
    return means.contains("activity.units"_key) ? judgeByCounters(means, device.properties, *busy)
                                                : judgeWithoutCounters(means, device.properties, *busy);
}

Means readingsOf(const Device& device)
{
    static const QList<Key> keys{
        "load.core"_key,      "load.memory"_key,        "power.draw"_key,       "activity.engine"_key,
        "activity.units"_key, "activity.occupancy"_key, "activity.matrix"_key,  "activity.fp64"_key,
        "activity.fp32"_key,  "activity.fp16"_key,      "activity.integer"_key, "activity.memory"_key,
        "pcie.sent"_key,      "pcie.received"_key,      "nvlink.sent"_key,      "nvlink.received"_key};
    Means readings;
    for (const Key& key : keys) {
        if (const auto value = device.properties.number(key))
            readings.insert(key, *value);
    }
    return readings;
}

} // namespace

void BottleneckWatch::take(const Snapshot& snapshot, double time)
{
    constexpr double span = 10;
    QMap<QString, Watched> before = std::exchange(m_devices, {});
    for (const Device& device : snapshot.devices) {
        if (device.kind == DeviceKind::Cpu)
            continue;
        auto& [looks, hasWorked, result] = m_devices[device.id] = before.take(device.id);
        const Means now = readingsOf(device);
        // Neither the time before a job nor the job that has just ended says anything about the present.
        if (!busyShare(now) || (isIdle(now) && activityOf(device) == Activity::Free))
            hasWorked = false;
        if (!hasWorked)
            looks.clear();
        hasWorked = hasWorked || (busyShare(now) && !isIdle(now));
        while (!looks.empty() && std::abs(time - looks.front().time) >= span)
            looks.pop_front();
        looks.push_back({time, now});

        Means means;
        for (const Key& key : now.keys()) {
            int count = 0;
            for (const Look& look : looks) {
                means[key] += look.readings.value(key);
                count += look.readings.contains(key) ? 1 : 0;
            }
            means[key] /= count;
        }
        result = judge(means, device);
    }
}

void BottleneckWatch::addTo(Snapshot& snapshot) const
{
    for (Device& device : snapshot.devices) {
        if (const auto watched = m_devices.constFind(device.id); watched != m_devices.cend())
            device.properties.set("activity.limit"_key, watched->verdict);
    }
}

} // namespace dieshot
