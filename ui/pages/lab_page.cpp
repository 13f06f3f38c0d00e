#include "ui/pages/lab_page.h"

#include "core/present/conclusions.h"
#include "ui/models/keyed_tree_model.h"
#include "ui/widgets/section_table.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>

namespace dieshot {

LabPage::LabPage(Workspace& workspace)
    : Page("lab", tr("Lab"), Scope::Machine),
      m_workspace(&workspace),
      m_showsOnlyFree(new QCheckBox(tr("Only free &cards"))),
      m_gigabytes(new QSpinBox),
      m_alert(new QPushButton(tr("&Tell me when one is free"))),
      m_table(new SectionTable(tr("The lab's GPUs")))
{
    constexpr int mostGigabytes = 2000;
    m_gigabytes->setRange(0, mostGigabytes);
    m_gigabytes->setSingleStep(4);
    m_gigabytes->setPrefix(tr("with at least "));
    m_gigabytes->setSuffix(" GB");
    m_gigabytes->setSpecialValueText(tr("of any size"));
    m_gigabytes->setAccessibleName(tr("Least free memory"));
    m_alert->setCheckable(true);
    m_table->header()->setResizeContentsPrecision(200);
    m_table->setWidestColumn(24);
    auto* add = new QPushButton(tr("&Add host…"));

    auto* tools = new QHBoxLayout;
    tools->addWidget(m_showsOnlyFree);
    tools->addWidget(m_gigabytes);
    tools->addWidget(m_alert);
    tools->addStretch();
    tools->addWidget(add);
    QVBoxLayout* column = makeColumn();
    column->addLayout(tools);
    column->addWidget(m_table, 1);

    connect(m_showsOnlyFree, &QCheckBox::toggled, this, &LabPage::showRows);
    connect(m_gigabytes, &QSpinBox::valueChanged, this, [this] {
        updateAlert();
        showRows();
    });
    connect(m_alert, &QPushButton::clicked, this, &LabPage::updateAlert);
    connect(m_workspace, &Workspace::alerted, this, [this] { m_alert->setChecked(m_workspace->awaitsFreeCard()); });
    connect(add, &QPushButton::clicked, this, &LabPage::hostsWanted);
    connect(m_table, &QAbstractItemView::activated, this, &LabPage::open);
}

bool LabPage::suits(const QList<Selection>& selections) const
{
    return selections == QList{Selection{liveLabId}};
}

void LabPage::present(const PageContext& /*context*/)
{
    updateRows();
    showRows();
}

double LabPage::leastBytes() const
{
    return m_gigabytes->value() * 1e9;
}

void LabPage::updateAlert()
{
    m_workspace->awaitFreeCard(m_alert->isChecked() ? std::optional(leastBytes()) : std::nullopt);
}

void LabPage::updateRows()
{
    const QList<HostRows> before = std::exchange(m_hosts, {});
    for (const Document& each : m_workspace->documents()) {
        if (!each.isLive())
            continue;
        const auto known = std::ranges::find(before, each.revision, &HostRows::revision);
        m_hosts << (known != before.end() ? *known
                                          : HostRows{each.id, each.revision,
                                                     labRows(each.name(), each.link(), each.snapshot, each.findings,
                                                             each.session->monitoring().history())});
    }
    // A laptop that only looks on is no host of the lab.
    if (m_hosts.size() > 1 && m_hosts.first().rows.first().deviceId.isEmpty())
        m_hosts.removeFirst();
}

void LabPage::showRows()
{
    Section table{.columns = labColumns()};
    int cards = 0;
    int inUse = 0;
    int free = 0;
    int silentHosts = 0;
    for (const HostRows& host : std::as_const(m_hosts)) {
        const Document* document = m_workspace->document(host.id);
        silentHosts += document && !document->link().isLive() ? 1 : 0;
        for (const LabRow& row : host.rows) {
            cards += row.deviceId.isEmpty() ? 0 : 1;
            inUse += row.isInUse ? 1 : 0;
            free += row.freeBytes ? 1 : 0;
            if (!m_showsOnlyFree->isChecked() || row.freeBytes >= leastBytes())
                table.rows << row.row;
        }
    }
    QString summary
        = tr("%1 on %2: %3 free and %4 in use.")
              .arg(counted(cards, tr("1 GPU"), tr("%1 GPUs")), counted(m_hosts.size(), tr("1 host"), tr("%1 hosts")))
              .arg(free)
              .arg(inUse);
    if (silentHosts > 0)
        summary += u' ' + counted(silentHosts, tr("1 host does not answer."), tr("%1 hosts do not answer."));
    setConclusion({summary});
    m_table->setEmptyText(tr("No such card is free."));
    m_table->setSection(table);
}

void LabPage::open(const QModelIndex& index)
{
    const QString id = index.data(KeyedTreeModel::IdRole).toString();
    std::optional<Selection> found;
    for (const HostRows& host : std::as_const(m_hosts)) {
        for (const LabRow& row : host.rows) {
            if (row.row.id == id)
                found = Selection{host.id, row.deviceId};
        }
    }
    if (found)
        Q_EMIT chosen(*found);
}

bool LabPage::search(const QString& text, WithoutMatch otherwise)
{
    m_table->search(text, otherwise);
    return true;
}

void LabPage::restore(const QSettings& settings)
{
    m_gigabytes->setValue(settings.value("lab/gigabytes").toInt());
}

void LabPage::remember(QSettings& settings) const
{
    settings.setValue("lab/gigabytes", m_gigabytes->value());
}

} // namespace dieshot
