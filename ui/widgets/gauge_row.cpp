#include "ui/widgets/gauge_row.h"

#include "ui/base/panel.h"
#include "ui/base/theme.h"
#include "ui/widgets/badge_row.h"

#include <QGridLayout>
#include <QLabel>
#include <QPainter>

namespace dieshot {

class GaugeTile : public QWidget
{
public:
    explicit GaugeTile(GaugeRow::Size size)
        : m_label(theme::label(theme::TextRole::Dim)),
          m_value(theme::label(size == GaugeRow::Size::Large ? theme::TextRole::Figure : theme::TextRole::Strong)),
          m_limit(theme::label(theme::TextRole::Dim))
    {
        auto* layout = new QGridLayout(this);
        layout->setContentsMargins(0, 0, gap, barHeight + 5);
        layout->setVerticalSpacing(2);
        const bool isLarge = size == GaugeRow::Size::Large;
        layout->addWidget(m_label, isLarge ? 0 : 1, 0, 1, isLarge ? 3 : 1);
        layout->addWidget(m_value, 1, isLarge ? 0 : 1);
        layout->addWidget(m_limit, 1, isLarge ? 1 : 2, Qt::AlignBottom);
        layout->setColumnStretch(isLarge ? 1 : 2, 1);
        m_limit->setContentsMargins(0, 0, 0, isLarge ? 1 : 0);
        m_limit->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // Equal widths, whatever the figures.
    }

    void setGauge(const Gauge& gauge)
    {
        m_label->setText(gauge.label);
        m_value->setText(gauge.isMissing ? QString("–") : gauge.value);
        m_limit->setText(gauge.isMissing ? gauge.value : gauge.limit);
        setToolTip(theme::toolTip(gauge.detail));
        const bool hasOtherConcern = std::exchange(m_concern, gauge.concern) != gauge.concern;
        if (std::exchange(m_share, gauge.share) != gauge.share || hasOtherConcern)
            update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        if (!m_share)
            return;
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        const auto bar = [&](double share, const QColor& colour) {
            painter.setBrush(colour);
            painter.drawRoundedRect(QRectF(0, height() - barHeight, (width() - gap) * share, barHeight), 3, 3);
        };
        bar(1, theme::faint(palette()));
        bar(std::clamp(*m_share, 0.0, 1.0),
            m_concern == Concern::None ? theme::accent(palette()) : colourOf(m_concern, palette()));
    }

private:
    static constexpr int barHeight = 6;
    static constexpr int gap = 20;

    QLabel* m_label;
    QLabel* m_value;
    QLabel* m_limit;
    std::optional<double> m_share;
    Concern m_concern = Concern::None;
};

GaugeRow::GaugeRow(Size size) : m_size(size), m_layout(new QGridLayout(this))
{
    m_layout->setContentsMargins({});
    m_layout->setHorizontalSpacing(0);
    m_layout->setVerticalSpacing(12);
    for (int column = 0; column < columns; ++column)
        m_layout->setColumnStretch(column, 1);
}

void GaugeRow::setGauges(const QList<Gauge>& gauges)
{
    resizeRun(m_tiles, gauges.size(), [this] {
        auto* tile = new GaugeTile(m_size);
        const auto place = static_cast<int>(m_tiles.size());
        m_layout->addWidget(tile, place / columns, place % columns);
        return tile;
    });
    for (qsizetype i = 0; i < gauges.size(); ++i)
        m_tiles[i]->setGauge(gauges[i]);
}

QWidget* GaugeRow::onPanel(const QString& title)
{
    auto* panel = new Panel;
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(16, 12, 0, 16);
    layout->setSpacing(8);
    if (!title.isEmpty())
        layout->addWidget(theme::label(theme::TextRole::Strong, title));
    layout->addWidget(this);
    return panel;
}

} // namespace dieshot
