#pragma once

#include "app/common/exit_status.h"
#include "app/terminal/output.h"
#include "app/terminal/store.h"

namespace dieshot::cli {

/// One command of dieshot-cli. A subclass keeps its arguments as members, and declares their options in its
/// constructor.
class Command
{
public:
    virtual ~Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;

    const CommandLine& commandLine() const { return m_commandLine; }
    void listUnder(const QString& heading) { m_commandLine.heading = heading; }
    Store& store() { return m_store; }

    /// Runs it once the command line has been parsed. It throws Fatal and inventory::Error.
    ExitStatus execute();

protected:
    /// `example` is what follows the program's name.
    Command(const QString& name, const QString& summary, const QString& example);

    Options& options() { return m_commandLine.options; }
    Output& output() { return m_output; }
    const Output& output() const { return m_output; }
    const Store& store() const { return m_store; }

    /// The files that it reads, which --output must not replace.
    virtual QStringList inputFiles() const { return {}; }
    /// Rejects arguments that do not go together.
    virtual void checkArguments() {}
    virtual ExitStatus run() = 0;

private:
    CommandLine m_commandLine;
    Output m_output;
    Store m_store;
};

} // namespace dieshot::cli
