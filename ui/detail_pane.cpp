#include "ui/detail_pane.h"

#include "core/analysis/summary.h"
#include "ui/pages/benchmarks_page.h"
#include "ui/pages/device_page.h"
#include "ui/pages/limits_page.h"
#include "ui/pages/machine_page.h"
#include "ui/pages/monitor_page.h"
#include "ui/pages/properties_page.h"
#include "ui/pages/software_page.h"
#include "ui/pages/topology_page.h"
#include "ui/theme.h"

#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>

namespace dieshot {

DetailPane::DetailPane(Workspace& workspace)
    : m_workspace(&workspace),
      m_title(theme::label(theme::TextRole::Title)),
      m_subtitle(theme::label(theme::TextRole::Dim)),
      m_tabs(new QTabBar),
      m_stack(new QStackedWidget),
      m_properties(new PropertiesPage)
{
    auto* machine = new MachinePage;
    connect(machine, &MachinePage::deviceChosen, this, &DetailPane::deviceChosen);
    auto* topology = new TopologyPage;
    connect(topology, &TopologyPage::deviceChosen, this, &DetailPane::deviceChosen);
    m_pages = {machine,
               new DevicePage(workspace.live().history()),
               m_properties,
               new MonitorPage(workspace.live().history()),
               new BenchmarksPage(workspace),
               new LimitsPage(workspace),
               new SoftwarePage,
               topology};
    for (Page* page : std::as_const(m_pages))
        m_stack->addWidget(page);

    m_tabs->setExpanding(false);
    m_tabs->setDocumentMode(true);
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
    column->addWidget(m_tabs);
    column->addWidget(m_stack, 1);

    connect(m_tabs, &QTabBar::currentChanged, this, &DetailPane::present);
    rebuildTabs();
}

void DetailPane::setSelection(const Selection& selection)
{
    m_selection = selection;
    rebuildTabs();
    present();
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

void DetailPane::searchProperties()
{
    showPage(m_properties->name());
    m_properties->focusSearch();
}

void DetailPane::present()
{
    const Document* document = m_workspace->document(m_selection.path);
    if (!document)
        return;
    const Snapshot& snapshot = document->snapshot;
    const Device* device = snapshot.device(m_selection.deviceId);
    if (!device && !m_selection.deviceId.isEmpty())
        return; // It has just gone, and the tree is about to select another.

    const bool isEmpty = document->isLive() && snapshot.host.all().isEmpty();
    QStringList subtitle{device ? tagline(*device) : tagline(snapshot)};
    if (!document->isLive())
        subtitle << tr("saved %1").arg(snapshot.takenAt.toLocalTime().toString("yyyy-MM-dd HH:mm"));
    else if (!device && m_workspace->live().isProbing())
        subtitle = QStringList{tr("Asking the drivers…")};
    subtitle.removeAll(QString());
    const QString machineName = isEmpty ? tr("This machine") : snapshot.hostName();
    m_title->setText(device ? device->displayName() : machineName);
    m_subtitle->setText(subtitle.join(" · "));

    Page* page = m_offered[m_tabs->currentIndex()];
    page->present({*document, device});
    m_stack->setCurrentWidget(page);
}

void DetailPane::rebuildTabs()
{
    QList<Page*> suitable = m_pages;
    suitable.removeIf([this](const Page* page) { return !page->suits(m_selection); });
    if (suitable == m_offered)
        return;
    const QString wanted = currentPageName();
    const QSignalBlocker quiet(m_tabs);
    while (m_tabs->count() > 0)
        m_tabs->removeTab(0);
    m_offered = suitable;
    for (const Page* page : std::as_const(m_offered))
        m_tabs->addTab(page->title());
    showPage(wanted);
}

} // namespace dieshot
