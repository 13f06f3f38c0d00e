#include "ui/state/report_export.h"

#include "core/inventory/query/past.h"
#include "core/present/value_sections.h"
#include "core/report/report_scope.h"
#include "ui/base/saving.h"
#include "ui/state/workspace.h"

#include <QWidget>

namespace dieshot {
namespace {

using inventory::ReportScope;
using inventory::StoredContext;

struct ReportFile
{
    QString path;
    ReportOptions options = {};
};

/// A store that cannot be read costs the report only its history.
void save(QWidget* origin, Lab& lab, const ReportFile& file, const ReportScope& scope,
          const std::function<void(ReportContent&)>& complete)
{
    const auto write = [=](const Lab::Answer<StoredContext>& stored) {
        saveInBackground(origin, file.path, [=] {
            ReportContent content = reportOn(scope, stored.value_or(StoredContext()));
            complete(content);
            return htmlReport(content, file.options);
        });
    };
    if (lab.isOpen())
        whenReady(lab.contextOf(scope.snapshots, scope.origin), origin, write);
    else
        write(StoredContext());
}

void saveWithTotals(QWidget* origin, Lab& lab, const ReportFile& file, const ReportScope& scope)
{
    whenReady(lab.cards({}), origin, [=, &lab](const Lab::Answer<QList<inventory::Card>>& cards) {
        if (cards)
            save(origin, lab, file, scope, [cards, isMasked = scope.isMasked](ReportContent& content) {
                content.totals = usualValueSections(*cards, isMasked);
            });
        else
            Q_EMIT lab.failed(cards.error().message());
    });
}

void saveLab(QWidget* origin, Lab& lab, const ReportFile& file, bool isMasked)
{
    whenReady(lab.latestSnapshots(), origin, [=, &lab](const Lab::Answer<QList<Snapshot>>& machines) {
        if (machines && !machines->isEmpty())
            saveWithTotals(origin, lab, file, {*machines, {}, isMasked, inventory::Origin::LatestInStore});
        else
            Q_EMIT lab.failed(machines ? Lab::tr("The inventory has no host in service") : machines.error().message());
    });
}

/// It charts what this window has sampled.
void saveLiveMachine(QWidget* origin, Workspace& workspace, const ReportFile& file, const ReportScope& scope,
                     const History& sampled)
{
    const auto recording = std::make_shared<Recording>(scope.narrowed({sampled}));
    recording->history.setPast({});
    workspace.history().flush();
    whenReady(workspace.history().ask([scope](history::HistoryFile& kept) { return scope.usageIn(kept); }), origin,
              [=, &workspace](const QList<Section>& usage) {
                  save(origin, workspace.lab(), file, scope, [recording, usage](ReportContent& content) {
                      content.monitored = *recording;
                      content.usage = usage;
                  });
              });
}

void saveComparison(QWidget* origin, Lab& lab, const ReportFile& file, const ReportScope& scope,
                    const Comparison& comparison)
{
    save(origin, lab, file, scope, [comparison](ReportContent& content) { content.comparison = comparison; });
}

} // namespace

QList<ReportPart> reportPartsFor(const Workspace& workspace, const QList<Selection>& selections)
{
    const bool isSingle = selections.size() == 1;
    const Document* machine = isSingle && selections.first().document.isMachine()
        ? workspace.document(selections.first().document)
        : nullptr;
    QList<ReportPart> parts = allReportParts();
    if (!isSingle || !selections.first().isInventory())
        parts.removeAll(ReportPart::Totals);
    if (!machine || !machine->isLive())
        parts.removeAll(ReportPart::Usage);
    if (!machine || (!machine->isLive() && !machine->recording))
        parts.removeAll(ReportPart::Monitoring);
    return parts;
}

void saveReport(QWidget* origin, Workspace& workspace, const QString& path, const QList<Selection>& selections,
                const ReportOptions& options, Masking masking)
{
    const ReportFile file{path, options};
    const bool isMasked = masking == Masking::On;
    if (selections.size() > 1) {
        const QList<ComparedItem> items = workspace.comparedItems(selections);
        if (const auto comparison = compare(isMasked ? redacted(items) : items))
            saveComparison(origin, workspace.lab(), file, ReportScope::of(items, isMasked), comparison->differences());
        else
            Q_EMIT workspace.failed(comparison.error());
        return;
    }
    const Selection& selection = selections.first();
    const Document* document = workspace.document(selection.document);
    if (selection.isInventory()) {
        saveLab(origin, workspace.lab(), file, isMasked);
    } else if (selection.isLiveLab()) {
        ReportScope scope{{}, {}, isMasked};
        for (const Document& each : workspace.documents()) {
            if (each.isLive() && each.link().isLive())
                scope.snapshots << each.snapshot;
        }
        save(origin, workspace.lab(), file, scope, [](ReportContent& /*content*/) {});
    } else if (document) {
        ReportScope scope{{document->snapshot}, {}, isMasked};
        if (document->snapshot.device(selection.deviceId))
            scope.devices << DeviceRef{0, selection.deviceId};
        if (document->isLive())
            saveLiveMachine(origin, workspace, file, scope, document->session->monitoring().history());
        else
            save(origin, workspace.lab(), file, scope,
                 [scope, recording = document->recording](ReportContent& content) {
                     content.monitored = recording ? scope.narrowed(*recording) : Recording();
                 });
    }
}

void saveReport(QWidget* origin, Workspace& workspace, const QString& path, const Comparison& comparison)
{
    saveComparison(origin, workspace.lab(), {path}, ReportScope::of(comparison.columns, false), comparison);
}

} // namespace dieshot
