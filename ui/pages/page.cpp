#include "ui/pages/page.h"

#include "ui/widgets/headline.h"

#include <QScrollArea>
#include <QVBoxLayout>

namespace dieshot {
namespace {

QVBoxLayout* columnIn(QWidget* widget, Headline* headline)
{
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins(0, 12, 0, 0);
    column->setSpacing(12);
    column->addWidget(headline);
    return column;
}

} // namespace

Page::Page(QString name, QString title, Scope scope)
    : m_name(std::move(name)), m_title(std::move(title)), m_scope(scope), m_headline(new Headline)
{
}

bool Page::suits(const QList<Selection>& selections) const
{
    if (selections.size() > 1 || m_scope == Scope::Several)
        return selections.size() > 1 && m_scope == Scope::Several;
    if (selections.first().isBuild() || selections.first().isLiveLab())
        return false;
    if (selections.first().isInventory() || m_scope == Scope::Inventory)
        return selections.first().isInventory() && m_scope == Scope::Inventory;
    return m_scope != (selections.first().deviceId.isEmpty() ? Scope::Device : Scope::Machine);
}

QVBoxLayout* Page::makeColumn()
{
    return columnIn(this, m_headline);
}

QVBoxLayout* Page::makeScrollingColumn()
{
    auto* content = new QWidget;
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setAccessibleName(m_title);
    area->setWidget(content);
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins({});
    outer->addWidget(area);
    return columnIn(content, m_headline);
}

void Page::setConclusion(const Conclusion& conclusion)
{
    m_headline->setConclusion(conclusion);
}

} // namespace dieshot
