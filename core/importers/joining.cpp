#include "core/importers/joining.h"

#include "core/cards/derived.h"
#include "core/model/vendors.h"

namespace dieshot::importers {
namespace {

struct JoinedCard
{
    Device device;
    QList<Device> partitions = {};

    QString vendor() const { return device.vendor(); }
};

QList<JoinedCard> cardsOf(const Transcript& transcript)
{
    QList<JoinedCard> cards;
    for (const Device& device : transcript.devices) {
        if (device.kind == DeviceKind::Partition)
            cards.last().partitions << device;
        else
            cards << JoinedCard{device};
    }
    return cards;
}

/// Unset where one of the two lacks that reading.
std::optional<bool> agreeOn(const Key& key, const Device& one, const Device& other)
{
    const Reading* first = one.properties.find(key);
    const Reading* second = other.properties.find(key);
    return first && second && first->outcome && second->outcome ? std::optional(*first->outcome == *second->outcome)
                                                                : std::nullopt;
}

/// Whether a tool has only said that it cannot open the card.
bool isUnopened(const Device& card)
{
    return card.status() && card.status() != DeviceStatus::Ok && !card.properties.contains("name"_key);
}

/// Compares the best identifier that both have. Unset where they share none, unless one answers and the other could not
/// be opened.
std::optional<bool> isSameCard(const Device& one, const Device& other)
{
    for (const Key& key : {"pci.address"_key, "uuid"_key, "nvml.index"_key, "amd.kfd_node"_key}) {
        if (const auto agree = agreeOn(key, one, other))
            return agree;
    }
    const bool differ = (isUnopened(one) && other.status() == DeviceStatus::Ok)
        || (isUnopened(other) && one.status() == DeviceStatus::Ok);
    return differ ? std::optional(false) : std::nullopt;
}

/// Whether two views of the card at one place show that they are of different machines.
bool contradict(const Device& earlier, const Device& later, const QString& tool)
{
    const auto differs
        = [&](const Key& key) { return earlier.properties.find(key, tool) && agreeOn(key, earlier, later) == false; };
    if (agreeOn("uuid"_key, earlier, later) == true)
        return false;
    // A fault of one host must not be overwritten by the next host's health.
    const bool hasHealed = (earlier.status() == DeviceStatus::Lost && later.status() == DeviceStatus::Ok)
        || earlier.properties.number("ecc.uncorrected"_key)
            > later.properties.number("ecc.uncorrected"_key).value_or(qInf());
    return differs("uuid"_key) || differs("driver.version"_key) || differs("pci.device_id"_key)
        || (hasHealed && earlier.properties.find("status"_key, tool))
        || (differs("name"_key) && !earlier.hasCutName() && !later.hasCutName());
}

void absorbView(JoinedCard& known, const JoinedCard& view)
{
    Properties& properties = known.device.properties;
    if (known.device.hasCutName() && view.device.properties.text("name"_key))
        properties.remove("name"_key);
    for (const auto& [key, readings] : view.device.properties.all().asKeyValueRange()) {
        const Reading& reading = readings.first();
        const Reading* earlier = properties.find(key);
        const bool saysLess
            = reading.outcome ? reading.cause() == Cause::CutShort : reading.outcome.error().reason != Absence::Failed;
        const bool hidesALoss = key == u"status" && known.device.status() == DeviceStatus::Lost;
        if (!earlier || !earlier->outcome || (!saysLess && !hidesALoss))
            properties.set(key, reading);
    }
    if (view.device.properties.number("processes.count"_key))
        known.device.processes = view.device.processes;
    if (view.partitions.size() != known.partitions.size() && !view.partitions.isEmpty())
        known.partitions = view.partitions;
    for (qsizetype i = 0; i < view.partitions.size(); ++i)
        known.partitions[i].properties.update(view.partitions[i].properties);
}

class JoinedMachine
{
public:
    QString hostName() const { return m_snapshot.host.text("host.name"_key).value_or(QString()); }

    bool admits(const Transcript& run) const
    {
        if (!hostName().isEmpty() && !run.hostName().isEmpty())
            return hostName() == run.hostName();
        const QList<JoinedCard> views = cardsOf(run);
        const QList<qsizetype> places = placesOf(views);
        if (run.listsAll() && m_wholeRuns.contains(run.tool)
            && (m_wholeRuns[run.tool] < views.size() || places.contains(-1)))
            return false;
        for (qsizetype i = 0; i < views.size(); ++i) {
            if (places[i] >= 0 && contradict(m_cards[places[i]].device, views[i].device, run.tool))
                return false;
        }
        return true;
    }

