#pragma once

#include "ui/base/panel.h"

class QCustomPlot;
class QLabel;

namespace dieshot {

/// A plot on a panel, in the palette's colours. Only this folder includes QCustomPlot, which is slow to compile.
class Chart : public Panel
{
    Q_OBJECT

public Q_SLOTS:
    /// Copies the chart to the clipboard as a picture.
    void copy();
    /// Asks for a PNG or PDF file.
    void save();

protected:
    explicit Chart(const QString& name);

    QCustomPlot& plot() const { return *m_plot; }
    /// Colours the data; called on each change of the palette, and by a subclass once it has its plottables.
    virtual void colourData() = 0;
    void recolour();

    /// Makes room above the plot; 0 hides the legend.
    void setLegendRows(int rows);
    /// Shows the legend in as many rows as its entries need at the chart's width.
    void setLegendVisible(bool isVisible);
    /// Sets a line above the plot on how to read it.
    void setCaption(const QString& text);
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    QImage picture();
    QByteArray pdf();

    QCustomPlot* m_plot;
    QLabel* m_caption;
    bool m_wrapsLegend = false;
};

} // namespace dieshot
