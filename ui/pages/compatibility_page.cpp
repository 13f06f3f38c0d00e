#include "ui/pages/compatibility_page.h"

#include "core/present/compat_answers.h"
#include "core/present/conclusions.h"
#include "ui/state/workspace.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/facts_panel.h"
#include "ui/widgets/verdict_list.h"

#include <QBoxLayout>

namespace dieshot {
namespace {

using namespace compat;
using Entries = QList<VerdictList::Entry>;

Entries entriesOf(const QList<CardAnswer>& answers)
{
    const QList<Badge> badges{{CompatibilityPage::tr("Runs")},
                              {CompatibilityPage::tr("Runs after JIT compilation"), Concern::Activity},
                              {CompatibilityPage::tr("Unknown"), Concern::Notable},
                              {CompatibilityPage::tr("Does not run"), Concern::Serious}};
    Entries entries;
    for (const auto& [cards, name, answer] : grouped(answers))
        entries << VerdictList::Entry{badges[std::to_underlying(answer.fit)], name, cards, answer.reason,
                                      answer.advice};
    return entries;
}

} // namespace

CompatibilityPage::CompatibilityPage(Workspace& workspace)
    : Page("compatibility", tr("Compatibility"), Scope::Machine),
      m_workspace(&workspace),
      m_facts(new FactsPanel),
      m_notices(new Banner(Panel::Tone::Information)),
      m_open(new VerdictList),
      m_stored(new VerdictList)
{
    QVBoxLayout* column = makeScrollingColumn();
    for (QWidget* part : std::initializer_list<QWidget*>{m_open, m_stored, m_notices, m_facts})
        column->addWidget(part);
    column->addStretch(1);
}

bool CompatibilityPage::suits(const QList<Selection>& selections) const
{
    return selections.size() == 1 && selections.first().isBuild();
}

void CompatibilityPage::present(const PageContext& context)
{
    const std::shared_ptr<const Build> build = context.document.build;
    const bool isNewBuild = std::exchange(m_build, build).lock() != build;
    Lab& lab = m_workspace->lab();
    if (isNewBuild) {
        m_storedAnswers.clear();
        m_stored->setEntries({}, {});
    }
    if ((std::exchange(m_revision, lab.revision()) != lab.revision() || isNewBuild) && lab.isOpen()) {
        whenReady(lab.answersFor(build), this, [this, build](const Lab::Answer<QList<CardAnswer>>& answers) {
            if (m_build.lock() != build)
                return;
            m_storedAnswers = answers.value_or(QList<CardAnswer>());
            const Entries entries = entriesOf(m_storedAnswers);
            conclude();
            m_stored->setEntries(entries.isEmpty() ? QString() : tr("In the inventory"), entries);
            if (!answers)
                Q_EMIT m_workspace->failed(answers.error().message());
        });
    }

    QStringList cards;
    for (const Document& document : m_workspace->documents()) {
        cards << document.id.key() << QString::number(document.snapshot.devices.size());
        if (!document.session)
            cards << document.snapshot.takenAt.toString(Qt::ISODate);
        else if (document.session->machine().isProbing())
            cards << "probing";
    }
    if (std::exchange(m_judged, cards) == cards && !isNewBuild)
        return;

    PropertyGroup facts{tr("GPU code in this build"), {}};
    for (const QStringList& fact : factsOf(*build))
        facts.rows << PropertyRow{{fact[0], fact[0]}, fact[1], false, {}, {}};
    m_facts->setFacts(facts);
    QList<CardAnswer> answers;
    for (const Document& document : m_workspace->documents()) {
        for (CardAnswer card : answersFor(*build, document.snapshot)) {
            card.host = document.name();
            answers << card;
        }
    }
    m_open->setEntries(answers.isEmpty() ? QString() : tr("On this machine and in the open files"), entriesOf(answers));
    constexpr qsizetype mostRemarks = 5;
    m_notices->setMessages(build->remarks.mid(0, mostRemarks));
    m_openAnswers = answers;
    conclude();
}

/// The inventory may have the open cards too, so the two are not added up.
void CompatibilityPage::conclude()
{
    const Conclusion open = compatConclusion(m_openAnswers);
    const Conclusion stored = compatConclusion(m_storedAnswers);
    if (m_openAnswers.isEmpty() || m_storedAnswers.isEmpty())
        setConclusion(m_storedAnswers.isEmpty() ? open : stored);
    else
        setConclusion(
            {tr("%1 In the inventory: %2").arg(open.text, stored.text), std::max(open.concern, stored.concern)});
}

} // namespace dieshot
