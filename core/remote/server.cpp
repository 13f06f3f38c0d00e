#include "core/remote/server.h"

#include "core/model/json.h"
#include "core/platform/files.h"
#include "core/remote/snapshot_changes.h"
#include "core/remote/wire.h"

#include <QFile>

namespace dieshot::remote {
namespace {

/// Only NVIDIA's library reports an active display. For other cards it reads the connectors in sysfs.
bool drivesADisplay(const Device& card, const QString& sysfs)
{
    const auto address = card.pciAddress();
    if (const auto told = card.properties.flag("display.active"_key); told || !address)
        return told == true;
    const QString drm = sysfs + "/bus/pci/devices/" + address->toString() + "/drm/";
    for (const QString& node : platform::namesIn(drm)) {
        for (const QString& connector : platform::namesIn(drm + node)) {
            if (QFile state(drm + node + u'/' + connector + "/enabled");
                state.open(QIODevice::ReadOnly) && state.readLine().startsWith("enabled"))
                return true;
        }
    }
    return false;
}

} // namespace

Server::Server(Machine& machine, bool isSlurmsNode, QString sysfs)
    : m_machine(&machine), m_isSlurmsNode(isSlurmsNode), m_sysfs(std::move(sysfs))
{
    connect(m_machine, &Machine::probed, this, [this] { sendChanges("probed"); });
    connect(m_machine, &Machine::probed, m_machine, &Machine::sampleSoon);
    connect(m_machine, &Machine::sampled, this, [this] {
        if (m_sent.takenAt.isValid())
            sendChanges("sample");
    });
    connect(m_machine, &Machine::changed, this, [this] {
        if (!m_machine->isBenchmarking() && std::exchange(m_isBenchmarking, false))
            send("benchmarks_ended");
    });
    connect(m_machine, &Machine::stalled, this, [this](const QString& backend, const QString& cause) {
        send("stalled", {{"backend", backend}, {"cause", cause}});
    });
    connect(m_machine, &Machine::benchmarkProgressed, this, [this](double fraction, const QString& activity) {
        send("progress", {{"fraction", fraction}, {"activity", activity}});
    });
    connect(m_machine, &Machine::measured, this,
            [this](const BenchmarkResult& result) { send("measured", {{"result", toJson(result)}}); });
    connect(m_machine, &Machine::limitsTried, this, [this](const QString& deviceId, const LimitFindings& findings) {
        send("limits", limitsAnswer(deviceId, findings));
    });
}

void Server::start(bool deep)
{
    send("hello", {{"protocol", protocolVersion}, {"version", DIESHOT_VERSION}});
    m_machine->refresh(deep);
}

void Server::send(const QString& type, const QJsonObject& members)
{
    Q_EMIT sent(encodeLine(type, members));
}

void Server::sendChanges(const QString& type)
{
    const Snapshot before = std::exchange(m_sent, m_machine->snapshot());
    send(type, changesBetween(before, m_sent));
}

void Server::take(const QByteArray& line)
{
    const JsonNode request = decodeLine(line);
    const QString type = request["type"].text();
    if (type == "watch") {
        m_machine->setWantedReadings({request["expensive"].flag(), request["cpu"].flag()});
        m_machine->setSampleInterval(
            std::chrono::milliseconds(std::clamp<qint64>(request["interval_ms"].integer(), 10, 86'400'000)));
    } else if (type == "sample") {
        m_machine->sampleNow();
    } else if (type == "refresh") {
        m_machine->refresh(request["deep"].flag());
    } else if (type == "bench") {
        startBenchmarks(request["devices"].texts(), readBenchmarkOptions(request));
    } else if (type == "cancel") {
        m_machine->cancelBenchmarks();
    } else if (type == "limits") {
        tryLimits(request);
    }
}

std::optional<Missing> Server::whySpared(const Device& device) const
{
    const Device* card = m_machine->snapshot().device(device.parent);
    if (!m_isSlurmsNode && !drivesADisplay(card ? *card : device, m_sysfs))
        return std::nullopt;
    return Missing{
        Absence::Denied,
        m_isSlurmsNode
            ? QString("Slurm manages this node and may start a job at any time, unless the run goes through Slurm")
            : QString("The card drives a display"),
        Cause::InUse};
}

void Server::startBenchmarks(const QStringList& deviceIds, const BenchmarkOptions& options)
{
    if (m_isBenchmarking)
        return;
    const Snapshot snapshot = m_machine->snapshot();
    QStringList runnable;
    for (const Device& device : snapshot.devices) {
        if (!deviceIds.contains(device.id))
            continue;
        const BenchmarkJob job = planBenchmarks(snapshot, device, options);
        const std::optional<Missing> refusal
            = job.routes ? (options.force ? std::nullopt : whySpared(device)) : job.routes.error();
        if (!refusal) {
            runnable << device.id;
            continue;
        }
        for (const QString& id : job.ids)
            send("measured", {{"result", toJson(job.result(id, job.via, std::unexpected(*refusal)))}});
    }
    m_isBenchmarking = !runnable.isEmpty() && m_machine->startBenchmarks(runnable, options);
    if (!m_isBenchmarking)
        send("benchmarks_ended");
}

void Server::tryLimits(const JsonNode& request)
{
    const Device* device = m_machine->snapshot().device(request["device"].text());
    const bool force = request["force"].flag();
    std::optional<Missing> refusal = device && !force ? whySpared(*device) : std::nullopt;
    if (!device || m_machine->isTryingLimits())
        refusal = Missing{Absence::Failed, "The device has gone, or another trial is under way"};
    if (refusal)
        send("limits", limitsAnswer(request["device"].text(), std::unexpected(*refusal)));
    else
        m_machine->tryLimits(*device, readLimitRequests(request), force);
}

} // namespace dieshot::remote
