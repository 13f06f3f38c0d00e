#include "ui/pages/topology_page.h"

#include "core/present/conclusions.h"
#include "core/present/topology_sections.h"
#include "ui/widgets/table_panel.h"
#include "ui/widgets/topology_view.h"

#include <QVBoxLayout>

namespace dieshot {

TopologyPage::TopologyPage()
    : Page("topology", tr("Topology"), Scope::Machine), m_picture(new TopologyView), m_tableColumn(new QVBoxLayout)
{
    QVBoxLayout* column = makeScrollingColumn();
    column->addWidget(m_picture);
    column->addLayout(m_tableColumn);
    column->addStretch();
    connect(m_picture, &TopologyView::cardClicked, this, &TopologyPage::deviceChosen, Qt::QueuedConnection);
}

void TopologyPage::present(const PageContext& context)
{
    const Snapshot& snapshot = context.document.snapshot;
    setConclusion(topologyConclusion(snapshot));

    const std::vector<TopologyNode> tree = topologyTree(snapshot);
    m_picture->setTopology(tree, directLinks(snapshot));
    m_picture->setHidden(tree.empty());

    const QList<Section> tables = topologySections(snapshot);
    resizeRun(m_tables, tables.size(), [this] {
        auto* panel = new TablePanel;
        m_tableColumn->addWidget(panel);
        return panel;
    });
    for (qsizetype i = 0; i < tables.size(); ++i)
        m_tables[i]->setSection(tables[i]);
}

} // namespace dieshot
