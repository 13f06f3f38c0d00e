#pragma once

#include "app/common/arguments.h"

#include <CLI/CLI.hpp>

namespace dieshot::options {

/// The kinds of option that the command lines are made of. CLI11 is slow to compile, so few files include this.

[[noreturn]] void reject(const QString& message);

CLI::Option* addText(CLI::App& app, const std::string& name, QString& target, const std::string& kind,
                     const std::string& help);
/// An option that may be repeated, or any number of positional arguments.
CLI::Option* addList(CLI::App& app, const std::string& name, QStringList& target, const std::string& kind,
                     const std::string& help);
/// A comma-separated choice among `known`.
CLI::Option* addChoices(CLI::App& app, const std::string& name, QStringList& target, const QStringList& known,
                        const std::string& help);
/// One of `known`.
CLI::Option* addChoice(CLI::App& app, const std::string& name, QString& target, const QStringList& known,
                       const std::string& help);
void addSeconds(CLI::App& app, const std::string& name, const std::function<void(double)>& store,
                const std::string& help);
void addSize(CLI::App& app, const std::string& name, const std::function<void(qint64)>& store, const std::string& help);

void addProbeOptions(CLI::App& app, ProbeOptions& probe);
void addDatabase(CLI::App& app, QString& target);
/// --json, --output and --redact.
void addOutputOptions(CLI::App& command, CliArguments& arguments);

inline const std::string deviceHelp = "A number from `list`, a UUID or its start, a PCI address, cpu, or rank";

/// A command with the options that all have which read a machine.
CLI::App& addCommand(CLI::App& app, CliArguments& arguments, const std::string& name, const std::string& summary,
                     const std::string& example);

void addInventoryCommands(CLI::App& app, CliArguments& arguments);

/// `doctor` and `compat`.
void addAnswerCommands(CLI::App& app, CliArguments& arguments);
void checkAnswerCommands(CliArguments& arguments);

} // namespace dieshot::options
