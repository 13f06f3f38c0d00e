#include "ui/widgets/alarm_list.h"

#include "ui/base/theme.h"
#include "ui/widgets/badge_row.h"
#include "ui/widgets/verdict_list.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace dieshot {

class AlarmRow : public QWidget
{
public:
    AlarmRow()
    {
        m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins({});
        row->setSpacing(8);
        row->addWidget(m_badge);
        row->addWidget(m_where);
        row->addWidget(m_text, 1);
    }

    void setAlarm(const health::FindingGroup& group)
    {
        const VerdictList::Entry entry = VerdictList::entryOf(group);
        m_badge->setBadges({entry.badge});
        m_where->setText(group.cards);
        m_text->setText(entry.text);
        setToolTip(theme::toolTip(QStringList{entry.title, entry.text, entry.advice}.join(u'\n').trimmed()));
    }

private:
    BadgeRow* m_badge = new BadgeRow;
    QLabel* m_where = theme::label(theme::TextRole::Strong);
    QLabel* m_text = theme::label(theme::TextRole::Body);
};

AlarmList::AlarmList() : m_column(new QVBoxLayout), m_details(new QPushButton)
{
    m_column->setSpacing(4);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 6, 8, 6);
    row->addLayout(m_column, 1);
    row->addWidget(m_details, 0, Qt::AlignTop);
    connect(m_details, &QPushButton::clicked, this, &AlarmList::detailsWanted, Qt::QueuedConnection);
    hide();
}

void AlarmList::setAlarms(const health::Checkup& checkup)
{
    constexpr qsizetype mostShown = 3;
    const QList<health::FindingGroup> alarms = grouped({checkup}, health::Severity::Warning);
    resizeRun(m_rows, std::min(alarms.size(), mostShown), [this] {
        auto* row = new AlarmRow;
        m_column->addWidget(row);
        return row;
    });
    for (qsizetype i = 0; i < m_rows.size(); ++i)
        m_rows[i]->setAlarm(alarms[i]);
    m_details->setText(alarms.size() > mostShown ? tr("See all %1").arg(alarms.size()) : tr("What to do"));
    setHidden(alarms.isEmpty());
}

} // namespace dieshot
