#include "ui/pages/properties_page.h"

#include "ui/models/property_model.h"
#include "ui/widgets/tree_view.h"

#include <QLineEdit>
#include <QVBoxLayout>

namespace dieshot {

PropertiesPage::PropertiesPage() : Page("properties", tr("Properties"), Scope::Both), m_model(new PropertyModel(this))
{
    auto* view = new TreeView(m_model, tr("Properties"));
    const int letter = fontMetrics().averageCharWidth();
    view->setColumnWidth(PropertyModel::LabelColumn, 38 * letter);
    view->setColumnWidth(PropertyModel::ValueColumn, 28 * letter);
    view->setColumnWidth(PropertyModel::SourceColumn, 10 * letter);
    m_search = view->makeFilterBox(tr("Search properties"));
    QVBoxLayout* column = makeColumn();
    column->addWidget(m_search);
    column->addWidget(view);
}

void PropertiesPage::present(const Subject& subject)
{
    m_model->setProperties(subject.device ? subject.device->properties : subject.document.snapshot.host);
}

void PropertiesPage::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

} // namespace dieshot
