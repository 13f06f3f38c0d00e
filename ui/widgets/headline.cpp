#include "ui/widgets/headline.h"

#include "ui/base/theme.h"

#include <QBoxLayout>
#include <QLabel>

namespace dieshot {

Headline::Headline() : m_sign(theme::label(theme::TextRole::Body)), m_text(theme::label(theme::TextRole::Strong))
{
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_text->setWordWrap(true);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_sign, 0, Qt::AlignTop);
    row->addWidget(m_text, 1);
    hide();
}

void Headline::setConclusion(const Conclusion& conclusion)
{
    const bool isProblem = conclusion.concern >= Concern::Notable;
    if (isProblem && conclusion.text != m_text->text()) {
        const QString icon = conclusion.concern == Concern::Serious ? QString("failure") : QString("warning");
        m_sign->setPixmap(theme::icon(icon).pixmap(fontMetrics().height()));
    }
    m_sign->setVisible(isProblem);
    m_text->setText(conclusion.text);
    setHidden(conclusion.text.isEmpty());
}

QString Headline::text() const
{
    return m_text->text();
}

} // namespace dieshot
