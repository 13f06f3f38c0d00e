#include "core/probe/prober.h"

#include "core/probe/backend_runner.h"
#include "core/probe/merge.h"
#include "core/probe/needed_runtimes.h"

#include <QDir>

namespace dieshot {
namespace {

bool isChosen(const BackendInfo& backend, const ProbeOptions& options)
{
    if (options.isOnlyLive && !backend.isLive)
        return false;
    if (!options.backends.isEmpty())
        return options.backends.contains(backend.name);
    return (options.sysfs.isEmpty() || !backend.loadsVendorLibrary)
        && (options.listsSoftware || backend.role != BackendRole::Software);
}

QStringList devicesWithFreeMemory(const Snapshot& snapshot)
{
    QStringList identities;
    for (const Device& device : snapshot.devices) {
        if (device.properties.number("memory.free"_key))
            identities << device.bareUuid() << device.properties.text("pci.address"_key).value_or(QString());
    }
    identities.removeAll(QString());
    return identities;
}

} // namespace

QString ProbeOptions::sysfsFolder() const
{
    return sysfs.isEmpty() ? protocol::realSysfs : QDir(sysfs).absolutePath();
}

Prober::Prober(const ProbeOptions& options, Mode mode)
    : m_options{.sysfs = options.sysfsFolder(),
                .deep = options.deep,
                .timeout = options.workers.timeout,
                .triesLibraries = options.triesLibraries,
                .readsCommands = mode == Mode::Live,
                .validatesFirmware = options.listsSoftware && !options.isOnlyLive,
                .isForProcesses = options.isForProcesses,
                .counterUse = options.counterUse}
{
    for (const BackendInfo& backend : allBackends()) {
        if (!isChosen(backend, options))
            continue;
        const bool keepsWorkers
            = mode == Mode::Live ? backend.isLive : mode == Mode::BeforeMeasuring && backend.measuresAfterReading;
        const auto* added
            = m_runners.emplace_back(std::make_unique<BackendRunner>(backend, options.workers, keepsWorkers)).get();
        m_inFirstRound << added;
        if (options.isSummary && options.backends.isEmpty() && !options.deep && backend.isRuntime())
            m_deferred << added;
        connect(added, &BackendRunner::changed, this, &Prober::changed);
        connect(added, &BackendRunner::stalled, this,
                [this, name = backend.name](const QString& cause) { Q_EMIT stalled(name, cause); });
        connect(added, &BackendRunner::laneSettled, this, &Prober::advance, Qt::QueuedConnection);
        connect(added, &BackendRunner::idle, this, [this, added] {
            m_inFirstRound.removeOne(added);
            advance();
        });
    }
    // Vendor libraries take longest, so they start first.
    std::ranges::partition(m_runners, [](const auto& each) { return each->backend().loadsVendorLibrary; });
}

Prober::~Prober() = default;

void Prober::start(WantedReadings wanted)
{
    m_firstPeriods.activity = wanted.expensive;
    advance();
}

void Prober::sample(std::chrono::milliseconds interval, WantedReadings wanted)
{
    using namespace std::chrono_literals;
    const int slowPeriod = interval > 5s ? 1 : 2 * static_cast<int>(std::min<qint64>(5s / interval, 5));
    const Periods periods{
        .slow = slowPeriod, .expensive = wanted.expensive ? std::min(slowPeriod, 2) : 0, .activity = wanted.expensive};
    const bool isSlowDue = m_samples++ % periods.slow == 0;
    for (const auto& each : m_runners) {
        // Waking a worker costs more than most readings do.
        const BackendRole role = each->backend().role;
        const bool isDue = isSlowDue || (role != BackendRole::Bus && (role != BackendRole::Host || wanted.cpu));
        if (each->backend().isLive && each->hasStarted() && isDue)
            each->poll(m_options, periods);
    }
    m_staleAfter = 2 * interval;
    m_sampleDeadline.start(interval * 4 / 5);
    advance();
}

Snapshot Prober::snapshot() const
{
    QList<BackendFindings> findings;
    for (const auto& each : m_runners) {
        if (auto found = each->findings())
            findings << *std::move(found);
    }
    Snapshot snapshot = mergeFindings(findings);
    snapshot.takenAt = QDateTime::fromSecsSinceEpoch(QDateTime::currentSecsSinceEpoch(), Qt::UTC);
    return snapshot;
}

StartedWorkers Prober::takeWorkers()
{
    StartedWorkers workers;
    for (const auto& each : m_runners) {
        if (Worker::Handle worker = each->takeWorker())
            workers.emplace(each->backend().name, std::move(worker));
    }
    return workers;
}

void Prober::dropUnneededRuntimes()
{
    const Snapshot soFar = snapshot();
    for (const BackendRunner* deferred : std::exchange(m_deferred, {})) {
        if (isNeededForASummary(deferred->backend(), soFar))
            continue;
        m_inFirstRound.removeOne(deferred);
        std::erase_if(m_runners, [&](const auto& each) { return each.get() == deferred; });
    }
}

void Prober::advance()
{
    if (!m_deferred.isEmpty() && m_deferred.size() == m_inFirstRound.size())
        dropUnneededRuntimes();
    for (const auto& each : m_runners) {
        BackendRunner& next = *each;
        const BackendRunner* awaited = m_options.deep ? runner(next.backend().deepAfter) : nullptr;
        if (next.hasStarted() || m_inFirstRound.contains(awaited) || m_deferred.contains(&next))
            continue;
        protocol::BackendOptions options = m_options;
        if (awaited)
            options.freeMemoryKnown = devicesWithFreeMemory(snapshot());
        next.poll(options, m_firstPeriods);
    }

    if (m_inFirstRound.isEmpty() && !std::exchange(m_hasFinished, true))
        Q_EMIT finished();
    const auto isAwaited = [](const auto& each) { return each->backend().isLive && each->isWorthWaitingFor(); };
    if (isSampling() && std::ranges::none_of(m_runners, isAwaited))
        endSample();
}

void Prober::endSample()
{
    m_sampleDeadline.stop();

    for (const auto& each : m_runners) {
        if (each->backend().isLive)
            each->handleLateCards(m_sampleDeadline.interval(), m_staleAfter);
    }
    Q_EMIT sampled();
}

const BackendRunner* Prober::runner(const QString& name) const
{
    const auto found = std::ranges::find_if(m_runners, [&](const auto& each) { return each->backend().name == name; });
    return found == m_runners.end() ? nullptr : found->get();
}

} // namespace dieshot
