#include "ui/widgets/tree_view.h"

#include "ui/models/keyed_tree_model.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QLineEdit>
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
}

QLineEdit* TreeView::makeFilterBox(const QString& placeholder)
{
    auto* box = new QLineEdit;
    box->setPlaceholderText(placeholder);
    box->setAccessibleName(placeholder);
    box->setClearButtonEnabled(true);
    connect(box, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_filter->setFilterFixedString(text.trimmed());
        expandAll();
    });
    return box;
}

QModelIndex TreeView::fromSource(const QModelIndex& index) const
{
    return m_filter->mapFromSource(index);
}

void TreeView::keyPressEvent(QKeyEvent* event)
{
    if (!event->matches(QKeySequence::Copy) || !currentIndex().isValid()) {
        QTreeView::keyPressEvent(event);
        return;
    }
    QStringList cells;
    for (int column = 0; column < model()->columnCount(); ++column)
        cells << currentIndex().siblingAtColumn(column).data().toString();
    QGuiApplication::clipboard()->setText(cells.join(u'\t').trimmed());
}

void TreeView::rowsInserted(const QModelIndex& parent, int first, int last)
{
    QTreeView::rowsInserted(parent, first, last);
    if (parent.isValid() && model()->rowCount(parent) == last - first + 1)
        expand(parent);
    for (int row = first; row <= last; ++row)
        expandRecursively(model()->index(row, 0, parent));
}

} // namespace dieshot
