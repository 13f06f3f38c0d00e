#include "ui/widgets/facts_panel.h"

#include "ui/base/theme.h"

#include <QGridLayout>
#include <QLabel>

namespace dieshot {

FactsPanel::FactsPanel() : m_grid(new QGridLayout), m_title(theme::label(theme::TextRole::Strong))
{
    m_grid->setColumnStretch(1, 1);
    m_grid->setHorizontalSpacing(14);
    m_grid->setVerticalSpacing(7);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 12, 16, 14);
    layout->addWidget(m_title);
    layout->addSpacing(2);
    layout->addLayout(m_grid);
    layout->addStretch();
}

void FactsPanel::setFacts(const PropertyGroup& group)
{
    m_title->setText(group.title);
    constexpr qsizetype longestUnwrapped = 20;
    resizeRun(m_labels, group.rows.size(), [this] {
        QLabel* label = theme::label(theme::TextRole::Dim);
        label->setMinimumWidth(80); // Where room is short, the label gives way and the value stays whole.
        m_grid->addWidget(label, static_cast<int>(m_labels.size()), 0, Qt::AlignTop);
        return label;
    });
    resizeRun(m_values, group.rows.size(), [this] {
        QLabel* value = theme::label(theme::TextRole::Body);
        value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        value->setAlignment(Qt::AlignRight | Qt::AlignTop);
        m_grid->addWidget(value, static_cast<int>(m_values.size()), 1);
        return value;
    });
    for (qsizetype i = 0; i < group.rows.size(); ++i) {
        const PropertyRow& row = group.rows[i];
        m_labels[i]->setText(row.info.label);
        m_labels[i]->setToolTip(theme::toolTip(row.info.help));
        m_values[i]->setText(row.value);
        m_values[i]->setWordWrap(row.value.size() > longestUnwrapped);
        m_values[i]->setToolTip(theme::toolTip(row.remark));
    }
}

} // namespace dieshot
