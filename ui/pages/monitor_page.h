#pragma once

#include "ui/pages/page.h"

namespace dieshot {

class Banner;
class GaugeRow;
class KeyedTreeModel;
class MemoryChart;
class TreeView;

/// A device's readings now, its memory over time, and who is using it.
class MonitorPage : public Page
{
    Q_OBJECT

public:
    explicit MonitorPage(const History& history);

    void present(const Subject& subject) override;

private:
    const History* m_history;
    Banner* m_notices;
    GaugeRow* m_gauges;
    MemoryChart* m_chart;
    KeyedTreeModel* m_processes;
    TreeView* m_processView;
};

} // namespace dieshot
