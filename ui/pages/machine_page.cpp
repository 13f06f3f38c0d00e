#include "ui/pages/machine_page.h"

#include "core/cards/reachability.h"
#include "core/present/conclusions.h"
#include "core/present/summary.h"
#include "ui/base/theme.h"
#include "ui/widgets/alarm_list.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/device_card.h"
#include "ui/widgets/facts_panel.h"
#include "ui/widgets/process_table.h"

#include <QBoxLayout>
#include <QPushButton>

namespace dieshot {

MachinePage::MachinePage()
    : Page("overview", tr("Overview"), Scope::Machine),
      m_findings(new AlarmList),
      m_notices(new Banner(Panel::Tone::Information)),
      m_examples(new QPushButton(theme::icon("gpu"), tr("E&xplore example cards"))),
      m_showsWhy(new QPushButton(tr("Show what the &drivers said"))),
      m_cardColumn(new QVBoxLayout),
      m_processes(new ProcessTable),
      m_machine(new FactsPanel)
{
    QVBoxLayout* column = makeScrollingColumn();
    column->addWidget(m_findings);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_examples);
    buttons->addWidget(m_showsWhy);
    buttons->addStretch();
    column->addLayout(buttons);
    column->addWidget(m_notices);
    m_showsWhy->setCheckable(true);
    connect(m_showsWhy, &QPushButton::toggled, m_notices, &QWidget::setVisible);
    connect(m_examples, &QPushButton::clicked, this, &MachinePage::examplesWanted, Qt::QueuedConnection);
    m_cardColumn->setSpacing(4);
    column->addLayout(m_cardColumn);
    column->addWidget(m_processes);
    auto* facts = new QHBoxLayout;
    facts->addWidget(m_machine, 1);
    facts->addStretch(1);
    column->addLayout(facts);
    column->addStretch(1);
    connect(m_findings, &AlarmList::detailsWanted, this, [this] { Q_EMIT pageWanted("health"); });
}

void MachinePage::present(const PageContext& context)
{
    const Snapshot& snapshot = context.document.snapshot;
    m_findings->setAlarms({snapshot, context.document.findings});
    setConclusion(context.document.link().isLive() ? machineConclusion({snapshot, context.document.findings})
                                                   : Conclusion());
    // Where there is no GPU, the drivers' errors only say so again.
    const QStringList whyNoGpu = whyVendorsWereNotFound(snapshot);
    const QStringList notices = machineNotices(snapshot);
    const bool canFold = !notices.isEmpty() && notices == whyNoGpu && snapshot.devicesOf(DeviceKind::Gpu).isEmpty();
    m_showsWhy->setVisible(canFold);
    m_notices->setMessages(notices);
    m_notices->setHidden(notices.isEmpty() || (canFold && !m_showsWhy->isChecked()));
    QList<Device> devices = snapshot.devices;
    devices.removeIf([](const Device& device) { return device.kind == DeviceKind::Partition; });
    resizeRun(m_cards, devices.size(), [this] {
        auto* card = new DeviceCard;
        connect(card, &DeviceCard::clicked, this, &MachinePage::deviceChosen, Qt::QueuedConnection);
        m_cardColumn->addWidget(card);
        return card;
    });
    for (qsizetype i = 0; i < m_cards.size(); ++i)
        m_cards[i]->setDevice(devices[i], numberedName(snapshot, devices[i]), context.document.findings);
    m_examples->setVisible(context.document.id == DocumentId() && !whyNoGpu.isEmpty());

    PropertyGroup machine = groupedRows(snapshot.host).value(0);
    machine.rows.removeIf([](const PropertyRow& row) {
        static const QList<Key> shown{"host.name"_key,    "host.os"_key,     "host.kernel"_key,
                                      "host.product"_key, "host.board"_key,  "host.firmware"_key,
                                      "host.cpu"_key,     "host.memory"_key, "host.numa_nodes"_key};
        return row.isMissing || !shown.contains(row.info.key);
    });
    m_machine->setFacts(machine);
    m_machine->setHidden(machine.rows.isEmpty());

    m_processes->setVisible(m_processes->showProcesses(snapshot, nullptr));
    m_processes->fitHeight(12);
}

} // namespace dieshot
