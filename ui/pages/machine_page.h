#pragma once

#include "ui/pages/page.h"

class QPushButton;

namespace dieshot {

class Banner;
class DeviceCard;
class FactsPanel;
class ProcessTable;
class AlarmList;

/// A machine's overview: what is in it, whether it is busy and for whom, and what was not found.
class MachinePage : public Page
{
    Q_OBJECT

public:
    MachinePage();

    void present(const PageContext& context) override;

Q_SIGNALS:
    void deviceChosen(const QString& deviceId);
    void examplesWanted();

private:
    AlarmList* m_findings;
    Banner* m_notices;
    QPushButton* m_examples;
    QPushButton* m_showsWhy;
    QVBoxLayout* m_cardColumn;
    QList<DeviceCard*> m_cards;
    ProcessTable* m_processes;
    FactsPanel* m_machine;
};

} // namespace dieshot
