#include "ui/widgets/tree_view.h"

#include "ui/base/copying.h"
#include "ui/base/theme.h"
#include "ui/models/keyed_tree_model.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QSortFilterProxyModel>
#include <QStyledItemDelegate>

namespace dieshot {
namespace {

class RoomyDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return {QStyledItemDelegate::sizeHint(option, index).width() + 14, option.fontMetrics.height() + 10};
    }
};

} // namespace

TreeView::TreeView(KeyedTreeModel* source, const QString& name) : m_filter(new QSortFilterProxyModel(this))
{
    m_filter->setSourceModel(source);
    m_filter->setFilterRole(KeyedTreeModel::SearchRole);
    m_filter->setFilterCaseSensitivity(Qt::CaseInsensitive);
    m_filter->setRecursiveFilteringEnabled(true);
    m_filter->setAutoAcceptChildRows(true);
    QTreeView::setModel(m_filter);
    setAccessibleName(name);
    setItemDelegate(new RoomyDelegate(this));
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setIndentation(16);
    setSelectionMode(ExtendedSelection);
}

bool TreeView::search(const QString& text, WithoutMatch otherwise)
{
    const QAbstractItemModel* source = m_filter->sourceModel();
    const bool isFound = !text.isEmpty() && source->rowCount() > 0
        && !source
                ->match(source->index(0, 0), KeyedTreeModel::SearchRole, text, 1,
                        Qt::MatchContains | Qt::MatchRecursive)
                .isEmpty();
    const QString wanted = isFound || otherwise == WithoutMatch::ShowNothing ? text : QString();
    if (std::exchange(m_searched, wanted) != wanted) {
        m_filter->setFilterFixedString(wanted);
        expandAll();
    }
    return isFound;
}

void TreeView::makeSortable()
{
    m_filter->setSortRole(KeyedTreeModel::SortRole);
    m_filter->setSortCaseSensitivity(Qt::CaseInsensitive);
    header()->setSortIndicator(-1, Qt::DescendingOrder);
    setSortingEnabled(true);
}

QModelIndex TreeView::fromSource(const QModelIndex& index) const
{
    return m_filter->mapFromSource(index);
}

QString TreeView::textOf(const QModelIndex& row) const
{
    QStringList cells;
    for (int column = 0; column < model()->columnCount(); ++column)
        cells << row.siblingAtColumn(column).data().toString();
    return tabSeparated(cells).trimmed();
}

QStringList TreeView::linesBelow(const QModelIndex& parent, bool isWhole) const
{
    QStringList lines;
    for (int place = 0; place < model()->rowCount(parent); ++place) {
        const QModelIndex row = model()->index(place, 0, parent);
        const bool isTaken = isWhole || selectionModel()->isSelected(row)
            || (row == currentIndex().siblingAtColumn(0) && !selectionModel()->hasSelection());
        if (isTaken)
            lines << textOf(row);
        lines << linesBelow(row, isTaken);
    }
    return lines;
}

void TreeView::copy() const
{
    if (const QStringList lines = linesBelow({}, false); !lines.isEmpty())
        QGuiApplication::clipboard()->setText(lines.join(u'\n'));
}

void TreeView::contextMenuEvent(QContextMenuEvent* event)
{
    if (!currentIndex().isValid())
        return;
    const bool isByMouse = event->reason() == QContextMenuEvent::Mouse;
    const QModelIndex cell = isByMouse && indexAt(event->pos()).isValid() ? indexAt(event->pos()) : currentIndex();
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("&Copy cell"), [text = cell.data().toString()] { QGuiApplication::clipboard()->setText(text); });
    menu->addAction(tr("Copy selected &rows"), this, &TreeView::copy);
    menu->addAction(tr("Copy &all"), this,
                    [this] { QGuiApplication::clipboard()->setText(linesBelow({}, true).join(u'\n') + u'\n'); });
    extendMenu(*menu);
    menu->popup(isByMouse ? event->globalPos() : viewport()->mapToGlobal(visualRect(cell).bottomLeft()));
}

void TreeView::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(theme::dim(palette()));
    painter.drawText(viewport()->rect(), Qt::AlignCenter,
                     m_searched.isEmpty() ? m_emptyText : tr("Nothing matches the search."));
}

void TreeView::rowsInserted(const QModelIndex& parent, int first, int last)
{
    QTreeView::rowsInserted(parent, first, last);
    if (parent.isValid() && model()->rowCount(parent) == last - first + 1
        && (parent.parent().isValid() || opensByItself(parent)))
        expand(parent);
    for (int row = first; row <= last; ++row) {
        const QModelIndex index = model()->index(row, 0, parent);
        if (model()->hasChildren(index) && (parent.isValid() || opensByItself(index)))
            expandRecursively(index);
    }
}

} // namespace dieshot
