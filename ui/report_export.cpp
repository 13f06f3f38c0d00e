#include "ui/report_export.h"

#include "core/inventory/briefing.h"
#include "core/inventory/past.h"
#include "core/model/redact.h"
#include "ui/saving.h"
#include "ui/workspace.h"

#include <QWidget>

namespace dieshot {
namespace {

using inventory::Briefing;
using inventory::Scope;

/// A store that cannot be read costs the report only its history.
void save(QWidget* origin, Lab& lab, const QString& path, const Scope& scope,
          const std::function<void(ReportContent&)>& complete)
{
    const auto write = [=](const std::expected<Briefing, QString>& briefing) {
        saveInBackground(origin, path, [=] {
            ReportContent content = reportOn(scope, briefing.value_or(Briefing()));
            complete(content);
            return htmlReport(content);
        });
    };
    if (lab.isOpen())
        lab.ask(
            origin, [scope](inventory::Database& database) { return briefingOn(database, scope.snapshots); }, write);
    else
        write(Briefing());
}

void saveLab(QWidget* origin, Lab& lab, const QString& path, bool isMasked)
{
    lab.ask(
        origin,
        [](inventory::Database& database) { return snapshotsOf(database, hostsAt(database, inventory::Span().last)); },
        [=, &lab](const std::expected<QList<Snapshot>, QString>& machines) {
            if (machines && !machines->isEmpty())
                save(origin, lab, path, {*machines, {}, isMasked}, [](ReportContent&) {});
            else
                Q_EMIT lab.failed(machines ? Lab::tr("The inventory has no host in service") : machines.error());
        });
}

std::expected<Comparison, QString> comparisonOf(const Workspace& workspace, const QList<Selection>& selections,
                                                bool isMasked)
{
    QList<Contestant> contestants;
    for (const Selection& selection : selections) {
        const Document* document = workspace.document(selection.path);
        if (!document)
            continue;
        const Snapshot shown = isMasked ? redacted(document->snapshot) : document->snapshot;
        const Device* device = document->snapshot.device(selection.deviceId);
        contestants << contestantFor(
            shown, device ? shown.devices[device - document->snapshot.devices.constData()].id : QString(),
            isMasked ? Lab::tr("machine %1").arg(contestants.size() + 1) : document->name());
    }
    return compare(contestants);
}

} // namespace

void saveReport(QWidget* origin, Workspace& workspace, const QString& path, const QList<Selection>& selections,
                Masking masking)
{
    const bool isMasked = masking == Masking::On;
    if (selections.size() > 1) {
        if (const auto comparison = comparisonOf(workspace, selections, isMasked))
            saveReport(origin, workspace, path, comparison->differences());
        else
            Q_EMIT workspace.failed(comparison.error());
        return;
    }
    const Selection selection = selections.first().isBuild() ? Selection() : selections.first();
    const Document* document = workspace.document(selection.path);
    if (selection.isInventory()) {
        saveLab(origin, workspace.lab(), path, isMasked);
    } else if (document) {
        Scope scope{{document->snapshot}, {}, isMasked};
        if (document->snapshot.device(selection.deviceId))
            scope.devices[0] << selection.deviceId;
        const auto history = std::make_shared<History>(document->isLive() ? workspace.watch().history() : History());
        save(origin, workspace.lab(), path, scope,
             [history](ReportContent& content) { content.history = std::move(*history); });
    }
}

void saveReport(QWidget* origin, Workspace& workspace, const QString& path, const Comparison& comparison)
{
    save(origin, workspace.lab(), path, Scope::of(comparison),
         [comparison](ReportContent& content) { content.comparison = comparison; });
}

} // namespace dieshot
