#pragma once

#include "core/model/snapshot.h"
#include "core/present/compat_answers.h"
#include "ui/pages/page.h"

namespace dieshot {

class Banner;
class FactsPanel;
class VerdictList;
class Workspace;

/// Whether a build runs on each card that is open or in the inventory.
class CompatibilityPage : public Page
{
    Q_OBJECT

public:
    explicit CompatibilityPage(Workspace& workspace);

    bool suits(const QList<Selection>& selections) const override;
    void present(const PageContext& context) override;

private:
    void conclude();

    QList<compat::CardAnswer> m_openAnswers;
    QList<compat::CardAnswer> m_storedAnswers;
    Workspace* m_workspace;
    /// What the verdicts are of. They do not change from sample to sample.
    QStringList m_judged;
    std::weak_ptr<const compat::Build> m_build;
    qint64 m_revision = -1;
    FactsPanel* m_facts;
    Banner* m_notices;
    VerdictList* m_open;
    VerdictList* m_stored;
};

} // namespace dieshot
