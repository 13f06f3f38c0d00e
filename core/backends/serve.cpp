#include "core/backends/serve.h"

#include "core/backends/backend.h"
#include "core/backends/common/trace.h"
#include "core/backends/sensors.h"
#include "core/bench/suite/suite.h"
#include "core/platform/parent_link.h"
#include "core/platform/process_table.h"

#include <cstdio>
#include <cstdlib>

namespace dieshot {
namespace {

Report withCommands(Report report)
{
    for (Device& device : report.devices) {
        for (Process& process : device.processes) {
            if (const auto name = process.properties.text("process.name"_key))
                Recorder(process.properties, backendWith(BackendRole::Host).name)
                    .put("process.command"_key, platform::commandOf(process.pid, *name));
        }
    }
    return report;
}

class Server
{
public:
    Server(int channel, int callPage) : m_link(channel, callPage) {}

    /// Ends without running the libraries' exit handlers, which can hang as well as any call.
    [[noreturn]] void run()
    {
        while (const auto line = m_link.readLine()) {
            const auto request = protocol::decodeRequest(*line);
            if (!request) {
                std::ignore = std::fputs(qUtf8Printable(request.error()), stderr);
                std::_Exit(EXIT_FAILURE);
            }
            std::visit([this](const auto& each) { handle(each); }, *request);
            send(protocol::Done{});
        }
        std::_Exit(EXIT_SUCCESS);
    }

private:
    void send(const protocol::Answer& answer) { m_link.writeLine(protocol::encode(answer)); }

    void handle(const protocol::Open& open)
    {
        trace::start(open.backend);
        m_backend = makeBackend(open.backend, open.options);
        m_readsCommands = open.options.readsCommands;
        const auto cards = m_backend
            ? m_backend->open()
            : std::unexpected(Unavailable{BackendState::Failed, "This dieshot-cli has no such backend"});
        if (cards)
            send(protocol::Opened{{open.backend, BackendState::Ok, cards->remark, cards->version}, cards->count});
        else
            send(protocol::Opened{
                {open.backend, cards.error().state, cards.error().detail, cards.error().version, cards.error().cause}});
    }

    void handle(const protocol::Read& read)
    {
        if (m_backend)
            m_backend->read(read,
                            [this](const Report& report) { send(m_readsCommands ? withCommands(report) : report); });
    }

    void handle(const protocol::ReadPeers& read)
    {
        if (m_backend)
            m_backend->readPeers(read.ordinal, [this](const Report& report) { send(report); });
    }

    void handle(const protocol::TryLimits& trial)
    {
        try {
            send(protocol::LimitsTried{tryContextLimits(trial)});
        } catch (const ComputeError& error) {
            send(protocol::LimitsTried{std::unexpected(error.why())});
        }
    }

    void handle(const protocol::Measure& measure)
    {
        try {
            if (!m_suite) {
                const SysFolder sysfs(measure.sysfs);
                moveBeside(measure.facts, sysfs);
                auto device = hasRole(measure.backend, BackendRole::Host)
                    ? nullptr
                    : openComputeDevice(measure.backend, measure.device);
                m_suite.emplace(std::move(device), measure.facts, openSensors(measure.facts, sysfs));
            }
            send(protocol::Measured{
                m_suite->run(measure, [this](const protocol::Progress& progress) { send(progress); })});
        } catch (const ComputeError& error) {
            send(protocol::Measured{std::unexpected(error.why()), !m_suite});
        }
    }

    platform::ParentLink m_link;
    std::unique_ptr<Backend> m_backend;
    bool m_readsCommands = false;
    /// A worker serves one device's benchmarks.
    std::optional<Suite> m_suite;
};

} // namespace

void serveSupervisor(std::span<char*> arguments)
{
    if (arguments.size() != 2)
        return;
    bool isNumber = false;
    const int channel = QByteArray(arguments[0]).toInt(&isNumber);
    if (isNumber)
        Server(channel, QByteArray(arguments[1]).toInt()).run();
}

} // namespace dieshot
