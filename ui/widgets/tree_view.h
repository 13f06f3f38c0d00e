#pragma once

#include "ui/base/search.h"

#include <QTreeView>

class QMenu;
class QSortFilterProxyModel;

namespace dieshot {

class KeyedTreeModel;

/// A view of a KeyedTreeModel that opens new branches, can be searched, and copies its text.
class TreeView : public QTreeView
{
    Q_OBJECT

public:
    TreeView(KeyedTreeModel* source, const QString& name);

    /// Keeps the rows that hold the text, in any case and any column, with their parents and children. Returns whether
    /// there are any.
    bool search(const QString& text, WithoutMatch otherwise);
    /// Shown while there is no row and no search.
    void setEmptyText(const QString& text) { m_emptyText = text; }
    /// Lets a click on a heading sort the rows. Until then they keep the model's order.
    void makeSortable();
    QModelIndex fromSource(const QModelIndex& index) const;

public Q_SLOTS:
    /// Copies the selected rows, each with the rows below it.
    void copy() const;

protected:
    /// Adds to the context menu of the current row.
    virtual void extendMenu(QMenu& /*menu*/) {}
    /// Whether a top row opens when it appears or gets its first children.
    virtual bool opensByItself(const QModelIndex& /*row*/) const { return true; }
    void contextMenuEvent(QContextMenuEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void rowsInserted(const QModelIndex& parent, int first, int last) override;

private:
    QString textOf(const QModelIndex& row) const;
    /// The text of the selected rows, or with `isWhole` of all.
    QStringList linesBelow(const QModelIndex& parent, bool isWhole) const;

    QSortFilterProxyModel* m_filter;
    QString m_searched;
    QString m_emptyText;
};

} // namespace dieshot
