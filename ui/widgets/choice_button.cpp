#include "ui/widgets/choice_button.h"

#include <QMenu>
#include <QMouseEvent>

namespace dieshot {
namespace {

class StayingMenu : public QMenu
{
public:
    using QMenu::QMenu;

protected:
    void mousePressEvent(QMouseEvent* event) override
    {
        m_isPressed = rect().contains(event->pos());
        QMenu::mousePressEvent(event);
    }

    void mouseReleaseEvent(QMouseEvent* event) override
    {
        // A long menu opens under the pointer, and the end of the click that opened it must not untick anything.
        const bool wasPressed = std::exchange(m_isPressed, false);
        QAction* action = actionAt(event->pos());
        if (!action || action->isSeparator())
            QMenu::mouseReleaseEvent(event);
        else if (wasPressed)
            action->trigger();
    }

private:
    bool m_isPressed = false;
};

} // namespace

ChoiceButton::ChoiceButton(const QString& title) : m_title(title)
{
    setAccessibleName(title);
    setMenu(new StayingMenu(this));
    updateTicks();
}

void ChoiceButton::setChoices(const QList<Choice>& choices)
{
    if (std::exchange(m_choices, choices) == choices)
        return;
    menu()->clear();
    const auto choose = [this](const QStringList& ids) {
        setChosen(ids);
        Q_EMIT changed();
    };
    QStringList all;
    for (const auto& [id, label] : choices) {
        all << id;
        QAction* action = menu()->addAction(QString(label).replace(u'&', "&&"), this, [=, this](bool isTicked) {
            QStringList ids = chosen();
            ids.removeAll(id);
            choose(isTicked ? ids << id : ids);
        });
        action->setCheckable(true);
    }
    menu()->addSeparator();
    menu()->addAction(tr("All"), this, [=] { choose(all); });
    menu()->addAction(tr("None"), this, [=] { choose({}); });
    updateTicks();
}

void ChoiceButton::setChosen(const QStringList& ids)
{
    m_chosen = ids;
    updateTicks();
}

QStringList ChoiceButton::chosen() const
{
    QStringList ids;
    for (const Choice& choice : m_choices) {
        if (m_chosen.contains(choice.id))
            ids << choice.id;
    }
    return ids;
}

void ChoiceButton::updateTicks()
{
    for (qsizetype i = 0; i < m_choices.size(); ++i)
        menu()->actions().at(i)->setChecked(m_chosen.contains(m_choices[i].id));
    setText(tr("%1: %2 of %3").arg(m_title, QString::number(chosen().size()), QString::number(m_choices.size())));
}

} // namespace dieshot
