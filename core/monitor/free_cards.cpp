#include "core/monitor/free_cards.h"

#include "core/cards/activity.h"
#include "core/model/device_list.h"
#include "core/model/units.h"
#include "core/model/vendors.h"
#include "core/monitor/events.h"
#include "core/topology/topology.h"

#include <QRegularExpression>

namespace dieshot {
namespace {

/// The machine's own findings hold for each of its cards, and a card's for its partitions.
bool hasFinding(const Device& device, const health::Findings& findings, health::Severity least)
{
    return std::ranges::any_of(findings, [&](const health::Finding& finding) {
        return finding.severity >= least
            && (finding.deviceId.isEmpty() || finding.deviceId == device.id || finding.deviceId == device.parent);
    });
}

/// ROCm numbers the GPUs in the order of the kernel's nodes.
QString amdIndexOf(const Device& device, const Snapshot& machine)
{
    const auto own = device.properties.number("amd.kfd_node"_key);
    const auto isEarlier = [&](const Device& other) {
        const auto node = other.properties.number("amd.kfd_node"_key);
        return node && node < own;
    };
    return own ? QString::number(std::ranges::count_if(machine.devices, isEarlier)) : QString();
}

/// Under a mask, Level Zero numbers only the devices that the mask leaves.
QString intelIndexOf(const Device& device, const Snapshot& machine, const QString& variable)
{
    const auto index = device.properties.number(nativeBackendOf(device).indexKey);
    if (!index)
        return {};
    QStringList mask = machine.environment.value(variable).split(u',', Qt::SkipEmptyParts);
    std::ranges::sort(mask, {}, [](const QString& entry) { return entry.toDouble(); });
    return mask.isEmpty() ? QString::number(*index) : mask.value(static_cast<qsizetype>(*index)).trimmed();
}

/// Empty where the card cannot be named for certain.
QString nameForItsVariable(const Device& device, const Snapshot& machine, const QString& variable)
{
    static const QRegularExpression plain(R"(^(GPU|MIG)-[0-9a-fA-F-]{16,36}\z)");
    const QString maker = device.properties.text("vendor"_key).value_or(QString());
    if (maker == vendor::intel)
        return intelIndexOf(device, machine, variable);
    if (const QString uuid = device.properties.text("uuid"_key).value_or(QString()); uuid.contains(plain))
        return uuid;
    return maker == vendor::amd ? amdIndexOf(device, machine) : QString();
}

QString variableOf(const Device& device)
{
    const BackendInfo& runtime = nativeBackendOf(device);
    return runtime.role == BackendRole::Runtime ? runtime.hidingVariables.value(0) : QString();
}

bool isSlice(const Device& device)
{
    return device.properties.contains("mig.gpu_instance"_key);
}

/// Where no runtime has said whether it sees the device, only its UUID in the variable shows that. That is so on a host
/// that is read through its vendor's tool, and for MIG slices, of which CUDA lists only one.
bool mayBeHidden(const Device& device, const Snapshot& machine)
{
    const BackendInfo& runtime = nativeBackendOf(device);
    const QString uuid = device.properties.text("uuid"_key).value_or(QString());
    const auto namesIt = [&](const QString& entry) { return entry.contains(u'-') && uuid.startsWith(entry.trimmed()); };
    const auto hidesIt = [&](const QString& variable) {
        return machine.environment.contains(variable)
            && std::ranges::none_of(machine.environment[variable].split(u','), namesIt);
    };
    return runtime.role == BackendRole::Runtime && !device.properties.number(runtime.indexKey)
        && std::ranges::any_of(runtime.hidingVariables, hidesIt);
}

/// The devices that a job could be given, free or not.
QList<Device> visibleDevices(const Snapshot& machine)
{
    QList<Device> devices = gpusForRanks(machine.devices);
    devices.removeIf(isSlice);
    std::ranges::copy_if(machine.devices, std::back_inserter(devices), isSlice);
    devices.removeIf([&](const Device& device) {
        return !isComputeCard(device.parent.isEmpty() ? device : *machine.device(device.parent))
            || (!isSlice(device) && device.properties.flag("mig.enabled"_key) == true) || mayBeHidden(device, machine);
    });
    return devices;
}

/// These findings are only warnings, since they may be meant, but no job runs well there.
bool isClosedToJobs(const Device& device, const health::Findings& findings)
{
    return std::ranges::any_of(findings,
                               [&](const health::Finding& finding) {
                                   return (finding.deviceId == device.id || finding.deviceId == device.parent)
                                       && finding.isAlarm() && finding.rule == u"mode.license";
                               })
        || device.properties.text("compute.mode"_key) == "prohibited";
}

/// Whoever names no vendor most likely means this one.
QString mainVendorOf(const Snapshot& machine)
{
    for (const QString& maker : QStringList{vendor::nvidia, vendor::amd, vendor::intel}) {
        const auto isItsCard = [&](const Device& card) {
            return card.properties.text("vendor"_key) == maker && card.properties.flag("integrated"_key) != true;
        };
        if (std::ranges::any_of(machine.devices, isItsCard))
            return maker;
    }
    return {};
}

bool isOfTheMainVendor(const Device& device, const Snapshot& machine)
{
    const QString main = mainVendorOf(machine);
    return main.isEmpty() || device.properties.text("vendor"_key) == main;
}

/// Keeps those that can be named. Another vendor's index would name a wrong card in the main vendor's variable, so it
/// is given only to someone who asks for that vendor.
QList<Device> thoseWished(QList<Device> devices, const Snapshot& machine, const CardWish& wish)
{
    devices.removeIf([&](const Device& device) {
        const QString name = nameForItsVariable(device, machine, variableOf(device));
        const QString maker = device.properties.text("vendor"_key).value_or(QString());
        const bool isWished = wish.vendor.isEmpty() ? name.contains(u'-') || isOfTheMainVendor(device, machine)
                                                    : maker.compare(wish.vendor, Qt::CaseInsensitive) == 0;
        return name.isEmpty() || !isWished;
    });
    return devices;
}

/// The `count` devices that go best with the first one, which is among them.
std::optional<PickedCards> groupAround(const Device& first, QList<Device> others, const Snapshot& machine,
                                       const health::Findings& findings, int count)
{
    const QString variable = variableOf(first);
    const bool isAlone = isSlice(first);
    others.removeIf([&](const Device& other) {
        return isAlone || other.id == first.id || variableOf(other) != variable || other.kind != first.kind;
    });
    if (others.size() < count - 1)
        return std::nullopt;
    const QList<DirectLink> links = directLinks(machine);
    const auto costOf = [&](const Device& other) {
        return std::tuple(hasFinding(other, findings, health::Severity::Warning),
                          other.displayName() != first.displayName(), distanceBetween(machine, links, first, other));
    };
    std::ranges::stable_sort(others, {}, costOf);
    const QList<Device> group = QList{first} + others.first(count - 1);

    PickedCards picked{{}, variable, {}};
    auto& [isIntegrated, isOfAnotherVendor, warnings, isMixed, distance, bytes] = picked.cost;
    isIntegrated = first.properties.flag("integrated"_key) == true;
    isOfAnotherVendor = !isOfTheMainVendor(first, machine);
    for (const Device& device : machine.devices) {
        if (std::ranges::count(group, device.id, &Device::id) == 0)
            continue;
        picked.names << nameForItsVariable(device, machine, variable);
        warnings += hasFinding(device, findings, health::Severity::Warning) ? 1 : 0;
        isMixed = isMixed || device.displayName() != first.displayName();
        for (const Device& other : group)
            distance += other.id == device.id ? 0 : distanceBetween(machine, links, device, other);
        bytes += std::round(device.properties.number("memory.total"_key).value_or(0) / units::gibi);
    }
    return picked;
}

} // namespace

double roomOn(const Device& device)
{
    constexpr double leastFreeShare = 0.95;
    const Properties& now = device.properties;
    const double total = now.number("memory.total"_key).value_or(0);
    const double free = now.number("memory.free"_key).value_or(total - now.number("memory.used"_key).value_or(0));
    return std::min(total, free / leastFreeShare);
}

QList<Device> freeDevices(const Snapshot& machine, const health::Findings& findings, double leastBytes)
{
    QList<Device> devices = visibleDevices(machine);
    devices.removeIf([&](const Device& device) {
        const bool answers
            = device.status().value_or(DeviceStatus::Ok) == DeviceStatus::Ok || device.status() == DeviceStatus::Asleep;
        return !answers || activityOf(device) != Activity::Free || !computingProcesses(device).isEmpty()
            || roomOn(device) < leastBytes || hasFinding(device, findings, health::Severity::Failure)
            || isClosedToJobs(device, findings);
    });
    return devices;
}

bool hasEnoughCards(const Snapshot& machine, const CardWish& wish)
{
    QList<Device> devices = thoseWished(visibleDevices(machine), machine, wish);
    devices.removeIf([&](const Device& device) {
        return device.properties.number("memory.total"_key) < wish.leastBytes && wish.leastBytes > 0;
    });
    return std::ranges::any_of(
        devices, [&](const Device& first) { return groupAround(first, devices, machine, {}, wish.count).has_value(); });
}

std::optional<PickedCards> pickCards(const Snapshot& machine, const health::Findings& findings, const CardWish& wish)
{
    const QList<Device> free = thoseWished(freeDevices(machine, findings, wish.leastBytes), machine, wish);
    std::optional<PickedCards> best;
    for (const Device& first : free) {
        if (const auto group = groupAround(first, free, machine, findings, wish.count);
            group && (!best || group->cost < best->cost))
            best = group;
    }
    return best;
}

std::optional<Device> FreeCardWatch::take(const QString& host, const Snapshot& machine,
                                          const health::Findings& findings, double time)
{
    const QMap<QString, double> before = m_freeSince.take(host);
    for (const Device& card : freeDevices(machine, findings, m_leastBytes)) {
        const double since = m_freeSince[host][card.id] = before.value(card.id, time);
        if (time - since >= UseEvents::secondsUntilFree)
            return card;
    }
    return std::nullopt;
}

} // namespace dieshot
