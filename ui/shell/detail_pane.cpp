#include "ui/shell/detail_pane.h"

#include "core/present/summary.h"
#include "ui/base/theme.h"
#include "ui/pages/benchmarks_page.h"
#include "ui/pages/compare_page.h"
#include "ui/pages/compatibility_page.h"
#include "ui/pages/device_page.h"
#include "ui/pages/health_page.h"
#include "ui/pages/history_page.h"
#include "ui/pages/inventory_page.h"
#include "ui/pages/lab_page.h"
#include "ui/pages/limits_page.h"
#include "ui/pages/machine_page.h"
#include "ui/pages/monitor_page.h"
#include "ui/pages/properties_page.h"
#include "ui/pages/software_page.h"
#include "ui/pages/topology_page.h"
#include "ui/pages/totals_page.h"
#include "ui/pages/usage_page.h"
#include "ui/widgets/banner.h"

#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>

namespace dieshot {

DetailPane::DetailPane(Workspace& workspace)
    : m_workspace(&workspace),
      m_title(theme::label(theme::TextRole::Title)),
      m_subtitle(theme::label(theme::TextRole::Dim)),
      m_link(new Banner(Panel::Tone::Caution)),
      m_tabs(new QTabBar),
      m_stack(new QStackedWidget)
{
    auto* machine = new MachinePage;
    connect(machine, &MachinePage::deviceChosen, this, &DetailPane::deviceChosen);
    connect(machine, &MachinePage::examplesWanted, this, &DetailPane::examplesWanted);
    auto* topology = new TopologyPage;
    connect(topology, &TopologyPage::deviceChosen, this, &DetailPane::deviceChosen);
    auto* monitor = new MonitorPage(workspace);
    connect(monitor, &MonitorPage::preferencesWanted, this, &DetailPane::preferencesWanted);
    auto* lab = new LabPage(workspace);
    connect(lab, &LabPage::chosen, this, &DetailPane::chosen);
    connect(lab, &LabPage::hostsWanted, this, &DetailPane::hostsWanted);
    m_pages = {machine,
               new DevicePage,
               new PropertiesPage,
               monitor,
               new UsagePage(workspace.history()),
               new BenchmarksPage(workspace),
               new LimitsPage,
               new SoftwarePage,
               topology,
               new ComparePage(workspace),
               new InventoryPage(workspace),
               new TotalsPage(workspace.lab()),
               new HealthPage(workspace),
               new HistoryPage(workspace),
               new CompatibilityPage(workspace),
               lab};
    for (Page* page : std::as_const(m_pages)) {
        m_stack->addWidget(page);
        connect(page, &Page::pageWanted, this, &DetailPane::showPage);
    }

    m_tabs->setExpanding(false);
    m_tabs->setDocumentMode(true);
    m_tabs->setAutoHide(true);
    m_stack->setMinimumWidth(640); // Otherwise the widest page, though out of view, would squeeze the tree.
    m_tabs->setAccessibleName(tr("Pages"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    for (QLabel* label : {m_title, m_subtitle}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column->addWidget(label);
        column->addSpacing(2);
    }
    column->addSpacing(8);
    column->addWidget(m_link);
    column->addWidget(m_tabs);
    column->addWidget(m_stack, 1);

    connect(m_tabs, &QTabBar::currentChanged, this, [this] {
        m_wantedPage = currentPageName();
        presentPage();
    });
    rebuildTabs();
}

void DetailPane::present(const QList<Selection>& selections, const QString& searched, WithoutMatch otherwise)
{
    m_selections = selections;
    m_searched = searched;
    m_withoutMatch = otherwise;
    rebuildTabs();
    presentPage();
}

bool DetailPane::showPage(const QString& name)
{
    const auto found = std::ranges::find(m_offered, name.section(u'/', 0, 0), &Page::name);
    if (found == m_offered.end())
        return false;
    m_tabs->setCurrentIndex(static_cast<int>(found - m_offered.begin()));
    (*found)->showView(name.section(u'/', 1));
    return true;
}

void DetailPane::showPageAt(int index)
{
    m_tabs->setCurrentIndex(index);
}

void DetailPane::turnPage(int steps)
{
    m_tabs->setCurrentIndex((m_tabs->currentIndex() + m_tabs->count() + steps) % m_tabs->count());
}

QString DetailPane::currentPageName() const
{
    return m_offered.isEmpty() ? QString() : m_offered[m_tabs->currentIndex()]->name();
}

QStringList DetailPane::pageNames() const
{
    QStringList names;
    for (const Page* page : m_pages) {
        names << page->name();
        for (const QString& view : page->viewNames())
            names << page->name() + u'/' + view;
    }
    names.removeDuplicates();
    return names;
}

void DetailPane::restore(const QSettings& settings)
{
    for (Page* page : std::as_const(m_pages))
        page->restore(settings);
}

void DetailPane::remember(QSettings& settings) const
{
    for (const Page* page : m_pages)
        page->remember(settings);
}

void DetailPane::presentPage()
{
    const Document* document = m_workspace->document(m_selections.first().document);
    const Device* device = document ? document->snapshot.device(m_selections.first().deviceId) : nullptr;
    if (!document || (!device && !m_selections.first().deviceId.isEmpty()))
        return; // It has gone while the window was hidden.
    presentTitle(*document, device);
    m_link->setMessages(document->link().detail.isEmpty() ? QStringList() : QStringList{document->link().detail});
    Page* page = m_offered[m_tabs->currentIndex()];
    m_stack->setCurrentWidget(page);
    page->present({*document, device, m_selections});
    m_canBeSearched = page->search(m_searched, m_withoutMatch);
}

void DetailPane::presentTitle(const Document& document, const Device* device)
{
    if (m_selections.size() > 1) {
        const bool areMachines = std::ranges::all_of(m_selections, &QString::isEmpty, &Selection::deviceId);
        m_title->setText(areMachines ? tr("Machines side by side") : tr("Devices side by side"));
        m_subtitle->setText(tr("Ctrl+click in the tree adds or removes a column"));
        return;
    }
    if (m_selections.first().isInventory()) {
        const Lab& lab = m_workspace->lab();
        m_title->setText(document.name());
        m_subtitle->setText(tr("Hosts: %1").arg(lab.hosts().size()) + " · " + lab.address().shown());
        return;
    }
    if (m_selections.first().isLiveLab()) {
        m_title->setText(document.name());
        m_subtitle->setText(tr("Every GPU of every live host. Double-click a row to open it."));
        return;
    }
    if (document.build) {
        m_title->setText(document.name());
        m_subtitle->setText(tr("dieshot has read its GPU code, and has not run it."));
        return;
    }
    const Snapshot& snapshot = document.snapshot;
    QStringList subtitle{device ? tagline(*device) : tagline(snapshot)};
    const QString when = snapshot.takenAt.toLocalTime().toString("yyyy-MM-dd HH:mm");
    if (!document.isLive())
        subtitle << (snapshot.isExample() ? tr("an example, measured %1") : tr("saved %1")).arg(when);
    else if (const Link link = document.link(); !link.isLive())
        subtitle = QStringList{link.state == Link::State::Connecting ? tr("Connecting…")
                                                                     : tr("%1 does not answer").arg(document.name())};
    else if (document.id.isOtherHost())
        subtitle << tr("live on %1").arg(document.name());
    else if (!device && document.session->machine().isProbing())
        subtitle = QStringList{tr("Asking the drivers…")};
    subtitle.removeAll(QString());
    const bool hasName = snapshot.host.text("host.name"_key) && !snapshot.isExample();
    const QString machineName = hasName ? snapshot.hostName() : document.name();
    m_title->setText(device ? numberedName(snapshot, *device) : machineName);
    m_subtitle->setText(subtitle.join(" · "));
}

void DetailPane::rebuildTabs()
{
    QList<Page*> suitable = m_pages;
    suitable.removeIf([this](const Page* page) { return !page->suits(m_selections); });
    if (suitable == m_offered)
        return;
    const QSignalBlocker quiet(m_tabs);
    while (m_tabs->count() > 0)
        m_tabs->removeTab(0);
    m_offered = suitable;
    for (const Page* page : std::as_const(m_offered))
        m_tabs->addTab(page->title());
    showPage(m_wantedPage);
}

} // namespace dieshot
