#include "ui/widgets/badge_row.h"

#include "ui/base/panel.h"
#include "ui/base/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>

namespace dieshot {

QColor colourOf(Concern concern, const QPalette& palette)
{
    return std::array{theme::dim(palette), theme::accent(palette), theme::caution(), theme::bad(palette)}.at(
        std::to_underlying(concern));
}

class Pill : public QLabel
{
public:
    Pill()
    {
        setTextFormat(Qt::PlainText);
        setContentsMargins(9, 2, 9, 2);
        setMinimumWidth(40);
    }

    void setBadge(const Badge& badge)
    {
        setText(badge.concern == Concern::Serious ? "⚠ " + badge.text : badge.text);
        setToolTip(theme::toolTip(badge.detail.isEmpty() ? badge.text : badge.detail));
        if (std::exchange(m_concern, badge.concern) != badge.concern)
            update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        const QColor tint = colourOf(m_concern, palette());
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(
            theme::blend(tint, palette().color(QPalette::Base), m_concern == Concern::None ? 0.84F : 0.72F));
        painter.drawRoundedRect(rect(), height() / 2.0, height() / 2.0);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(contentsRect(), Qt::AlignVCenter,
                         fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width() + 1));
    }

private:
    Concern m_concern = Concern::None;
};

BadgeRow::BadgeRow()
{
    (new QHBoxLayout(this))->setContentsMargins({});
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

void BadgeRow::setBadges(const QList<Badge>& badges)
{
    resizeRun(m_pills, badges.size(), [this] {
        auto* pill = new Pill;
        layout()->addWidget(pill);
        return pill;
    });
    for (qsizetype i = 0; i < badges.size(); ++i)
        m_pills[i]->setBadge(badges[i]);
    setHidden(badges.isEmpty());
}

} // namespace dieshot
