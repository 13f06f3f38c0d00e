#include "ui/pages/health_page.h"

#include "core/bench/device_choice.h"
#include "core/health/doctor.h"
#include "core/present/conclusions.h"
#include "ui/base/theme.h"
#include "ui/models/keyed_tree_model.h"
#include "ui/state/workspace.h"
#include "ui/widgets/inventory_dialogs.h"
#include "ui/widgets/tree_view.h"
#include "ui/widgets/verdict_list.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>

namespace dieshot {

using namespace health;

HealthPage::HealthPage(Workspace& workspace)
    : Page("health", tr("Health"), Scope::Both),
      m_workspace(&workspace),
      m_tally(theme::label(theme::TextRole::Dim)),
      m_showsAll(new QCheckBox(tr("Show a&ll checks"))),
      m_acknowledge(new QPushButton),
      m_load(new QPushButton),
      m_model(new KeyedTreeModel({tr("Result"), tr("Check"), tr("Where"), tr("Details")}, this)),
      m_view(new TreeView(m_model, tr("Findings"))),
      m_details(new VerdictList)
{
    m_tally->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_load->setText(tr("&Test under load"));
    m_load->setToolTip(theme::toolTip(
        tr("Tests the PCIe link, most of the free memory and the speed for a few seconds. A card in use is skipped.")));
    m_showsAll->setChecked(true);
    m_view->setRootIsDecorated(false);
    for (const int column : {0, 1})
        m_view->header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
    m_view->setColumnWidth(2, 130);

    auto* controls = new QHBoxLayout;
    controls->addWidget(m_tally, 1);
    for (QWidget* control : std::initializer_list<QWidget*>{m_showsAll, m_acknowledge, m_load})
        controls->addWidget(control);
    QVBoxLayout* column = makeColumn();
    column->addLayout(controls);
    column->addWidget(m_view, 1);
    column->addWidget(m_details);

    connect(m_showsAll, &QCheckBox::toggled, this, &HealthPage::showFindings);
    connect(m_view->selectionModel(), &QItemSelectionModel::currentChanged, this, &HealthPage::showCurrent);
    connect(m_acknowledge, &QPushButton::clicked, this, &HealthPage::acknowledgeCurrent);
    connect(m_load, &QPushButton::clicked, this, &HealthPage::testUnderLoad);
    showCurrent();
}

bool HealthPage::suits(const QList<Selection>& selections) const
{
    const Document* document = m_workspace->document(selections.first().document);
    const Device* device = document ? document->snapshot.device(selections.first().deviceId) : nullptr;
    return (Page::suits(selections) && (!device || device->kind != DeviceKind::Cpu))
        || selections == QList{Selection{inventoryId}};
}

void HealthPage::present(const PageContext& context)
{
    m_selection = context.selections.first();
    const Document& document = context.document;
    m_load->setVisible(document.isLive());
    m_showsAll->setHidden(m_selection.isInventory());
    m_load->setText(document.session && document.session->machine().isBenchmarking() ? tr("S&top the test")
                                                                                     : tr("&Test under load"));
    m_load->setEnabled(!document.snapshot.devicesOf(DeviceKind::Gpu).isEmpty());
    if (m_selection.isInventory()) {
        examineLab();
        return;
    }
    m_revision.reset();
    m_checkups = {
        {document.snapshot,
         context.device ? findingsOf(document.findings, document.snapshot, {context.device->id}) : document.findings}};
    showFindings();
}

bool HealthPage::search(const QString& text, WithoutMatch otherwise)
{
    m_view->search(text, otherwise);
    return true;
}

void HealthPage::examineLab()
{
    const qint64 revision = m_workspace->lab().revision();
    if (m_revision == revision)
        return;
    if (!std::exchange(m_revision, revision)) {
        m_checkups.clear();
        showFindings();
    }
    whenReady(m_workspace->lab().checkups(), this, [this, revision](const Lab::Answer<QList<Checkup>>& checkups) {
        if (m_revision != revision)
            return;
        m_checkups = checkups.value_or(QList<Checkup>());
        showFindings();
        if (m_checkups.isEmpty())
            setConclusion({checkups ? tr("The inventory has no host in service.") : checkups.error().message()});
    });
}

void HealthPage::showFindings()
{
    const bool isAwaited = m_checkups.isEmpty() || m_checkups.first().findings.isEmpty();
    setConclusion(healthConclusion(m_checkups));
    m_tally->setText(isAwaited ? QString()
                               : tr("Checks passed: %1 · skipped: %2")
                                     .arg(countOf(m_checkups, Severity::Ok))
                                     .arg(countOf(m_checkups, Severity::Skipped)));
    m_view->setEmptyText(isAwaited ? QString() : tr("There are no findings."));
    m_groups.clear();
    std::vector<TreeRow> rows;
    for (const FindingGroup& group :
         grouped(m_checkups, m_showsAll->isChecked() && !m_selection.isInventory() ? Severity::Ok : Severity::Info)) {
        const VerdictList::Entry entry = VerdictList::entryOf(group);
        const QString id = QString("%1 %2 %3")
                               .arg(group.finding.rule)
                               .arg(group.devices.first().machine)
                               .arg(group.devices.first().id);
        if (m_groups.contains(id))
            continue;
        m_groups.insert(id, group);
        rows.push_back({id,
                        {.cells = {entry.badge.text, entry.title, group.cards, entry.text},
                         .toolTip = entry.text,
                         .icon = group.finding.isAlarm() ? nameOf(group.finding.severity) : QString(),
                         .dimColumns = group.finding.severity == Severity::Skipped ? 0b1111U : 0b0100U,
                         .hiddenText = group.finding.rule + u'\n' + entry.where}});
    }
    m_model->setRows(rows);
    if (!m_view->currentIndex().isValid())
        m_view->setCurrentIndex(m_view->model()->index(0, 0));
    showCurrent();
}

const FindingGroup* HealthPage::current() const
{
    const auto found
        = m_groups.constFind(m_view->currentIndex().siblingAtColumn(0).data(KeyedTreeModel::IdRole).toString());
    return found == m_groups.cend() ? nullptr : &*found;
}

void HealthPage::showCurrent()
{
    const FindingGroup* group = current();
    const bool isAcknowledged = group && group->finding.acknowledgement;
    m_details->setEntries({}, group ? QList{VerdictList::entryOf(*group)} : QList<VerdictList::Entry>());
    m_acknowledge->setText(isAcknowledged ? tr("&Withdraw acknowledgement") : tr("&Acknowledge…"));
    m_acknowledge->setEnabled(m_workspace->lab().isOpen() && group && !group->finding.deviceId.isEmpty()
                              && (isAcknowledged || group->finding.isAlarm()));
}

void HealthPage::acknowledgeCurrent()
{
    const FindingGroup group = *current();
    const auto store = [lab = &m_workspace->lab(), group, checkups = m_checkups](const QString& reason) {
        lab->acknowledge(checkups, group, reason);
    };
    if (group.finding.acknowledgement) {
        store({});
        return;
    }
    askForText(this, tr("Acknowledge"), tr("Why is this expected? The inventory keeps your reason with the card."), {},
               [this, store](const QString& reason) {
                   if (reason.trimmed().isEmpty())
                       Q_EMIT m_workspace->failed(tr("An acknowledgement needs a reason"));
                   else
                       store(reason);
               });
}

void HealthPage::testUnderLoad()
{
    Machine& machine = m_workspace->document(m_selection.document)->session->machine();
    if (machine.isBenchmarking()) {
        machine.cancelBenchmarks();
        return;
    }
    m_showsAll->setChecked(true);
    const QStringList ids = devicesToTestUnderLoad(machine.snapshot(), m_selection.deviceId);
    if (const auto started = machine.startBenchmarks(ids, BenchmarkOptions::forCheckup(false)); !started)
        Q_EMIT m_workspace->failed(started.error());
}

} // namespace dieshot
