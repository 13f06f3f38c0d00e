#pragma once

#include "core/present/findings.h"
#include "ui/base/panel.h"

class QPushButton;
class QVBoxLayout;

namespace dieshot {

class AlarmRow;

/// The first few warnings and failures, a line each. It hides while there are none.
class AlarmList : public Panel
{
    Q_OBJECT

public:
    AlarmList();

    void setAlarms(const health::Checkup& checkup);

Q_SIGNALS:
    void detailsWanted();

private:
    QVBoxLayout* m_column;
    QList<AlarmRow*> m_rows;
    QPushButton* m_details;
};

} // namespace dieshot
