#include "ui/pages/properties_page.h"

#include "core/present/conclusions.h"
#include "ui/models/property_model.h"
#include "ui/widgets/tree_view.h"

#include <QHeaderView>
#include <QSettings>
#include <QVBoxLayout>

namespace dieshot {

PropertiesPage::PropertiesPage()
    : Page("properties", tr("Properties"), Scope::Both),
      m_model(new PropertyModel(this)),
      m_view(new TreeView(m_model, tr("Properties")))
{
    const auto widthFor = [this](const QString& text) { return fontMetrics().horizontalAdvance(text) + 24; };
    m_view->setColumnWidth(PropertyModel::LabelColumn,
                           widthFor("Theoretical FP16 Tensor Core rate") + 2 * m_view->indentation());
    m_view->setColumnWidth(PropertyModel::ValueColumn, widthFor("GPU-00000000-0000-0000-0000-000000000000"));
    m_view->setColumnWidth(PropertyModel::SourceColumn, widthFor("levelzero"));
    makeColumn()->addWidget(m_view);
}

void PropertiesPage::present(const PageContext& context)
{
    const Properties& properties = context.device ? context.device->properties : context.document.snapshot.host;
    m_model->setProperties(properties);
    const auto hasValue = [](const QList<Reading>& readings) { return readings.first().outcome.has_value(); };
    const qsizetype known = std::ranges::count_if(properties.all(), hasValue);
    const qsizetype all = properties.all().size();
    setConclusion({known == all
                       ? tr("All %1 properties have a value.").arg(all)
                       : tr("%1 of %2 properties have a value. The others show the reason.").arg(known).arg(all)});
}

bool PropertiesPage::search(const QString& text, WithoutMatch otherwise)
{
    m_view->search(text, otherwise);
    return true;
}

void PropertiesPage::restore(const QSettings& settings)
{
    m_view->header()->restoreState(settings.value("properties/header").toByteArray());
}

void PropertiesPage::remember(QSettings& settings) const
{
    settings.setValue("properties/header", m_view->header()->saveState());
}

} // namespace dieshot
