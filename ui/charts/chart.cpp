#include "ui/charts/chart.h"

#include "ui/base/saving.h"
#include "ui/base/theme.h"
#include "ui/charts/plotting.h"

#include <QBuffer>
#include <QClipboard>
#include <QMenu>
#include <QPdfWriter>

namespace dieshot {

Chart::Chart(const QString& name) : m_plot(new QCustomPlot(this)), m_caption(theme::label(theme::TextRole::Dim))
{
    setAccessibleName(name);
    setMinimumHeight(150);
    setFocusPolicy(Qt::StrongFocus);
    m_plot->setFocusPolicy(Qt::NoFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 6);
    m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_caption->hide();
    layout->addWidget(m_caption);
    layout->addWidget(m_plot, 1);

    m_plot->setLocale(QLocale::c()); // As everywhere else that we print a number.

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
    m_plot->plotLayout()->element(0, 0)->setMinimumSize(
        0, std::max(1, rows * (fontMetrics().height() + 6) + (rows > 0 ? 4 : 0)));
}

void Chart::setLegendVisible(bool isVisible)
{
    m_wrapsLegend = isVisible;
    QCPLegend* legend = m_plot->legend;
    int widest = 1;
    for (int i = 0; i < m_plot->plottableCount(); ++i)
        widest = std::max(widest, fontMetrics().horizontalAdvance(m_plot->plottable(i)->name()));
    const int entry = widest + legend->iconSize().width() + legend->iconTextPadding() + legend->columnSpacing();
    legend->setWrap(std::max(1, (width() - 40) / entry));
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst, true);
    legend->simplify();
    setLegendRows(isVisible ? legend->rowCount() : 0);
}

void Chart::setCaption(const QString& text)
{
    m_caption->setText(text);
    m_caption->setHidden(text.isEmpty());
}

void Chart::resizeEvent(QResizeEvent* event)
{
    Panel::resizeEvent(event);
    if (m_wrapsLegend) {
        setLegendVisible(true);
        m_plot->replot(QCustomPlot::rpQueuedReplot);
    }
}

void Chart::recolour()
{
    m_plot->setBackground(palette().brush(QPalette::Base));
    QList<QCPAxis*> axes;
    for (const QCPAxisRect* area : m_plot->axisRects())
        axes << area->axes();
    for (QCPAxis* axis : std::as_const(axes)) {
        axis->setTickLabelFont(font());
        axis->setLabelFont(font());
        axis->setSubTicks(false);
        axis->setTickPen(Qt::NoPen);
        axis->grid()->setZeroLinePen(Qt::NoPen);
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

QImage Chart::picture()
{
    constexpr double sharpness = 2;
    return m_plot->toPixmap(0, 0, sharpness).toImage();
}

QByteArray Chart::pdf()
{
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    QPdfWriter writer(&file);
    writer.setTitle(accessibleName());
    writer.setResolution(logicalDpiX()); // Text must keep its size beside the lines.
    writer.setPageSize(QPageSize(QSizeF(m_plot->size()) / logicalDpiX(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    QCPPainter painter(&writer);
    painter.setMode(QCPPainter::pmVectorized);
    painter.setMode(QCPPainter::pmNonCosmetic);
    m_plot->toPainter(&painter);
    painter.end();
    return file.data();
}

void Chart::copy()
{
    QGuiApplication::clipboard()->setImage(picture());
}

void Chart::save()
{
    const auto asPng = [this]() -> MakeBytes {
        return [image = picture()] {
            QBuffer file;
            image.save(&file, "PNG");
            return file.data();
        };
    };
    const auto asPdf = [this]() -> MakeBytes { return [bytes = pdf()] { return bytes; }; };
    askAndSave(this, tr("Save chart"), accessibleName().toLower(),
               {{tr("PNG pictures"), "png", asPng}, {tr("PDF documents"), "pdf", asPdf}});
}

void Chart::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("&Copy chart"), this, &Chart::copy);
    menu->addAction(theme::icon("save"), tr("&Save chart…"), this, &Chart::save);
    menu->popup(event->globalPos());
}

void Chart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        recolour();
    Panel::changeEvent(event);
}

} // namespace dieshot
