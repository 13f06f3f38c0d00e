#include "ui/pages/usage_page.h"

#include "core/present/conclusions.h"
#include "core/present/usage_sections.h"
#include "ui/base/futures.h"
#include "ui/widgets/gauge_row.h"
#include "ui/widgets/section_table.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QSettings>

namespace dieshot {

UsagePage::UsagePage(history::Keeper& keeper)
    : Page("usage", tr("Usage"), Scope::Both),
      m_keeper(&keeper),
      m_periods(new QComboBox),
      m_shares(new GaugeRow),
      m_users(new SectionTable(tr("Usage by user"))),
      m_cards(new SectionTable(tr("Usage by card")))
{
    for (const auto& [days, title] :
         {std::pair{1, tr("Last day")}, {7, tr("Last 7 days")}, {30, tr("Last 30 days")}, {90, tr("Last 90 days")}})
        m_periods->addItem(title, days);
    m_periods->setAccessibleName(tr("Period"));
    QVBoxLayout* column = makeScrollingColumn();
    column->addWidget(m_periods, 0, Qt::AlignLeft);
    column->addWidget(m_shares->onPanel());
    column->addWidget(m_users);
    column->addWidget(m_cards);
    column->addStretch();

    connect(m_periods, &QComboBox::activated, this, &UsagePage::ask);
    connect(m_keeper, &history::Keeper::erased, this, &UsagePage::ask);
}

bool UsagePage::suits(const QList<Selection>& selections) const
{
    return Page::suits(selections) && selections.first().document.kind == DocumentId::Kind::LiveMachine;
}

void UsagePage::present(const PageContext& context)
{
    const Device* device = context.device;
    const Selection selection{context.document.id, device ? device->id : QString()};
    m_machine = context.document.snapshot;
    // A partition's use is counted on its card, and the CPU shows the machine's.
    m_deviceIds = device && device->kind != DeviceKind::Cpu ? QStringList{device->id, device->parent} : QStringList();
    if (!context.session()->machine().isProbing()
        && (std::exchange(m_selection, selection) != selection || m_freshness.hasExpired()))
        ask();
}

void UsagePage::ask()
{
    m_freshness.setRemainingTime(std::chrono::minutes(1));
    m_keeper->flush();
    const qint64 now = QDateTime::currentSecsSinceEpoch();
    const auto question
        = [from = now - m_periods->currentData().toInt() * history::day, now, machine = m_machine, ids = m_deviceIds](
              history::HistoryFile& file) { return std::optional(usageIn(file, from, now + 1, machine, ids)); };
    whenReady(m_keeper->ask(question), this, [this](const std::optional<history::Usage>& usage) {
        showUsage(usage.value_or(history::Usage()));
        if (!usage)
            setConclusion({tr("The history cannot be read.")});
    });
}

void UsagePage::showUsage(const history::Usage& usage)
{
    setConclusion({m_keeper->isOn() ? usageSummary(usage)
                                    : usageSummary(usage) + u' ' + tr("The history is switched off in Preferences.")});
    const QList<Gauge> shares = usageGauges(usage);
    m_shares->setGauges(shares);
    m_shares->parentWidget()->setHidden(shares.isEmpty());
    for (const auto& [table, by] : {std::pair{m_users, UsageBy::User}, {m_cards, UsageBy::Card}}) {
        table->setSection(usageSection(usage, by));
        table->setHidden(usage.cards.isEmpty());
        table->fitHeight(16);
    }
}

void UsagePage::restore(const QSettings& settings)
{
    m_periods->setCurrentIndex(std::max(0, m_periods->findData(settings.value("usage/days", 30).toInt())));
}

void UsagePage::remember(QSettings& settings) const
{
    settings.setValue("usage/days", m_periods->currentData());
}

void UsagePage::hideEvent(QHideEvent* event)
{
    m_freshness = {};
    Page::hideEvent(event);
}

} // namespace dieshot
