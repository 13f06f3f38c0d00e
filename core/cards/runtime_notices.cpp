#include "core/cards/runtime_notices.h"

#include "core/cards/condition.h"
#include "core/model/vendors.h"

#include <QVersionNumber>

namespace dieshot {
namespace {

bool isSplit(const Device& card)
{
    return card.properties.flag("mig.enabled"_key).value_or(false) || card.properties.contains("partition.count"_key);
}

Missing whyOmitted(const Snapshot& snapshot, const BackendInfo& runtime, const BackendStatus& backend,
                   const Device& device)
{
    if (device.status() != DeviceStatus::Ok || device.whySilent().reason == Absence::Failed)
        return device.whySilent();
    if (backend.state == BackendState::Ok && !backend.detail.isEmpty())
        return {Absence::Asleep, backend.detail};
    if (backend.isBroken())
        return {Absence::Failed, backend.detail, backend.cause};
    if (isLeftOutForItsSmallBar(device))
        return {Absence::Failed, "Level Zero does not list a card with a small BAR; turn on Resizable BAR in the BIOS"};
    if (isSplit(device))
        return {Absence::Unsupported, runtime.title + " sees the card's partitions, not the card"};
    for (const QString& variable : runtime.hidingVariables) {
        if (snapshot.environment.contains(variable) && backend.cause != Cause::NotInstalled)
            return {Absence::Unsupported,
                    QString("hidden from %1 by %2=%3").arg(runtime.title, variable, snapshot.environment[variable]),
                    Cause::HiddenByVariable};
    }
    if (backend.state == BackendState::Ok)
        return {Absence::Unsupported, QString("hidden from %1: it does not list this device").arg(runtime.title),
                Cause::NotListed};
    return {Absence::Unsupported, backend.detail, backend.cause};
}

QStringList rocmNotices(const Device& device)
{
    const Properties& properties = device.properties;
    QStringList notices;
    const auto named = properties.text("hip.target"_key);
    const auto real = properties.text("compute.target"_key);
    const auto version = properties.text("hip.version"_key);
    if (named && real && named->startsWith(u"gfx") && named != real) {
        const Reading* own = properties.find("compute.target"_key, nativeBackendOf(device).name);
        notices
            << QString("HIP treats this %1 as a %2. %3").arg(*real, *named, own ? own->detail() : QString()).trimmed();
    }
    if (version && real.value_or(QString()).startsWith(u"gfx11")
        && QVersionNumber::fromString(*version) < QVersionNumber(5, 5))
        notices << QString("%1 needs ROCm 5.5 or later, and the HIP runtime here is %2").arg(*real, *version);
    return notices;
}

} // namespace

void explainRuntimeViews(Snapshot& snapshot)
{
    for (const BackendInfo& runtime : backendsWith(BackendRole::Runtime)) {
        const BackendStatus* backend = snapshot.backend(runtime.name);
        if (!backend)
            continue;
        for (Device& device : snapshot.devices) {
            const Device* card = device.kind == DeviceKind::Partition && runtime.numbersPartitions
                ? snapshot.device(device.parent)
                : &device;
            if (card->kind != DeviceKind::Gpu || card->properties.text("vendor"_key) != runtime.vendor)
                continue;
            if (!device.properties.contains(runtime.indexKey))
                Recorder(device.properties, derivedSource)
                    .missing(runtime.indexKey, whyOmitted(snapshot, runtime, *backend, device));
            if (runtime.vendor == vendor::amd && !backend->version.isEmpty())
                Recorder(device.properties, backend->name).value("hip.version"_key, backend->version);
        }
    }
}

std::optional<Missing> whyLeftAsleep(const Device& device)
{
    for (const BackendInfo& runtime : backendsWith(BackendRole::Runtime)) {
        const Reading* index = device.properties.find(runtime.indexKey);
        if (index && !index->outcome && index->outcome.error().reason == Absence::Asleep)
            return index->outcome.error();
    }
    return std::nullopt;
}

QStringList runtimeNotices(const Device& device)
{
    QStringList notices = rocmNotices(device);
    for (const BackendInfo& runtime : backendsWith(BackendRole::Runtime)) {
        const Reading* index = device.properties.find(runtime.indexKey);
        if (!index || index->outcome || device.kind != DeviceKind::Gpu || isSplit(device))
            continue;
        if (runtime.comesWithDriver || index->outcome.error().reason == Absence::Failed
            || index->cause() == Cause::HiddenByVariable || index->cause() == Cause::NotListed)
            notices << QString("Not available to %1: %2").arg(runtime.title, index->detail());
    }
    return notices;
}

} // namespace dieshot
