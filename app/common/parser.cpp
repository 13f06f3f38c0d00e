// The only file that includes CLI11, which is slow to compile.
#include "app/common/console.h"
#include "app/common/help.h"

#include <CLI/CLI.hpp>

namespace dieshot {
namespace {

CLI::Option* declareOption(CLI::App& app, const Option& option)
{
    const std::string name = option.name.toStdString();
    if (option.values == Option::Values::None)
        return app.add_flag_callback(name, [&option] { option.store({}); });

    const auto storeAll = [&option](const CLI::results_t& values) {
        for (const std::string& value : values)
            option.store(QString::fromStdString(value));
        return true;
    };
    CLI::Option* declared = app.add_option(name, CLI::callback_t(storeAll))->type_name(option.valueName.toStdString());
    if (option.values == Option::Values::OneOrNone)
        declared->expected(0, 1);
    else if (option.values == Option::Values::Many)
        declared->expected(-1)->take_all()->allow_extra_args(option.isPositional());
    return declared->required(option.isRequired);
}

void declareCommand(CLI::App& app, const CommandLine& command, const CommandLine*& chosen)
{
    for (const Option& option : command.options.all()) {
        CLI::Option* declared = declareOption(app, option);
        if (!option.needs.isEmpty())
            declared->needs(app.get_option(option.needs.toStdString()));
        if (!option.excludes.isEmpty())
            declared->excludes(app.get_option(option.excludes.toStdString()));
    }
    for (const CommandLine* inner : command.subcommands)
        declareCommand(*app.add_subcommand(inner->name.toStdString()), *inner, chosen);
    if (command.subcommands.isEmpty())
        app.callback([&] { chosen = &command; });
    else
        app.require_subcommand(1);
}

struct ReachedCommand
{
    const CommandLine* command;
    const CLI::App* parser;
    QString fullName;
};

/// The innermost command that the parser has come to.
ReachedCommand commandReached(const CLI::App& app, const CommandLine& command)
{
    for (const CommandLine* inner : command.subcommands) {
        if (const CLI::App* parser = app.get_subcommand(inner->name.toStdString()); parser->parsed()) {
            ReachedCommand reached = commandReached(*parser, *inner);
            reached.fullName.prepend(command.name + u' ');
            return reached;
        }
    }
    return {&command, &app, command.name};
}

/// CLI11's own words for these two are "At Most 1 required but received 2" and "1 required FILE missing".
QString whyValuesMismatch(const CLI::App& parser, const CommandLine& command, const QString& lastWord)
{
    for (const Option& option : command.options.all()) {
        if (option.values != Option::Values::Many && option.values != Option::Values::None
            && parser.count(option.name.toStdString()) > 1)
            return option.name + " can be given only once";
    }
    return lastWord + " needs a value";
}

/// Prints the help or the version, or else rejects the words.
void answerUnparsed(const CLI::App& app, const CommandLine& program, const CLI::ParseError& error,
                    const QString& lastWord)
{
    const auto [command, parser, name] = commandReached(app, program);
    std::vector<std::string> unknown = app.remaining(true);
    std::erase(unknown, "--");
    const bool wantsHelp = dynamic_cast<const CLI::CallForHelp*>(&error) != nullptr;
    // A mistyped word also explains what else seems to be wrong, such as a missing command.
    if (!unknown.empty() && (!wantsHelp || (!command->subcommands.isEmpty() && !unknown.front().starts_with('-'))))
        reject(whyNotUnderstood(QString::fromStdString(unknown.front()), *command, name));
    if (wantsHelp)
        print(helpFor(*command, name));
    else if (dynamic_cast<const CLI::Success*>(&error))
        app.exit(error);
    else if (dynamic_cast<const CLI::ArgumentMismatch*>(&error))
        reject(whyValuesMismatch(*parser, *command, lastWord));
    else
        reject(QString("%1; see `%2 --help`").arg(QString::fromUtf8(error.what()), name));
}

} // namespace

const CommandLine* parseCommandLine(const CommandLine& program, std::vector<std::string> words)
{
    const CommandLine* chosen = nullptr;
    CLI::App app;
    declareCommand(app, program, chosen);
    app.set_version_flag("--version", std::string("dieshot " DIESHOT_VERSION));
    const QString lastWord = words.empty() ? QString() : QString::fromStdString(words.back());
    std::ranges::reverse(words); // CLI11 takes them from the back.
    try {
        app.parse(words);
        return chosen;
    } catch (const CLI::ParseError& error) {
        answerUnparsed(app, program, error, lastWord);
        return nullptr;
    }
}

} // namespace dieshot
