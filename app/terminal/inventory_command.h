#pragma once

#include "app/terminal/command.h"
#include "core/inventory/edit/adding.h"
#include "core/inventory/edit/asset_values.h"
#include "core/inventory/query/masking.h"

namespace dieshot::cli {

inline const QString cardHelp
    = QStringLiteral("A card's id in `inventory list`, its UUID or the start of it, its serial number or its asset "
                     "tag. If that is ambiguous, add a prefix, as in id:3 or tag:3");
inline const QString cardOrHostHelp
    = QStringLiteral("A host's name, or a card's id in `inventory list`, its UUID, serial number or asset tag. "
                     "If that is ambiguous, add a prefix, as in host:3, id:3 or tag:3");

/// A command under `inventory`.
class InventoryCommand : public Command
{
protected:
    /// `example` is what follows `dieshot-cli inventory`.
    InventoryCommand(const QString& name, const QString& summary, const QString& example);

    /// The answer, masked if --redact was given.
    template<class Answer>
    Answer shown(Answer answer) const
    {
        if (output().isMasked)
            inventory::mask(answer);
        return answer;
    }

    /// Makes a change to an existing store in one transaction, and delivers the sentence that `change` returns.
    ExitStatus edit(const std::function<QString(inventory::Database&)>& change) const;
};

/// One that always changes the store, and so takes no --redact.
class ChangingCommand : public InventoryCommand
{
protected:
    ChangingCommand(const QString& name, const QString& summary, const QString& example);
};

/// The arguments that choose cards: terms, --free and --all.
struct CardTerms
{
    QStringList terms;
    bool includesRetired = false;

    void addOptions(Options& options);
};

/// The option --dates.
struct DateOrderOption
{
    QString name;

    void addTo(Options& options);
    inventory::DateOrder order() const;
};

/// The whole of a file that an argument names. `holdsALab` tells by its start whether the larger limit applies.
QByteArray readArgumentFile(const QString& path, bool (*holdsALab)(const QByteArray&) = nullptr);

/// Runs `work`, and puts `place` before the message of an error that it throws.
template<class Work>
auto namingErrors(const QString& place, Work work)
{
    try {
        return work();
    } catch (const inventory::Error& error) {
        throw error.in(place);
    }
}

QJsonObject receiptAsJson(const inventory::Receipt& receipt);

} // namespace dieshot::cli
