#pragma once

#include <QTreeView>

class QLineEdit;
class QSortFilterProxyModel;

namespace dieshot {

class KeyedTreeModel;

/// A view of a KeyedTreeModel that opens new branches, can be filtered, and copies whole rows.
class TreeView : public QTreeView
{
    Q_OBJECT

public:
    TreeView(KeyedTreeModel* source, const QString& name);

    /// A box whose text filters this view, in any case and any column. A match keeps its parents and children.
    QLineEdit* makeFilterBox(const QString& placeholder);
    QModelIndex fromSource(const QModelIndex& index) const;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void rowsInserted(const QModelIndex& parent, int first, int last) override;

private:
    QSortFilterProxyModel* m_filter;
};

} // namespace dieshot
