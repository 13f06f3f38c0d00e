#include "ui/widgets/card_table.h"

#include "ui/base/copying.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QScrollBar>

namespace dieshot {

using namespace inventory;

CardTable::CardTable() : m_model(new CardTableModel(this))
{
    setModel(m_model);
    setAccessibleName(tr("Cards"));
    setSelectionBehavior(SelectRows);
    setEditTriggers(DoubleClicked | EditKeyPressed | AnyKeyPressed);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setResizeContentsPrecision(100);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
}

void CardTable::setCards(const QList<Card>& cards, const QList<Field>& columns)
{
    m_afterEditing = {cards, columns};
    if (state() == EditingState)
        return;
    m_afterEditing.reset();

    QSet<CardId> selected;
    for (const Card& card : selectedCards())
        selected << card.id;
    const CardId current = m_model->cards().value(currentIndex().row()).id;
    const int column = currentIndex().column();
    const QPoint place(horizontalScrollBar()->value(), verticalScrollBar()->value());
    const bool hasSameColumns = std::ranges::equal(columns, m_model->columns(), {}, &Field::name, &Field::name);

    m_model->setCards(cards, columns);
    QItemSelection rows;
    for (int row = 0; row < m_model->rowCount(); ++row) {
        const CardId id = m_model->cards()[row].id;
        if (selected.contains(id))
            rows.select(m_model->index(row, 0), m_model->index(row, m_model->columnCount() - 1));
        if (id == current)
            selectionModel()->setCurrentIndex(m_model->index(row, column), QItemSelectionModel::NoUpdate);
    }
    selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
    constexpr int widest = 220; // The id and four such columns fit into the window's usual width.
    for (int each = 0; each < m_model->columnCount(); ++each) {
        const int needed
            = std::min(widest, std::max(sizeHintForColumn(each) + 10, horizontalHeader()->sectionSizeHint(each)));
        setColumnWidth(each, hasSameColumns ? std::max(needed, columnWidth(each)) : needed);
    }
    updateGeometries();
    horizontalScrollBar()->setValue(place.x());
    verticalScrollBar()->setValue(place.y());
}

QList<Card> CardTable::selectedCards() const
{
    QList<int> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            rows << row;
    }
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    QList<Card> cards;
    for (const int row : std::as_const(rows))
        cards << m_model->cards()[row];
    return cards;
}

void CardTable::copy() const
{
    QString text;
    for (const Card& card : selectedCards()) {
        QStringList cells;
        for (const Field& field : m_model->columns())
            cells << field.textOf(card);
        text += tabSeparated(cells) + u'\n';
    }
    QGuiApplication::clipboard()->setText(text);
}

void CardTable::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint)
{
    QTableView::closeEditor(editor, hint);
    if (const auto waiting = m_afterEditing)
        setCards(waiting->first, waiting->second);
}

} // namespace dieshot
