#include "core/present/summary.h"

#include "core/cards/reachability.h"
#include "core/cards/runtime_notices.h"
#include "core/model/vendors.h"
#include "core/model/words.h"

#include <QRegularExpression>

namespace dieshot {
namespace {

const QString separator = QStringLiteral(" · ");

std::optional<Gauge> gauge(const Properties& properties, const QString& label, const Key& key,
                           const QString& limitPhrase, const Key& limitKey)
{
    if (!properties.contains(key))
        return std::nullopt;
    const PropertyRow row = propertyRow(properties, key);
    Gauge result{label, row.value, {}, {}, row.isMissing, row.remark};
    const auto value = properties.number(key);
    const auto limit = row.info.unit == Unit::Ratio ? 1.0 : properties.number(limitKey);
    if (value && limit && *limit > 0) {
        result.share = *value / *limit;
        if (!limitPhrase.isEmpty())
            result.limit = limitPhrase.arg(formatNumber(*limit, row.info.unit));
    }
    return result;
}

QString joinKnown(QStringList parts)
{
    parts.removeAll(QString());
    return parts.join(separator);
}

/// The formatted value inside `phrase`; empty where it is missing.
QString mention(const Properties& properties, const Key& key, const QString& phrase = "%1")
{
    const Reading* reading = properties.find(key);
    return reading && reading->outcome ? phrase.arg(formatProperty(properties, key)) : QString();
}

/// Whether the device's own notices already tell of that backend's failure.
bool noticesTellOf(const BackendStatus& backend, const Device& device)
{
    bool hasTrouble = false;
    for (const Reading& status : device.properties.readings("status"_key)) {
        if (status.outcome == Value(nameOf(DeviceStatus::Ok)))
            continue;
        if (status.source == backend.name || status.detail() == backend.detail)
            return true;
        hasTrouble = true;
    }
    const BackendInfo& runtime = nativeBackendOf(device);
    const Reading* index = device.properties.find(runtime.indexKey);
    return !hasTrouble && runtime.name == backend.name && index && !index->outcome && !runtimeNotices(device).isEmpty();
}

} // namespace

QList<Gauge> gaugesOf(const Device& device, const health::Findings& findings)
{
    const Properties& properties = device.properties;
    // Instinct cards have only the sensor at the hottest spot.
    const bool hasOnlyHotspot
        = !properties.number("temperature.core"_key) && properties.number("temperature.hotspot"_key);
    auto temperature = hasOnlyHotspot ? gauge(properties, Words::tr("Hot spot"), "temperature.hotspot"_key,
                                              Words::tr("slows at %1"), "temperature.hotspot_max"_key)
                                      : gauge(properties, Words::tr("Temperature"), "temperature.core"_key,
                                              Words::tr("slows at %1"), "temperature.slowdown"_key);
    if (temperature)
        temperature->concern = concernOver(findings, device.id, {"heat.temperature"});
    // An APU's programs may also use the system pool, unless that already counts as its memory.
    const bool isShared = properties.flag("memory.shared_with_host"_key).value_or(false)
        && !properties.contains("memory.carveout_total"_key);
    const auto secondPool = isShared ? gauge(properties, Words::tr("System memory (GTT)"), "memory.gtt_used"_key,
                                             Words::tr("of %1"), "memory.gtt_total"_key)
                                     : std::nullopt;
    QList<Gauge> gauges;
    for (const auto& each :
         {gauge(properties, Words::tr("Memory"), "memory.used"_key, Words::tr("of %1"), "memory.total"_key), secondPool,
          gauge(properties, Words::tr("Load"), "load.core"_key, {}, {}),
          gauge(properties, Words::tr("Power"), "power.draw"_key, Words::tr("of %1"), "power.limit"_key),
          temperature}) {
        if (each)
            gauges << *each;
    }
    return gauges;
}

QString shortName(const QString& name)
{
    static const QRegularExpression chipAndProduct(R"(^[^\[]+ \[([^\]]+)\]$)"); // As in pci.ids.
    static const QRegularExpression marks(R"(\((R|TM)\))");
    static const QRegularExpression maker(
        R"(^(NVIDIA (?![Dd]evice)(?=.*\d)|AMD (?=Radeon|Instinct)|Intel (?=Arc|Data Center)))");
    static const QRegularExpression brand(R"(^(GeForce (?=RTX|GTX)|Radeon (?=RX )))");
    return QString(name).replace(chipAndProduct, R"(\1)").remove(marks).remove(maker).remove(brand);
}

QString numberedName(const Snapshot& snapshot, const Device& device)
{
    const bool isOneOfSeveral = device.kind == DeviceKind::Gpu && snapshot.devicesOf(DeviceKind::Gpu).size() > 1;
    return isOneOfSeveral ? Words::tr("GPU %1: %2").arg(device.number, device.displayName()) : device.displayName();
}

QList<PropertyGroup> keyFacts(const Device& device)
{
    static const QList<std::pair<QString, QList<Key>>> sections{
        {Words::tr("Compute"),
         {"matrix.peak_fp16"_key, "compute.peak_fp32"_key, "compute.peak_fp64"_key, "architecture"_key,
          "compute.capability"_key, "compute.target"_key, "compute.units"_key, "compute.cores"_key, "cpu.threads"_key,
          "cpu.packages"_key, "compute.boost_clock"_key, "compute.max_clock"_key, "cpu.instruction_sets"_key}},
        {Words::tr("Memory"),
         {"memory.total"_key, "memory.gtt_total"_key, "memory.peak_bandwidth"_key, "memory.bus_width"_key,
          "memory.max_clock"_key, "cache.l1"_key, "cache.l2"_key, "cache.l3"_key, "memory.shared_per_unit"_key,
          "ecc.enabled"_key}},
        {Words::tr("Board and driver"),
         {"pci.address"_key, "pcie.max_generation"_key, "pcie.max_width"_key, "driver.kernel"_key, "driver.version"_key,
          "driver.cuda_version"_key, "vbios.version"_key}},
    };
    QList<PropertyGroup> groups;
    for (const auto& [title, keys] : sections) {
        PropertyGroup group{title, {}};
        for (const Key& key : keys) {
            if (!mention(device.properties, key).isEmpty())
                group.rows << propertyRow(device.properties, key);
        }
        if (!group.rows.isEmpty())
            groups << group;
    }
    return groups;
}

QString tagline(const Device& device)
{
    const Properties& properties = device.properties;
    if (device.kind == DeviceKind::Cpu)
        return joinKnown({mention(properties, "compute.cores"_key, Words::tr("%1 cores")),
                          mention(properties, "cpu.threads"_key, Words::tr("%1 threads")),
                          mention(properties, "memory.total"_key)});
    const bool isNvidia = properties.text("vendor"_key) == vendor::nvidia;
    const bool isShared = properties.flag("memory.shared_with_host"_key).value_or(false);
    QString memory = mention(properties, "memory.total"_key);
    if (isShared && !memory.isEmpty()) {
        if (!properties.contains("memory.carveout_total"_key))
            memory += mention(properties, "memory.gtt_total"_key, " + %1");
        memory += Words::tr(" shared with the host");
    }
    return joinKnown(
        {mention(properties, "architecture"_key),
         mention(properties, "compute.units"_key, isNvidia ? Words::tr("%1 SMs") : Words::tr("%1 compute units")),
         memory, mention(properties, "pci.address"_key)});
}

QString tagline(const Snapshot& snapshot)
{
    const qsizetype gpus = snapshot.devicesOf(DeviceKind::Gpu).size();
    const QString count = gpus == 0 ? Words::tr("no GPU")
                                    : QString::number(gpus) + (gpus == 1 ? Words::tr(" GPU") : Words::tr(" GPUs"));
    return joinKnown({count, mention(snapshot.host, "host.os"_key), mention(snapshot.host, "host.kernel"_key)});
}

QStringList noticesOf(const Device& device)
{
    QStringList notices;
    for (const Reading& status : device.properties.readings("status"_key)) {
        const QString word = formatReading(status, Unit::Text);
        if (word != nameOf(DeviceStatus::Ok))
            notices << word.left(1).toUpper() + word.mid(1) + ": " + status.detail();
    }
    return notices.isEmpty() ? runtimeNotices(device) : notices;
}

QStringList machineNotices(const Snapshot& snapshot)
{
    QStringList notices = whyVendorsWereNotFound(snapshot);
    const QStringList absentVendors = vendorsNotFound(snapshot);
    for (const BackendStatus& backend : snapshot.backends) {
        const BackendInfo* info = findBackend(backend.name);
        const auto showsIt = [&](const Device& device) { return noticesTellOf(backend, device); };
        if (backend.isBroken() && !(info && absentVendors.contains(info->vendor))
            && std::ranges::none_of(snapshot.devices, showsIt))
            notices << (info || backend.cause == Cause::CutShort ? Words::tr("%1 is incomplete: %2") : QString("%1 %2"))
                           .arg(backend.name, backend.detail);
    }
    for (const QString& note : snapshot.host.texts("host.input_notes"_key).value_or(QStringList()))
        notices << Words::tr("Not read: %1").arg(note);
    return notices;
}

} // namespace dieshot
