#pragma once

#include "ui/pages/page.h"

class QHBoxLayout;

namespace dieshot {

class Banner;
class FactsPanel;
class GaugeRow;

/// A device's overview: its state, its data sheet, and its measured speed.
class DevicePage : public Page
{
    Q_OBJECT

public:
    DevicePage();

    void present(const Subject& subject) override;

private:
    Banner* m_notices;
    GaugeRow* m_state;
    QHBoxLayout* m_factRow;
    QList<FactsPanel*> m_facts;
    GaugeRow* m_speed;
};

} // namespace dieshot
