#pragma once

#include "ui/pages/page.h"

namespace dieshot {

class TablePanel;
class TopologyView;

/// How a machine is wired, and how each runtime sees its cards.
class TopologyPage : public Page
{
    Q_OBJECT

public:
    TopologyPage();

    void present(const PageContext& context) override;

Q_SIGNALS:
    void deviceChosen(const QString& deviceId);

private:
    TopologyView* m_picture;
    QVBoxLayout* m_tableColumn;
    QList<TablePanel*> m_tables;
};

} // namespace dieshot
