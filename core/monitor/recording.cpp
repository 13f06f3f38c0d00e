#include "core/monitor/recording.h"

#include "core/model/json_node.h"
#include "core/model/redact.h"
#include "core/model/words.h"
#include "core/monitor/history_builder.h"
#include "core/monitor/recording_lines.h"
#include "core/text/host_list.h"

namespace dieshot {
namespace {

/// About 50 MiB. A day of four cards keeps a row for every eight seconds.
constexpr size_t mostRows = 80'000;
constexpr qsizetype mostRecordedDevices = 1024;

void coarsenToFit(HistoryBuilder& builder, size_t rows)
{
    while (builder.rows() > rows)
        builder.coarsen();
}

std::expected<Recording, QString> recordingFrom(const HistoryBuilder& builder)
{
    Recording recording{builder.history()};
    const qint64 steps = builder.clockSteps();
    if (steps > 1 && 4 * steps * recording.history.devices().size() > builder.samples())
        return std::unexpected(QString("its rows are not in the order of their times; sort them by time"));
    if (steps > 0) {
        const auto [time, seconds] = builder.firstClockStep();
        const QDateTime shown = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(time), Qt::UTC);
        recording.notes << Words::tr("The clock was set back by %1 at %2 UTC. Later samples are drawn that much later.")
                               .arg(formatNumber(std::round(seconds), Unit::Seconds),
                                    shown.toString("yyyy-MM-dd HH:mm:ss"));
    }
    if (steps > 1)
        recording.notes << Words::tr("In all, the clock was set back %1 times.").arg(steps);
    return recording;
}

/// Tells which device of a machine a recorded line is of.
class DeviceMatcher
{
public:
    struct Match
    {
        /// Unset for a line of another host or card.
        std::optional<History::DeviceInfo> device;
        /// Whether a host or a UUID has been compared, and not only the device's place.
        bool isVerified = false;
    };

    explicit DeviceMatcher(const Snapshot& machine) : m_devices(machine.devices)
    {
        // The inventory may keep a host under another name than its own.
        for (const Reading& reading : machine.host.readings("host.name"_key))
            m_hostNames << (reading.outcome ? reading.outcome->text().value_or(QString()) : QString());
        m_hostNames.removeIf([](const QString& name) { return name.isEmpty() || name == maskedText; });
    }

    Match match(const RecordedIdentity& line) const
    {
        const bool comparesHosts = !line.host.isEmpty() && !m_hostNames.isEmpty();
        if (comparesHosts && std::ranges::none_of(m_hostNames, std::bind_front(isSameHost, line.host)))
            return {};
        const QString uuid = bareUuid(line.uuid);
        const auto hasUuid = [&](const Device& device) { return uuidsOf(device).contains(uuid); };
        const auto inPlace = std::ranges::find(m_devices, line.deviceId, &Device::id);
        if (inPlace != m_devices.end() && hasUuid(*inPlace)) // Two cards may have one placeholder for a UUID.
            return {deviceInfoOf(*inPlace), true};
        if (const auto moved = std::ranges::find_if(m_devices, hasUuid); moved != m_devices.end())
            return {deviceInfoOf(*moved), true};
        if (inPlace == m_devices.end() || (!uuid.isEmpty() && !uuidsOf(*inPlace).isEmpty()))
            return {};
        return {deviceInfoOf(*inPlace), comparesHosts};
    }

private:
    static QStringList uuidsOf(const Device& device)
    {
        QStringList uuids;
        for (const Reading& reading : device.properties.readings("uuid"_key))
            uuids << bareUuid(reading.outcome ? reading.outcome->text().value_or(QString()) : QString());
        uuids.removeIf([](const QString& uuid) { return uuid.isEmpty() || uuid == maskedText; });
        return uuids;
    }

    static History::DeviceInfo deviceInfoOf(const Device& device)
    {
        return {device.id, device.kind, device.number, device.displayName()};
    }

    QList<Device> m_devices;
    QStringList m_hostNames;
};

/// Gathers the devices that the lines of one host name.
class HostLines
{
public:
    void add(const RecordedLine& line)
    {
        const RecordedIdentity& identity = line.identity;
        // A card that sleeps or is lost may not tell its UUID, and another card may later take its slot.
        const auto isSame = [&](const Entry& known) {
            const QString& uuid = known.last.identity.uuid;
            return known.last.identity.deviceId == identity.deviceId
                && (uuid == identity.uuid || uuid.isEmpty() || identity.uuid.isEmpty());
        };
        const auto found = std::find_if(m_entries.rbegin(), m_entries.rend(), isSame);
        Entry& entry = found == m_entries.rend() ? addEntry(identity) : *found;
        const QString uuid = identity.uuid.isEmpty() ? entry.last.identity.uuid : identity.uuid;
        entry.last = line;
        entry.last.identity.uuid = uuid;
        m_builder.add(entry.device, line.time, line.readings, line.processes);
    }

    qsizetype devices() const { return std::ssize(m_entries); }
    HistoryBuilder& builder() { return m_builder; }

