#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/terminal/machine_command.h"
#include "app/terminal/python_option.h"
#include "core/model/json.h"
#include "core/present/renderers.h"
#include "core/present/software_sections.h"

namespace dieshot::cli {
namespace {

class StackCommand : public MachineCommand
{
public:
    StackCommand()
        : MachineCommand("stack", "List the GPU drivers, toolkits, libraries, compilers and environment variables",
                         "stack --markdown --redact")
    {
        options().flag("--markdown", m_isMarkdown, "Print Markdown, for a bug report");
        m_python.addTo(options(),
                       "List the frameworks of this Python environment, given as its folder or its interpreter "
                       "(default: the active environment)");
        probeOptions().listsSoftware = true;
        probeOptions().triesLibraries = true;
    }

private:
    ExitStatus run() override
    {
        if (output().isJson && m_isMarkdown)
            reject("--json cannot go with --markdown");
        const Snapshot snapshot = output().shown(m_python.appliedTo({readOneMachine()}).first());
        if (snapshot.stack.isEmpty())
            tell(whyNoSoftware(snapshot));
        else if (const BackendStatus* backend = snapshot.backend(BackendRole::Software);
                 backend && !backend->detail.isEmpty())
            tell(backend->detail);

        if (output().isJson)
            output().deliver(
                QJsonObject{{"stack", toJsonArray(snapshot.stack)}, {"environment", toJson(snapshot.environment)}});
        else if (m_isMarkdown)
            output().deliver(softwareAsMarkdown(snapshot).toUtf8());
        else
            output().deliver(asText(snapshot));
        return ExitStatus::Done;
    }

    static TextOutput asText(const Snapshot& snapshot)
    {
        Section environment = environmentSection(snapshot);
        environment.columns.removeLast();
        for (Section::Row& row : environment.rows) // As a shell writes it, so that a line can be pasted.
            row.cells = {{row.texts().join(u'=')}};
        if (environment.rows.isEmpty())
            environment.notes << "No variable that affects GPUs is set.";
        return renderText(softwareSections(snapshot) << environment, {.showsHeadings = false});
    }

    bool m_isMarkdown = false;
    PythonOption m_python;
};

} // namespace

std::unique_ptr<Command> makeStackCommand()
{
    return std::make_unique<StackCommand>();
}

} // namespace dieshot::cli
