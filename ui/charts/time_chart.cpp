#include "ui/charts/time_chart.h"

#include "ui/base/theme.h"
#include "ui/charts/plotting.h"
#include "ui/charts/time_legend.h"
#include "ui/charts/time_read_out.h"

#include <numeric>

namespace dieshot {
namespace {

/// Draws whatever its function does, on one of the plot's layers.
class Sketch : public QCPLayerable
{
public:
    Sketch(QCustomPlot& plot, const QString& layer, std::function<void(QPainter&)> draw)
        : QCPLayerable(&plot, layer), m_draw(std::move(draw))
    {
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
    void draw(QCPPainter* painter) override
    {
        painter->setFont(mParentPlot->font());
        m_draw(*painter);
    }

private:
    std::function<void(QPainter&)> m_draw;
};

/// Round values in the unit that they are read in, such as 50 GiB.
class UnitTicker : public QCPAxisTicker
{
public:
    explicit UnitTicker(Unit unit) : m_unit(unit) {}

protected:
    double getTickStep(const QCPRange& range) override
    {
        const double factor = scaleFor(range.upper, m_unit).factor;
        const double rough = range.upper / factor / 3.2;
        const double decade = std::pow(10, std::floor(std::log10(rough)));
        const std::array multiples{1.0, 2.0, 5.0, 10.0};
        return factor * decade * *std::ranges::lower_bound(multiples, std::min(rough / decade, multiples.back()));
    }
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return tick == 0 ? QString("0") : formatNumber(tick, m_unit);
    }

private:
    Unit m_unit;
};

/// The curves with their shape, so that the panels are laid out anew only when that changes.
QStringList shapeOf(const TimePlot& plot)
{
    QStringList shape = plot.legend;
    for (const TimePanel& panel : plot.panels) {
        shape << panel.heading();
        for (const TimeCurve& curve : panel.curves)
            shape << curve.name;
    }
    return shape;
}

QList<QCPGraphData> dataOf(const TimeCurve& curve)
{
    const std::vector<History::Point>& points = curve.points;
    QList<QCPGraphData> data;
    for (size_t i = 0; i < points.size(); ++i) {
        const bool isWithinALevelRun = i > 0 && i + 1 < points.size() && points[i - 1].mean == points[i].mean
            && points[i].mean == points[i + 1].mean;
        if (!isWithinALevelRun)
            data << QCPGraphData(points[i].time, points[i].mean / curve.scale);
    }
    return data;
}

} // namespace

TimeChart::TimeChart(const QString& name) : Chart(name), m_grid(new QCPLayoutGrid)
{
    plot().plotLayout()->remove(plot().axisRect());
    plot().plotLayout()->addElement(1, 0, m_grid);
    m_grid->setRowSpacing(0);
    plot().setPlottingHint(QCP::phFastPolylines);
    plot().setAutoAddPlottableToLegend(false);
    plot().installEventFilter(this);
    new Sketch(plot(), "background", [this](QPainter& painter) {
        for (qsizetype i = 0; i < m_areas.size(); ++i) {
            const TimePanel& panel = m_content.panels[i];
            decoration::PanelLegend(m_content, panel, m_areas[i]->outerRect(), font(), palette())
                .draw(painter, palette());
            decoration::drawBackdrop(painter, m_content, panel, *m_areas[i], palette());
        }
    });
    new Sketch(plot(), "overlay", [this](QPainter& painter) {
        if (m_cursor && m_cursor->panel < m_areas.size())
            decoration::drawCursor(painter, m_content, m_areas, m_cursor->panel, timeAt(m_cursor->place), palette(),
                                   plot().rect());
    });
    layOutPanels();
}

int TimeChart::columns() const
{
    const qsizetype count = m_content.panels.size();
    if (count > 6)
        return 3;
    return count > 2 ? 2 : 1;
}

int TimeChart::pointsAcross() const
{
    constexpr int pixelsPerPoint = 3;
    return std::max(60, (width() / columns() - 80) / pixelsPerPoint);
}

void TimeChart::setPlot(TimePlot content)
{
    const bool hasNewShape = shapeOf(content) != shapeOf(m_content);
    m_content = std::move(content);
    if (hasNewShape)
        layOutPanels();
    fillPanels();
    if (hasNewShape) { // The pointer may reach the new panels before they are drawn, so they need their places now.
        for (const auto phase : {QCPLayout::upPreparation, QCPLayout::upMargins, QCPLayout::upLayout})
            plot().plotLayout()->update(phase);
    }
    plot().replot(QCustomPlot::rpQueuedReplot);
}

void TimeChart::fillPanels()
{
    for (qsizetype i = 0; i < m_areas.size(); ++i) {
        TimePanel& panel = m_content.panels[i];
        for (TimeCurve& curve : panel.curves)
            curve.isHidden = m_hidden.contains(hidingKeyOf(panel, curve));
        fillPanel(panel, *m_areas[i]);
    }
    for (int i = 0; i < plot().legend->itemCount(); ++i) {
        QFont entryFont = font();
        entryFont.setStrikeOut(
            m_hidden.contains(static_cast<QCPPlottableLegendItem*>(plot().legend->item(i))->plottable()->name()));
        plot().legend->item(i)->setFont(entryFont);
    }
    fitHeadings();
}

/// The panels of a row get the room that its longest heading has needed, so that a changing value moves nothing. The
/// rows share what is left, and the first, which has the memory, gets more.
void TimeChart::fitHeadings()
{
    const QRect room(0, 0, plot().width() / columns() - m_grid->columnSpacing(), plot().height());
    QList<int> marginsOfRows;
    for (qsizetype first = 0; first < m_areas.size(); first += columns()) {
        int height = m_areas[first]->margins().top();
        for (const TimePanel& panel : m_content.panels.mid(first, columns()))
            height = std::max(height, decoration::PanelLegend(m_content, panel, room, font(), palette()).height());
        for (QCPAxisRect* area : m_areas.mid(first, columns())) {
            QMargins margins = area->margins();
            margins.setTop(height);
            area->setMargins(margins);
        }
        marginsOfRows << height + m_areas[first]->margins().bottom();
    }
    constexpr double moreForTheFirst = 0.5;
    const double perRow = std::max(1, room.height() - std::accumulate(marginsOfRows.cbegin(), marginsOfRows.cend(), 0))
        / (static_cast<double>(marginsOfRows.size()) + moreForTheFirst);
    for (int row = 0; row < marginsOfRows.size(); ++row)
        m_grid->setRowStretchFactor(row, marginsOfRows[row] + perRow * (row == 0 ? 1 + moreForTheFirst : 1));
}

QString TimeChart::hidingKeyOf(const TimePanel& panel, const TimeCurve& curve) const
{
    const bool isADevice = !m_content.isOneDevice && curve.kind == TimeCurve::Kind::Reading;
    return isADevice ? m_content.legend.value(curve.colour) : panel.title + u'\n' + curve.name;
}

QString TimeChart::hidingKeyAt(QPoint position) const
{
    for (int i = 0; i < plot().legend->itemCount(); ++i) {
        if (plot().legend->item(i)->outerRect().contains(position))
            return static_cast<QCPPlottableLegendItem*>(plot().legend->item(i))->plottable()->name();
    }
    for (qsizetype i = 0; i < m_areas.size(); ++i) {
        const TimePanel& panel = m_content.panels[i];
        if (const TimeCurve* curve
            = decoration::PanelLegend(m_content, panel, m_areas[i]->outerRect(), font(), palette()).curveAt(position))
            return hidingKeyOf(panel, *curve);
    }
    return {};
}

void TimeChart::toggle(const QString& hidingKey)
{
    if (!m_hidden.remove(hidingKey))
        m_hidden << hidingKey;
    fillPanels();
    plot().replot(QCustomPlot::rpQueuedReplot);
}

void TimeChart::layOutPanels()
{
    plot().clearGraphs();
    m_grid->clear();
    m_areas.clear();
    const auto count = static_cast<int>(m_content.panels.size());
    const int columns = this->columns();
    const int line = fontMetrics().height();
    for (int i = 0; i < count; ++i) {
        const TimePanel& panel = m_content.panels[i];
        auto* area = m_areas.emplace_back(new QCPAxisRect(&plot()));
        m_grid->addElement(i / columns, i % columns, area);
        const bool isLowest = i + columns >= count;
        area->setAutoMargins(QCP::msNone);
        area->setMargins({fontMetrics().horizontalAdvance("1000 MB/s") + 4, 0, 12, isLowest ? line + 8 : 8});
        area->setMinimumSize(0, 24);
        area->axis(QCPAxis::atLeft)->setTicker(QSharedPointer<UnitTicker>::create(panel.axisUnit()));
        area->axis(QCPAxis::atBottom)->setTicker(QSharedPointer<QCPAxisTickerDateTime>::create());
        area->axis(QCPAxis::atBottom)->setTickLabels(isLowest);
        for (QCPAxis* axis : area->axes()) {
            axis->setLayer("axes");
            axis->grid()->setLayer("grid");
        }
        for (const TimeCurve& curve : panel.curves) {
            QCPGraph* graph = plot().addGraph(area->axis(QCPAxis::atBottom), area->axis(QCPAxis::atLeft));
            graph->setAdaptiveSampling(false);
            graph->setAntialiasedFill(false);
            graph->setName(curve.kind == TimeCurve::Kind::Reading ? m_content.legend.value(curve.colour) : QString());
        }
    }
    const bool hasShortNames
        = std::ranges::all_of(m_content.legend, [](const QString& name) { return name.size() < 8; });
    plot().legend->setWrap(hasShortNames ? 8 : 4);
    for (const QString& name : std::as_const(m_content.legend)) {
        for (int i = 0; i < plot().graphCount(); ++i) {
            if (plot().graph(i)->name() == name && plot().graph(i)->addToLegend())
                break;
        }
    }
    const int legendRows = m_content.legend.isEmpty() ? 0 : plot().legend->rowCount();
    setLegendRows(legendRows);
    setMinimumHeight(((count + columns - 1) / columns * 5 + legendRows + 2) * line);
    recolour();
}

void TimeChart::fillPanel(const TimePanel& panel, QCPAxisRect& area)
{
    const History::View& view = m_content.view;
    // The least that an axis shows, so that an idle card's noise does not fill it.
    static const QMap<Unit, double> leastTops{
        {Unit::Ratio, 1}, {Unit::Celsius, 100}, {Unit::BytesPerSecond, 10e6}, {Unit::Hertz, 1e9}};
    double top = leastTops.value(panel.axisUnit(), 1);
    const QList<QCPGraph*> graphs = area.graphs();
    for (qsizetype i = 0; i < panel.curves.size(); ++i) {
        const TimeCurve& curve = panel.curves[i];
        const bool isALine = curve.kind != TimeCurve::Kind::Part && !curve.isHidden;
        graphs[i]->data()->set(isALine ? dataOf(curve) : QList<QCPGraphData>(), true);
        if (curve.isHidden)
            continue;
        for (const History::Point& point : curve.points)
            top = std::fmax(top, (m_content.showsRangesIn(panel) ? point.high : point.mean) / curve.scale);
    }
    area.axis(QCPAxis::atLeft)->setRange(0, 1.05 * top);
    area.axis(QCPAxis::atBottom)->setRange(view.from, view.to);
    area.axis(QCPAxis::atBottom)->ticker()->setTickCount(std::clamp(pointsAcross() / 32, 2, 6));
    constexpr double longSpan = 600;
    const double span = view.to - view.from;
    QString longForm = span > History::keptSeconds ? QString("MM-dd HH:mm") : QString("HH:mm");
    if (span > 4 * History::keptSeconds)
        longForm = "MM-dd";
    area.axis(QCPAxis::atBottom)
        ->ticker()
        .staticCast<QCPAxisTickerDateTime>()
        ->setDateTimeFormat(span < longSpan ? QString("HH:mm:ss") : longForm);
}

void TimeChart::colourData()
{
    for (qsizetype i = 0; i < m_areas.size(); ++i) {
        const QList<QCPGraph*> graphs = m_areas[i]->graphs();
        for (qsizetype j = 0; j < graphs.size(); ++j) {
            const TimeCurve& curve = m_content.panels[i].curves[j];
            const bool isLimit = curve.kind == TimeCurve::Kind::Limit;
            QColor colour = decoration::colourOf(curve, palette());
            const Qt::PenStyle style = curve.colour < theme::seriesColours ? Qt::SolidLine : Qt::DotLine;
            // Qt draws a line of one pixel many times faster, which eight cards need.
            graphs[j]->setPen(
                QPen(colour, m_content.isOneDevice && !isLimit ? 1.6 : 1, isLimit ? Qt::DashLine : style));
            colour.setAlpha(30);
            graphs[j]->setBrush(m_content.isOneDevice && j == 0 ? QBrush(colour) : QBrush());
        }
    }
}

double TimeChart::timeAt(double place) const
{
    return std::lerp(m_content.view.from, m_content.view.to, place);
}

std::optional<TimeChart::Cursor> TimeChart::cursorAt(QPointF position) const
{
    for (qsizetype i = 0; i < m_areas.size(); ++i) {
        if (m_areas[i]->outerRect().contains(position.toPoint()))
            return Cursor{i,
                          std::clamp((position.x() - m_areas[i]->left()) / std::max(1, m_areas[i]->width()), 0.0, 1.0)};
    }
    return std::nullopt;
}

void TimeChart::setReadOutCursor(std::optional<Cursor> cursor)
{
    m_cursor = cursor;
    QStringList lines;
    if (cursor && cursor->panel < m_areas.size()) {
        lines << m_content.panels[cursor->panel].title;
        for (const auto& line : decoration::readOut(m_content, cursor->panel, timeAt(cursor->place), palette()))
            lines << line.text;
    }
    setAccessibleDescription(lines.join(u'\n'));
    plot().layer("overlay")->replot();
}

bool TimeChart::handleMouse(const QMouseEvent& mouse)
{
    const double moved = mouse.position().x() - std::exchange(m_lastPointerX, mouse.position().x());
    const bool isDragging = mouse.type() == QEvent::MouseMove && mouse.buttons() == Qt::LeftButton;
    const QString entry = isDragging ? QString() : hidingKeyAt(mouse.position().toPoint());
    plot().setCursor(entry.isEmpty() ? Qt::ArrowCursor : Qt::PointingHandCursor);
    if (!entry.isEmpty() && mouse.button() == Qt::LeftButton)
        toggle(entry);
    else if (mouse.type() == QEvent::MouseButtonDblClick)
        Q_EMIT resetWanted();
    else if (isDragging && !m_areas.isEmpty())
        Q_EMIT panned(-moved / std::max(1, m_areas.first()->width()));
    setReadOutCursor(entry.isEmpty() ? cursorAt(mouse.position()) : std::nullopt);
    return true;
}

bool TimeChart::eventFilter(QObject* /*watched*/, QEvent* event)
{
    switch (event->type()) {
    case QEvent::Leave:
        setReadOutCursor({});
        return false;
    case QEvent::Resize:
        for (QCPAxisRect* area : std::as_const(m_areas))
            area->setMargins(area->margins() - QMargins(0, area->margins().top(), 0, 0));
        fitHeadings();
        return false;
    case QEvent::MouseButtonDblClick:
    case QEvent::MouseButtonPress:
    case QEvent::MouseMove:
        return handleMouse(*static_cast<QMouseEvent*>(event));
    case QEvent::Wheel: {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        constexpr double perNotch = 120;
        Q_EMIT zoomed(std::pow(0.8, wheel->angleDelta().y() / perNotch),
                      cursorAt(wheel->position()).value_or(Cursor()).place);
        event->setAccepted(m_isSteerable);
        return true;
    }
    default:
        return false;
    }
}

void TimeChart::keyPressEvent(QKeyEvent* event)
{
    Cursor cursor = m_cursor.value_or(Cursor());
    const int key = event->key();
    const int forward = key == Qt::Key_Right || key == Qt::Key_Down ? 1 : -1;
    const bool isSideways = key == Qt::Key_Left || key == Qt::Key_Right;
    if (isSideways && event->modifiers().testFlag(Qt::ShiftModifier)) {
        Q_EMIT panned(0.2 * forward);
    } else if (isSideways) {
        cursor.place = std::clamp(cursor.place + (m_cursor ? forward / 60.0 : 0), 0.0, 1.0);
        setReadOutCursor(cursor);
    } else if ((key == Qt::Key_Up || key == Qt::Key_Down) && !m_areas.isEmpty()) {
        cursor.panel = (cursor.panel + m_areas.size() + forward) % m_areas.size();
        setReadOutCursor(cursor);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        Q_EMIT zoomed(key == Qt::Key_Minus ? 2 : 0.5, cursor.place);
    } else if (key >= Qt::Key_1 && key <= Qt::Key_9 && cursor.panel < m_areas.size()) {
        if (const TimePanel& panel = m_content.panels[cursor.panel]; key - Qt::Key_1 < panel.curves.size())
            toggle(hidingKeyOf(panel, panel.curves[key - Qt::Key_1]));
    } else if (key == Qt::Key_Home || key == Qt::Key_Escape) {
        setReadOutCursor({});
        Q_EMIT resetWanted();
    } else {
        Chart::keyPressEvent(event);
    }
}

void TimeChart::focusOutEvent(QFocusEvent* event)
{
    setReadOutCursor({});
    Chart::focusOutEvent(event);
}

} // namespace dieshot
