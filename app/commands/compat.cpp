#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/terminal/machine_command.h"
#include "core/compat/inspect.h"
#include "core/present/compat_answers.h"

#include <QFileInfo>
#include <future>

namespace dieshot::cli {
namespace {

class CompatCommand : public MachineCommand
{
public:
    CompatCommand()
        : MachineCommand("compat", "Check whether a program, library or wheel can run on each GPU",
                         "compat --cuda 12.8 --arch sm_80,sm_90")
    {
        options().text(
            "FILE", m_file, {},
            "A program, a library, a .cubin, .ptx, .hsaco or .spv file, a wheel, a tar archive or a folder. It "
            "is only read, never run");
        options()
            .text("--cuda", m_cuda, "VERSION", "Instead of a FILE, check a build made with this CUDA toolkit")
            .excludes
            = "FILE";
        options()
            .list("--arch", m_architectures, "TARGET,...",
                  "Instead of a FILE, check a build for these targets, such as sm_80, compute_80, 8.6+PTX or gfx942")
            .excludes
            = "FILE";
        options().list("--device", m_selectors, "DEVICE", "Check only this GPU. Can be repeated");
        options().size(
            "--max-expanded", [this](qint64 bytes) { m_expansionLimit = bytes; },
            "Refuse an archive that unpacks to more than this (default: 32G)");
    }

private:
    void checkArguments() override
    {
        if (m_file.isEmpty() && m_cuda.isEmpty() && m_architectures.isEmpty())
            reject("compat needs a FILE, or --cuda or --arch; give FILE before --inventory, which would take it for a "
                   "host");
        if (m_file == "-" && files().contains("-"))
            reject("standard input cannot be both FILE and --from");
        MachineCommand::checkArguments();
    }

    QStringList inputFiles() const override
    {
        QStringList inputs = files() + QStringList{m_file};
        // Of a folder, it reads only the builds.
        if (const QFileInfo folder(m_file); folder.isDir() && compat::looksLikeBuild(output().path)
            && QFileInfo(output().path).canonicalFilePath().startsWith(folder.canonicalFilePath() + u'/'))
            inputs << output().path;
        return inputs;
    }

    ExitStatus run() override
    {
        using namespace compat;
        leaveOutSlowBackends();
        auto reading = std::async(std::launch::async, [this] {
            return m_file.isEmpty()
                ? describedBuild(m_cuda, m_architectures)
                : inspect(m_file, m_expansionLimit, output().isMasked ? Naming::Masked : Naming::Whole);
        });
        const DeviceList devices(readMachines());
        const auto build = reading.get();
        if (!build)
            reject(build.error());

        QList<DeviceRef> cards = chooseDevices(devices, m_selectors);
        for (DeviceRef& ref : cards) { // A partition runs what its card runs.
            if (const QString parent = devices.device(ref).parent; !parent.isEmpty())
                ref.id = parent;
        }
        QList<CardAnswer> answers;
        bool isRefused = false;
        for (qsizetype index = 0; index < devices.machines().size(); ++index) {
            const Snapshot& machine = devices.machines()[index];
            const QString host = output().shown(machine).hostName();
            for (CardAnswer card : answersFor(*build, machine)) {
                if (!cards.contains(DeviceRef{index, card.deviceId}))
                    continue;
                isRefused = isRefused || (card.answer.fit == Fit::No && !mayStayUnused(machine, card.deviceId));
                card.host = host;
                card.deviceId = output().shownId(machine, card.deviceId);
                answers << card;
            }
        }

        for (const QString& remark : build->remarks)
            tell(remark);
        if (answers.isEmpty())
            tell("there is no GPU to check it against; --from FILE and --inventory check those of other machines");
        output().deliver(output().isJson ? asJson(*build, answers) : asText(*build, answers));
        return isRefused ? ExitStatus::AnswerIsNo : ExitStatus::Done;
    }

    /// The verdict needs neither OpenCL, which is slow to start, nor the list of software.
    void leaveOutSlowBackends()
    {
        if (!probeOptions().backends.isEmpty() || !probeOptions().sysfs.isEmpty())
            return;
        for (const BackendInfo& backend : allBackends()) {
            if (backend.role != BackendRole::PortableRuntime && backend.role != BackendRole::Software)
                probeOptions().backends << backend.name;
        }
    }

    /// A build need not run on integrated graphics if the machine also has a discrete card.
    bool mayStayUnused(const Snapshot& machine, const QString& deviceId) const
    {
        const auto isIntegrated = [](const Device* card) { return card->properties.flag("integrated"_key) == true; };
        return m_selectors.isEmpty() && isIntegrated(machine.device(deviceId))
            && !std::ranges::all_of(machine.devicesOf(DeviceKind::Gpu), isIntegrated);
    }

    QString m_file;
    QString m_cuda;
    QStringList m_architectures;
    QStringList m_selectors;
    qint64 m_expansionLimit = compat::usualExpansionLimit;
};

} // namespace

std::unique_ptr<Command> makeCompatCommand()
{
    return std::make_unique<CompatCommand>();
}

} // namespace dieshot::cli
