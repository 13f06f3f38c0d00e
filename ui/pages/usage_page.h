#pragma once

#include "core/history/usage.h"
#include "ui/pages/page.h"

#include <QDeadlineTimer>

class QComboBox;

namespace dieshot {

class GaugeRow;
class SectionTable;

/// How much a live machine's GPUs were used over a period, and by whom.
class UsagePage : public Page
{
    Q_OBJECT

public:
    explicit UsagePage(history::Keeper& keeper);

    bool suits(const QList<Selection>& selections) const override;
    void present(const PageContext& context) override;
    void restore(const QSettings& settings) override;
    void remember(QSettings& settings) const override;

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void ask();
    void showUsage(const history::Usage& usage);

    history::Keeper* m_keeper;
    Snapshot m_machine;
    /// Empty for the machine.
    QStringList m_deviceIds;
    Selection m_selection;
    QDeadlineTimer m_freshness;
    QComboBox* m_periods;
    GaugeRow* m_shares;
    SectionTable* m_users;
    SectionTable* m_cards;
};

} // namespace dieshot