    Snapshot snapshot(const QString& host) const
    {
        Snapshot snapshot;
        snapshot.backends << BackendStatus{recordingSource};
        const Recorder machine(snapshot.host, recordingSource);
        if (!host.isEmpty())
            machine.value("host.name"_key, host);
        machine.value("host.partial"_key, true);
        for (const Entry& entry : m_entries) {
            snapshot.devices << deviceOf(entry);
            const QDateTime time = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(entry.last.time), Qt::UTC);
            snapshot.takenAt = snapshot.takenAt.isValid() ? std::max(snapshot.takenAt, time) : time;
        }
        for (Device& device : snapshot.devices) { // A partition may have been recorded without its card.
            const Device* card = std::as_const(snapshot).device(device.parent);
            if (!card || card->kind != DeviceKind::Gpu || device.kind != DeviceKind::Partition)
                device.parent.clear();
        }
        snapshot.numberDevices();
        return snapshot;
    }

private:
    struct Entry
    {
        History::DeviceInfo device;
        RecordedLine last = {};
    };

    /// The first release's lines tell no kind, and its CSV neither a name nor a number.
    static DeviceKind kindOf(const RecordedIdentity& identity)
    {
        if (identity.deviceId == "cpu")
            return DeviceKind::Cpu;
        const bool isPartition = identity.deviceId.contains(u'/') || identity.deviceId.startsWith(u"MIG-")
            || identity.number.contains(u'.');
        return identity.kind.value_or(isPartition ? DeviceKind::Partition : DeviceKind::Gpu);
    }

    Entry& addEntry(const RecordedIdentity& identity)
    {
        const auto earlier = std::ranges::count(m_entries, identity.deviceId,
                                                [](const Entry& each) { return each.last.identity.deviceId; });
        return m_entries.emplace_back(
            Entry{{.id = earlier == 0 ? identity.deviceId : QString("%1#%2").arg(identity.deviceId).arg(earlier + 1),
                   .kind = kindOf(identity),
                   .number = identity.number.isEmpty() ? identity.deviceId : identity.number,
                   .name = identity.name.isEmpty() ? identity.deviceId : identity.name}});
    }

    static Device deviceOf(const Entry& entry)
    {
        const RecordedIdentity& identity = entry.last.identity;
        Device device{entry.device.id, entry.device.kind, identity.parent, entry.last.readings};
        const Recorder out(device.properties, recordingSource);
        out.value("name"_key, entry.device.name);
        if (!identity.uuid.isEmpty())
            out.value("uuid"_key, identity.uuid);
        if (!identity.number.isEmpty())
            out.value("recording.number"_key, identity.number);
        if (const auto address = PciAddress::parse(identity.deviceId))
            out.value("pci.address"_key, address->toString());
        return device;
    }

    std::vector<Entry> m_entries;
    HistoryBuilder m_builder;
};

} // namespace

std::expected<Recording, QString> readRecording(platform::InputFile& input, const Snapshot& machine)
{
    const DeviceMatcher matcher(machine);
    HistoryBuilder builder;
    qint64 ofOthers = 0;
    bool isUnverified = false;
    const auto read = readRecordedLines(input, [&](const RecordedLine& line) {
        const auto [device, isVerified] = matcher.match(line.identity);
        ofOthers += device ? 0 : 1;
        if (!device)
            return;
        builder.add(*device, line.time, line.readings, line.processes);
        coarsenToFit(builder, mostRows);
        isUnverified = isUnverified || (!isVerified && !line.readings.all().isEmpty());
    });
    if (!read)
        return std::unexpected(read.error());
    if (builder.samples() == 0)
        return std::unexpected(ofOthers == 0 ? QString("it holds no sample")
                                             : QString("it has no sample of a device of this report: its host, its "
                                                       "UUIDs or its cards' addresses are another machine's"));

    auto recording = recordingFrom(builder);
    if (recording && isUnverified)
        recording->notes << Words::tr("The recording's machine cannot be verified: there is no host name or UUID to "
                                      "compare, so its cards are matched by their addresses alone.");
    if (recording && ofOthers > 0)
        recording->notes << Words::tr("Samples of other hosts or cards, which are left out: %1").arg(ofOthers);
    return recording;
}

std::expected<QList<RecordedMachine>, QString> readRecordedMachines(platform::InputFile& input)
{
    std::map<QString, HostLines> hosts;
    qsizetype devices = 0;
    const auto read = readRecordedLines(input, [&](const RecordedLine& line) {
        HostLines& host = hosts[line.identity.host];
        devices -= host.devices();
        host.add(line);
        devices += host.devices();
        if (devices > mostRecordedDevices)
            throw JsonShapeError(QString("the recording names more than %1 devices").arg(mostRecordedDevices));
        coarsenToFit(host.builder(), std::max<size_t>(mostRows / hosts.size(), 2 * host.devices()));
    });
    if (!read || hosts.empty())
        return std::unexpected(read ? QString("it is a recording without a sample") : read.error());

    QList<RecordedMachine> machines;
    for (auto& [name, lines] : hosts) {
        const auto recording = recordingFrom(lines.builder());
        if (!recording)
            return std::unexpected(recording.error());
        machines << RecordedMachine{lines.snapshot(name), *recording};
    }
    return machines;
}

} // namespace dieshot
