#include "core/backends/nvml/nvml_activity.h"

#include "core/backends/nvml/nvml_card.h"

#include <cmath>

namespace dieshot::nvml {
namespace {

struct Metric
{
    unsigned id;
    Key key;
};

QList<Metric> metricsOf(bool isCard, bool hasLinks)
{
    QList<Metric> metrics{{engineMetric, "activity.engine"_key},       {unitsMetric, "activity.units"_key},
                          {occupancyMetric, "activity.occupancy"_key}, {tensorMetric, "activity.matrix"_key},
                          {fp64Metric, "activity.fp64"_key},           {fp32Metric, "activity.fp32"_key},
                          {fp16Metric, "activity.fp16"_key},           {integerMetric, "activity.integer"_key},
                          {bandwidthMetric, "activity.memory"_key}};
    if (isCard)
        metrics << Metric{pcieSentMetric, "pcie.sent"_key} << Metric{pcieReceivedMetric, "pcie.received"_key};
    if (hasLinks)
        metrics << Metric{nvlinkSentMetric, "nvlink.sent"_key} << Metric{nvlinkReceivedMetric, "nvlink.received"_key};
    return metrics;
}

/// Shares come in percent and traffic in MiB/s.
Maybe<double> inBaseUnits(double value, const Key& key)
{
    if (!std::isfinite(value))
        return unsupported("The driver reports no value");
    if (!key.startsWith(u"activity."))
        return std::round(value * units::mebi);
    constexpr double mostPercent = 105; // Counters and clock are not read in the same instant.
    return std::round(100 * (value <= mostPercent ? std::min(value, 100.0) : value)) / 1e4;
}

} // namespace

ActivityCounters::ActivityCounters(const Api& api, Handle card, std::optional<unsigned> gpuInstance, bool hasLinks)
    : m_api(&api), m_card(card), m_gpuInstance(gpuInstance), m_hasLinks(hasLinks)
{
}

void ActivityCounters::read(Properties& target, const std::optional<Missing>& hindrance)
{
    if (!m_later && (m_support || m_support.error().reason == Absence::Failed))
        m_support = prepare();
    if (!m_support || hindrance) {
        pause();
        m_latest = std::unexpected(m_support ? *hindrance : m_support.error());
    } else if (!m_hasEarlier || m_tooSoon.hasExpired()) {
        m_latest = measure();
    }

    const Recorder out(target, source);
    for (const Metric& metric : metricsOf(!m_gpuInstance, m_hasLinks && m_support)) {
        const bool isPcie = metric.key.startsWith(u"pcie.");
        if (m_latest && (!isPcie || m_latest->number(metric.key)))
            target.set(metric.key, *m_latest->find(metric.key));
        else if (!isPcie)
            out.missing(metric.key, m_latest.error());
    }
}

Maybe<void> ActivityCounters::prepare()
{
    const auto support = m_api->nvmlGpmQueryDeviceSupport.get(m_card);
    if (!support)
        return std::unexpected(support.error());
    if (support->isSupported == 0)
        return unsupported("These counters need an NVIDIA Hopper or newer GPU");
    const Maybe<void> allocated = m_earlier ? Maybe<void>() : m_api->nvmlGpmSampleAlloc(&m_earlier);
    return allocated ? m_api->nvmlGpmSampleAlloc(&m_later) : allocated;
}

Maybe<void> ActivityCounters::takeSample()
{
    std::swap(m_earlier, m_later);
    m_tooSoon.setRemainingTime(std::chrono::milliseconds(110)); // The driver renews the counters every 100 ms.
    return m_gpuInstance ? m_api->nvmlGpmMigSampleGet(m_card, *m_gpuInstance, m_later)
                         : m_api->nvmlGpmSampleGet(m_card, m_later);
}

Maybe<Properties> ActivityCounters::measure()
{
    const Maybe<void> taken = takeSample();
    const bool hadEarlier = std::exchange(m_hasEarlier, taken.has_value());
    if (!taken)
        return std::unexpected(taken.error());
    return hadEarlier ? meansSinceEarlier() : unsupported("Available after the next sample");
}

Maybe<Properties> ActivityCounters::meansSinceEarlier() const
{
    const QList<Metric> metrics = metricsOf(!m_gpuInstance, m_hasLinks);
    GpmQuery query{.earlier = m_earlier, .later = m_later};
    for (const Metric& metric : metrics)
        query.metrics.at(query.count++).id = metric.id;
    if (const Maybe<void> called = m_api->nvmlGpmMetricsGet(&query); !called)
        return std::unexpected(called.error());

    Properties means;
    for (size_t place = 0; const Metric& metric : metrics) {
        const GpmMetric& answer = query.metrics.at(place++);
        const Maybe<void> own = m_api->check("nvmlGpmMetricsGet", static_cast<int>(answer.status));
        Recorder(means, source)
            .put(metric.key, own ? inBaseUnits(answer.value, metric.key) : std::unexpected(own.error()));
    }
    return means;
}

} // namespace dieshot::nvml
