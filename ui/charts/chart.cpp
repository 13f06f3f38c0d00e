#include "ui/charts/chart.h"

#include "ui/theme.h"

#include <qcustomplot.h>

namespace dieshot {

Chart::Chart(const QString& name) : m_plot(new QCustomPlot)
{
    setAccessibleName(name);
    setMinimumHeight(150);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 6);
    layout->addWidget(m_plot);

    m_plot->setLocale(QLocale::c()); // As everywhere else that we print a number.
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setTickLabelFont(font());
        axis->setLabelFont(font());
        axis->setSubTicks(false);
        axis->setTickPen(Qt::NoPen);
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }

    // The legend goes in a row above the plot, where it hides nothing.
    QCPLegend* legend = m_plot->legend;
    legend->setVisible(true);
    legend->setFont(font());
    legend->setBorderPen(Qt::NoPen);
    legend->setBrush(Qt::NoBrush);
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    legend->setColumnSpacing(18);
    legend->setIconSize(18, 12);
    auto* row = new QCPLayoutInset;
    m_plot->plotLayout()->insertRow(0);
    m_plot->plotLayout()->addElement(0, 0, row);
    row->addElement(legend, Qt::AlignRight | Qt::AlignTop);
    setLegendRows(1);
    m_plot->plotLayout()->setRowStretchFactor(0, 0.001);
    m_plot->plotLayout()->setRowSpacing(0);
}

void Chart::setLegendRows(int rows)
{
    m_plot->legend->setVisible(rows > 0);
    m_plot->plotLayout()->element(0, 0)->setMinimumSize(0, std::max(1, rows * (fontMetrics().height() + 6)));
}

void Chart::recolour()
{
    m_plot->setBackground(palette().brush(QPalette::Base));
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setBasePen(theme::faint(palette()));
        axis->grid()->setPen(theme::faint(palette()));
        axis->setTickLabelColor(theme::dim(palette()));
        axis->setLabelColor(theme::dim(palette()));
    }
    m_plot->legend->setTextColor(palette().color(QPalette::Text));
    for (int i = 0; i < m_plot->itemCount(); ++i) {
        if (auto* text = qobject_cast<QCPItemText*>(m_plot->item(i)))
            text->setColor(palette().color(QPalette::Text));
    }
    colourData();
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        recolour();
    Panel::changeEvent(event);
}

} // namespace dieshot