    void add(const Transcript& run)
    {
        const QList<JoinedCard> views = cardsOf(run);
        const QList<qsizetype> places = placesOf(views);
        const bool addsToOthers = !m_cards.isEmpty() && places.contains(-1);
        for (qsizetype i = 0; i < views.size(); ++i) {
            if (places[i] >= 0)
                absorbView(m_cards[places[i]], views[i]);
            else
                m_cards << views[i];
        }
        if (addsToOthers)
            sortCards();
        noteRun(run, views.size());
        m_snapshot.host.update(run.host);
        m_snapshot.stack << run.stack;
        if (run.log)
            m_log = run.log;
    }

    Snapshot finish(QStringList notes)
    {
        if (m_log)
            applyLog(*m_log);
        Snapshot snapshot = m_snapshot;
        for (const Transcript& run : std::as_const(m_runs))
            snapshot.backends << statusOf(run);
        QSet<QString> ids;
        for (JoinedCard& card : m_cards)
            appendCard(snapshot, card, ids);
        notes << m_notes;
        notes.removeDuplicates();
        if (!notes.isEmpty())
            Recorder(snapshot.host, snapshot.backends.first().name).value("host.input_notes"_key, notes);
        snapshot.numberDevices();
        addDerivedProperties(snapshot);
        return snapshot;
    }

private:
    /// For each view the place of its card, or -1 for a new one. Views without an identifier in common with any card go
    /// by their order, where they are as many as their vendor's cards.
    QList<qsizetype> placesOf(const QList<JoinedCard>& views) const
    {
        QList<qsizetype> places;
        QHash<QString, qsizetype> passed;
        for (const JoinedCard& view : views) {
            QList<qsizetype> unmarked;
            qsizetype place = -1;
            for (qsizetype i = 0; i < m_cards.size() && place < 0; ++i) {
                const auto isSame = m_cards[i].vendor() == view.vendor() ? isSameCard(m_cards[i].device, view.device)
                                                                         : std::optional(false);
                if (!isSame)
                    unmarked << i;
                else if (*isSame && !places.contains(i))
                    place = i;
            }
            if (place < 0 && !unmarked.isEmpty()
                && unmarked.size() == std::ranges::count(views, view.vendor(), &JoinedCard::vendor))
                place = unmarked.value(passed[view.vendor()], -1);
            ++passed[view.vendor()];
            places << place;
        }
        return places;
    }

    void sortCards()
    {
        const auto allHave = [this](const Key& key) {
            return std::ranges::all_of(m_cards, [&](const JoinedCard& card) {
                return card.device.properties.find(key) && card.device.properties.find(key)->outcome;
            });
        };
        if (allHave("pci.address"_key))
            std::ranges::stable_sort(m_cards, {}, [](const JoinedCard& card) { return card.device.pciAddress(); });
        else if (allHave("nvml.index"_key))
            std::ranges::stable_sort(
                m_cards, {}, [](const JoinedCard& card) { return card.device.properties.number("nvml.index"_key); });
    }

    /// Keeps one run of each tool for its state, and each of its errors.
    void noteRun(Transcript run, qsizetype cards)
    {
        if (run.takenAt.isValid())
            m_snapshot.takenAt = run.takenAt.toUTC();
        if (run.listsAll())
            m_wholeRuns.insert(run.tool, cards);
        m_notes << run.notes;
        const QList<Key> keys = run.devices.isEmpty() ? QList<Key>() : run.devices.first().properties.all().keys();
        if (cards > 0 && run.takenAt.isValid() && std::exchange(m_latestKeys[run.tool], keys) == keys && run.listsAll())
            m_notes << QString("the earlier runs of %1, since the latest counts").arg(run.tool);
        run.devices.clear();
        const auto same = std::ranges::find_if(
            m_runs, [&](const Transcript& other) { return other.tool == run.tool && other.failure == run.failure; });
        // A run that tells of its own cut says more than one that only names a card.
        const auto worth
            = [](const Transcript& each) { return std::pair(each.listsAll(), !each.whyCutShort.isEmpty()); };
        if (same == m_runs.end())
            m_runs.insert(run.failure ? 0 : m_runs.size(), run);
        else if (worth(run) > worth(*same))
            *same = run;
        m_notes.removeDuplicates();
    }

    BackendStatus statusOf(const Transcript& run) const
    {
        if (run.failure)
            return {run.tool, BackendState::Failed, run.failure->detail, {}, run.failure->cause};
        // The cards that it announces and does not list may be those that it could not open.
        const auto unopened = std::ranges::count_if(m_cards, [&](const JoinedCard& card) {
            return card.device.properties.find("status"_key, run.tool) && isUnopened(card.device);
        });
        if (!run.whyCutShort.isEmpty() && (run.unlistedDevices == 0 || run.unlistedDevices > unopened))
            return {run.tool, BackendState::Failed, "the text is cut short: " + run.whyCutShort, {}, Cause::CutShort};
        return {run.tool, BackendState::Ok, run.isSelection ? QString("it may list only some of the GPUs") : QString()};
    }

