#pragma once

#include "core/model/properties.h"
#include "ui/models/keyed_tree_model.h"

namespace dieshot {

/// Every property under its group, with its value, source and help.
class PropertyModel : public KeyedTreeModel
{
    Q_OBJECT

public:
    enum Column { LabelColumn, ValueColumn, SourceColumn, HelpColumn };

    explicit PropertyModel(QObject* parent);

    void setProperties(const Properties& properties);
};

} // namespace dieshot
