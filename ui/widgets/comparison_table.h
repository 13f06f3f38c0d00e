#pragma once

#include <QTableView>

namespace dieshot {

class ComparisonModel;

/// Shows a ComparisonModel, with headers that stay in place.
class ComparisonTable : public QTableView
{
    Q_OBJECT

public:
    explicit ComparisonTable(ComparisonModel* model);

public Q_SLOTS:
    /// The rows that have a selected cell, with their labels.
    void copy() const;
};

} // namespace dieshot
