#pragma once

#include "app/terminal/command.h"

namespace dieshot::cli {

/// dieshot-cli with all its commands.
class Program
{
public:
    Program();
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    const CommandLine& commandLine() const { return m_commandLine; }

    /// The command that the words name, with its arguments stored. It is null where help or the version has been
    /// asked for and printed. Bad words throw Fatal.
    Command* parse(std::vector<std::string> words);

private:
    void add(CommandLine& parent, const QString& heading, std::initializer_list<std::unique_ptr<Command> (*)()> makers);

    CommandLine m_commandLine;
    CommandLine m_inventory;
    /// The value of a --db that stands between `inventory` and its command.
    QString m_inventoryAddress;
    std::vector<std::unique_ptr<Command>> m_commands;
};

} // namespace dieshot::cli
