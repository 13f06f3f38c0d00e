#pragma once

#include "ui/pages/page.h"

class QHBoxLayout;

namespace dieshot {

class Banner;
class FactsPanel;
class GaugeRow;
class BadgeRow;
class ProcessTable;
class TimeChart;
class AlarmList;

/// A device's overview: its state, its users, its data sheet, its measured speed and its memory.
class DevicePage : public Page
{
    Q_OBJECT

public:
    DevicePage();

    void present(const PageContext& context) override;

private:
    BadgeRow* m_badges;
    AlarmList* m_findings;
    Banner* m_notices;
    GaugeRow* m_state;
    ProcessTable* m_processes;
    QHBoxLayout* m_factRow;
    QList<FactsPanel*> m_facts;
    GaugeRow* m_speed;
    TimeChart* m_chart;
};

} // namespace dieshot
