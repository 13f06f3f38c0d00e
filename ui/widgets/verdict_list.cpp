#include "ui/widgets/verdict_list.h"

#include "core/health/doctor.h"
#include "ui/base/theme.h"
#include "ui/widgets/badge_row.h"

#include <QBoxLayout>
#include <QLabel>

namespace dieshot {
namespace {

QLabel* paragraph(theme::TextRole role)
{
    QLabel* label = theme::label(role);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // A long path must not widen the window.
    label->setWordWrap(true);
    return label;
}

void say(QLabel* label, const QString& text)
{
    label->setText(text);
    label->setHidden(text.isEmpty());
}

} // namespace

class VerdictRow : public QWidget
{
public:
    VerdictRow()
    {
        m_where->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* heading = new QHBoxLayout;
        heading->setSpacing(8);
        heading->addWidget(m_badge);
        heading->addWidget(m_title);
        heading->addWidget(m_where, 1);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(3);
        column->addLayout(heading);
        column->addWidget(m_text);
        column->addWidget(m_advice);
    }

    void setEntry(const VerdictList::Entry& entry)
    {
        m_badge->setBadges({entry.badge});
        m_title->setText(entry.title);
        m_where->setText(entry.where);
        m_where->setToolTip(theme::toolTip(entry.where));
        say(m_text, entry.text);
        say(m_advice, entry.advice);
    }

private:
    BadgeRow* m_badge = new BadgeRow;
    QLabel* m_title = theme::label(theme::TextRole::Strong);
    QLabel* m_where = theme::label(theme::TextRole::Dim);
    QLabel* m_text = paragraph(theme::TextRole::Body);
    QLabel* m_advice = paragraph(theme::TextRole::Dim);
};

VerdictList::VerdictList() : m_heading(paragraph(theme::TextRole::Dim))
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 6, 14, 7);
    column->setSpacing(10);
    column->addWidget(m_heading);
    hide();
}

void VerdictList::setEntries(const QString& heading, const QList<Entry>& entries)
{
    say(m_heading, heading);
    resizeRun(m_rows, entries.size(), [this] {
        auto* row = new VerdictRow;
        layout()->addWidget(row);
        return row;
    });
    for (qsizetype i = 0; i < entries.size(); ++i)
        m_rows[i]->setEntry(entries[i]);
    setHidden(heading.isEmpty() && entries.isEmpty());
}

VerdictList::Entry VerdictList::entryOf(const health::FindingGroup& group)
{
    const health::Finding& finding = group.finding;
    const QStringList words{tr("Passed"), tr("Skipped"), tr("Note"), tr("Warning"), tr("Failure")};
    const Badge badge{words[std::to_underlying(finding.severity)], concernOf(finding.severity)};
    return {finding.acknowledgement ? Badge{tr("Acknowledged")} : badge, health::ruleTitle(finding), group.where(),
            group.text(), finding.acknowledgement ? QString() : finding.advice};
}

} // namespace dieshot
