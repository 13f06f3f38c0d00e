#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/common/shared_options.h"
#include "app/terminal/probing.h"
#include "core/platform/interrupt.h"
#include "core/record/machine_recording.h"

#include <QDir>
#include <QTemporaryFile>

namespace dieshot::cli {
namespace {

class RecordCommand : public Command
{
public:
    RecordCommand()
        : Command("record", "Save a redacted recording of this machine's GPUs, which dieshot's tests can replay",
                  "record --output rx7900.json")
    {
        options().text("--output", output().path, "FILE", "Write the recording to FILE").isRequired = true;
        addProbeOptions(options(), m_probe);
    }

private:
    void checkArguments() override
    {
        checkProbeOptions(m_probe);
        for (const QString& name : std::as_const(m_probe.backends)) {
            if (!record::canBeRecorded(*findBackend(name)))
                reject(QString("--backends: %1 reads no GPU, so it cannot be recorded").arg(name));
        }
    }

    ProbeOptions chosenOptions() const
    {
        ProbeOptions chosen = m_probe;
        for (const BackendInfo& backend : allBackends()) {
            if (m_probe.backends.isEmpty() && record::canBeRecorded(backend)
                && (m_probe.sysfs.isEmpty() || !backend.loadsVendorLibrary))
                chosen.backends << backend.name;
        }
        return chosen;
    }

    ExitStatus run() override
    {
        output().checkWritable();
        QTemporaryFile file;
        if (!file.open())
            throw Fatal(ExitStatus::WorkFailed, QDir::tempPath() + ": " + file.errorString());
        qputenv(record::traceVariable, QFile::encodeName(file.fileName()));
        const platform::InterruptWatch watch([&] {
            file.remove(); // It is not redacted.
            std::_Exit(static_cast<int>(ExitStatus::WorkFailed));
        });

        const record::Run taken{probeMachine(chosenOptions()), m_probe.sysfsFolder(), m_probe.deep};
        const auto trace = record::parseTrace(file.readAll(), taken.snapshot);
        if (!trace)
            throw Fatal(ExitStatus::WorkFailed, "the drivers' answers could not be written to " + QDir::tempPath());
        output().deliver(record::writeMachineRecording(taken, *trace));

        const QList<const Device*> cards = taken.snapshot.devicesOf(DeviceKind::Gpu);
        if (cards.isEmpty())
            tell("no GPU was found, so the recording shows only what the drivers said");
        if (std::ranges::any_of(cards, [](const Device* card) { return card->status() == DeviceStatus::Asleep; }))
            tell("a GPU is asleep, so little of it was recorded; --deep wakes it");
        return ExitStatus::Done;
    }

    ProbeOptions m_probe;
};

} // namespace

std::unique_ptr<Command> makeRecordCommand()
{
    return std::make_unique<RecordCommand>();
}

} // namespace dieshot::cli
