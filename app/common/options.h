#pragma once

#include <QStringList>

#include <deque>
#include <functional>
#include <string>
#include <vector>

/// Describes command lines as data. The parser, `--help`, the reference and the completions all go by it.
namespace dieshot {

struct Option
{
    enum class Values { None, One, OneOrNone, Many };

    /// Such as "--from", or "FILE" for a positional argument.
    QString name;
    /// What help calls its value, such as "FILE"; empty for a flag or a positional argument.
    QString valueName;
    QString help;
    Values values;
    /// Gets each value, or an empty text for a flag. It throws Fatal for a bad one.
    std::function<void(const QString&)> store;
    /// All the values that it takes, where those are few.
    QStringList choices = {};
    bool isRequired = false;
    /// The names of an option that must go with it, and of one that must not.
    QString needs = {};
    QString excludes = {};
    /// What the help lists it under, if several commands share it.
    QString heading = {};
    /// Whether the help, the reference and the completions offer it.
    bool isListed = true;

    /// The help, with the option that it needs.
    QString description() const { return needs.isEmpty() ? help : help + ". Needs " + needs; }
    bool isPositional() const { return !name.startsWith(u'-'); }
};

/// A command's options, in the order of its help. Each writes into a variable, which must outlive the parsing.
class Options
{
public:
    Option& add(Option option) { return m_all.emplace_back(std::move(option)); }
    Option& flag(const QString& name, bool& target, const QString& help);
    Option& text(const QString& name, QString& target, const QString& valueName, const QString& help);
    /// A positional argument that must be given.
    Option& argument(const QString& name, QString& target, const QString& help);
    /// An option that may be repeated, or any number of positional arguments.
    Option& list(const QString& name, QStringList& target, const QString& valueName, const QString& help);
    /// One of `known`, which the help then lists. `usual` is what the command takes without the option.
    Option& choice(const QString& name, QString& target, const QStringList& known, const QString& help,
                   const QString& usual = {});
    /// Several of `known`, separated by commas.
    Option& choices(const QString& name, QStringList& target, const QStringList& known, const QString& help);
    /// A whole number from 1 to `most`.
    Option& count(const QString& name, int most, const std::function<void(int)>& store, const QString& help);
    Option& seconds(const QString& name, const std::function<void(double)>& store, const QString& help);
    Option& size(const QString& name, const std::function<void(qint64)>& store, const QString& help);

    /// The option of that name, which must have been added.
    Option& named(const QString& name);
    /// Turns a shared option into an error for this command, which then no longer lists it.
    void refuse(const QString& name, const QString& why);
    /// Lists the options that `addThem` adds under that heading.
    void group(const QString& heading, const std::function<void()>& addThem);

    const std::deque<Option>& all() const { return m_all; }
    QList<Option> listed() const;

private:
    std::deque<Option> m_all;
};

/// A program or one of its commands.
struct CommandLine
{
    QString name;
    QString summary;
    /// A whole command that uses it.
    QString example;
    Options options = {};
    /// If there are any, one of them must be given.
    QList<const CommandLine*> subcommands = {};
    /// What its parent's help lists it under.
    QString heading = "Commands";
};

/// Stores the words in the options' variables, and returns the innermost command that they name. It returns null where
/// help or the version has been asked for and printed, and throws Fatal for bad words.
const CommandLine* parseCommandLine(const CommandLine& program, std::vector<std::string> words);

} // namespace dieshot
