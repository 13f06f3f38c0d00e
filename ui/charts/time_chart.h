#pragma once

#include "core/monitor/time_plot.h"
#include "ui/charts/chart.h"

#include <QSet>

class QCPAxisRect;
class QCPLayoutGrid;

namespace dieshot {

/// Panels of readings on one time axis, with a read-out under the pointer or the arrow keys. Its owner decides what
/// stretch of time it shows. A click on an entry of a legend hides that curve, or that device in every panel.
class TimeChart final : public Chart
{
    Q_OBJECT

public:
    explicit TimeChart(const QString& name);

    void setPlot(TimePlot content);
    const TimePlot& content() const { return m_content; }
    /// How many points a curve has room for.
    int pointsAcross() const;
    /// Lets the user zoom and pan the chart. Otherwise the wheel is left to the page.
    void setSteerable(bool isSteerable) { m_isSteerable = isSteerable; }

Q_SIGNALS:
    /// The span is to be multiplied by `factor`, around a place from 0 at the left edge to 1 at the right.
    void zoomed(double factor, double around);
    /// The view was dragged by a share of the span; forward in time if positive.
    void panned(double share);
    void resetWanted();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    struct Cursor
    {
        qsizetype panel = 0;
        /// The position, from 0 at the left edge to 1 at the right.
        double place = 1;
    };

    int columns() const;
    void layOutPanels();
    void fillPanels();
    void fitHeadings();
    QString hidingKeyOf(const TimePanel& panel, const TimeCurve& curve) const;
    /// The key of the legend's entry at that place; empty where there is none.
    QString hidingKeyAt(QPoint position) const;
    void toggle(const QString& hidingKey);
    void fillPanel(const TimePanel& panel, QCPAxisRect& area);
    void colourData() override;
    bool handleMouse(const QMouseEvent& mouse);
    std::optional<Cursor> cursorAt(QPointF position) const;
    void setReadOutCursor(std::optional<Cursor> cursor);
    double timeAt(double place) const;

    TimePlot m_content;
    QSet<QString> m_hidden;
    QCPLayoutGrid* m_grid;
    QList<QCPAxisRect*> m_areas;
    std::optional<Cursor> m_cursor;
    double m_lastPointerX = 0;
    bool m_isSteerable = false;
};

} // namespace dieshot