    /// Adds the card that the log names, unless another tool has listed it or it is only of an earlier boot.
    void addLoggedCard(const DriverLog& log, const LoggedCard& logged, bool hasOtherCards)
    {
        Device device;
        const Recorder out(device.properties, logSource);
        log.record(out, logged);
        const bool isOfThisBoot = !device.properties.texts("driver.events"_key)->isEmpty()
            || device.properties.contains("nvidia.latest_xids"_key);
        out.value("vendor"_key, logged.vendor);
        if (logged.address)
            out.value("pci.address"_key, logged.address->toString());
        else
            out.value("pci.device_id"_key, logged.deviceId);
        const qsizetype place = placesOf({{device}}).first();
        if (place >= 0 && agreeOn("pci.device_id"_key, m_cards[place].device, device) != false)
            m_cards[place].device.properties.update(device.properties);
        else if ((isOfThisBoot || !hasOtherCards)
                 && (logged.address || std::ranges::none_of(m_cards, [&](const JoinedCard& card) {
                         return agreeOn("pci.device_id"_key, card.device, device) == true;
                     })))
            m_cards << JoinedCard{device};
    }

    void applyLog(const DriverLog& log)
    {
        const qsizetype listed = m_cards.size();
        for (const LoggedCard& logged : log.cards()) {
            if (logged.address || !logged.deviceId.isEmpty())
                addLoggedCard(log, logged, listed > 0);
        }
        if (m_cards.size() > listed)
            sortCards();
        for (const LoggedCard& logged : log.cards()) {
            if (std::ranges::count(m_cards, logged.vendor, &JoinedCard::vendor) > 0)
                continue;
            Properties unplaced;
            log.record(Recorder(unplaced, logged.vendor), logged);
            m_snapshot.host.set("driver.events"_key, *unplaced.find("driver.events"_key));
        }
        for (JoinedCard& card : m_cards) {
            Properties& properties = card.device.properties;
            const Recorder out(properties, logSource);
            const QStringList shownOtherwise = properties.find("driver.events"_key, "lspci")
                ? *properties.texts("driver.events"_key)
                : QStringList();
            properties.remove("driver.events"_key);
            log.record(
                out,
                {card.vendor(), card.device.pciAddress(), properties.text("pci.device_id"_key).value_or(QString())});
            out.value("driver.events"_key, *properties.texts("driver.events"_key) + shownOtherwise);
            if (const QString uuid = log.uuidOf(card.device.pciAddress().value_or(PciAddress()));
                !uuid.isEmpty() && !properties.text("uuid"_key))
                out.value("uuid"_key, uuid);
            if (card.vendor() == vendor::nvidia && !log.nvidiaVersion().isEmpty()
                && !properties.text("driver.version"_key))
                out.value("driver.version"_key, log.nvidiaVersion());
        }
    }

    static void appendCard(Snapshot& snapshot, JoinedCard& card, QSet<QString>& ids)
    {
        Device& device = card.device;
        if (!device.status())
            recordStatus(Recorder(device.properties, derivedSource), DeviceStatus::Unread,
                         "The text lists the card, but has no readings from it");
        device.id = device.properties.text("pci.address"_key).value_or(QString());
        if (device.id.isEmpty() || ids.contains(device.id)) // Some tools leave out the domain.
            device.id = QString("gpu-%1").arg(snapshot.devices.size());
        ids << device.id;
        snapshot.devices << device;
        for (Device& partition : card.partitions) {
            partition.parent = device.id;
            partition.id = device.id + u'/' + QString::number(snapshot.devices.size());
            snapshot.devices << partition;
        }
    }

    static inline const QString logSource = QStringLiteral("kernel log");

    Snapshot m_snapshot;
    QList<JoinedCard> m_cards;
    QList<Transcript> m_runs;
    /// By tool: how many cards its last whole run has listed, and which readings its last run has given.
    QHash<QString, qsizetype> m_wholeRuns;
    QHash<QString, QList<Key>> m_latestKeys;
    std::optional<DriverLog> m_log;
    QStringList m_notes;
};

} // namespace

QList<Snapshot> machinesOf(const Runs& runs)
{
    QList<JoinedMachine> machines;
    for (const Transcript& run : runs.transcripts) {
        auto machine = run.hostName().isEmpty() ? machines.end()
                                                : std::ranges::find(machines, run.hostName(), &JoinedMachine::hostName);
        if (machine == machines.end() && (machines.isEmpty() || !machines.last().admits(run)))
            machines.emplace_back().add(run);
        else
            (machine == machines.end() ? machines.last() : *machine).add(run);
    }
    QList<Snapshot> snapshots;
    for (JoinedMachine& machine : machines)
        snapshots << machine.finish(snapshots.isEmpty() ? runs.notes : QStringList());
    return snapshots;
}

} // namespace dieshot::importers
