#include "ui/widgets/comparison_table.h"

#include "ui/base/copying.h"
#include "ui/base/theme.h"
#include "ui/models/comparison_model.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <set>

namespace dieshot {
namespace {

constexpr int padding = 10;

void drawElided(QPainter& painter, const QRect& area, const QString& text, const QColor& colour, bool isBold = false)
{
    QFont font = QApplication::font();
    font.setBold(isBold);
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
}

/// Flat, so that the labels read as the table's first column.
class Header : public QHeaderView
{
public:
    Header(Qt::Orientation orientation, QWidget* parent) : QHeaderView(orientation, parent)
    {
        viewport()->setBackgroundRole(QPalette::Base);
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        QHeaderView::paintEvent(event);
        if (orientation() == Qt::Vertical) // The style would paint the room below the last row grey.
            QPainter(viewport()).fillRect(0, length() - offset(), width(), height(), palette().base());
    }

    void paintSection(QPainter* painter, const QRect& area, int section) const override
    {
        const QString text = model()->headerData(section, orientation()).toString();
        const bool isHeading = orientation() == Qt::Horizontal
            || model()->headerData(section, orientation(), ComparisonModel::IsHeadingRole).toBool();
        const QColor ink = palette().color(QPalette::Text);
        painter->save();
        painter->fillRect(area, isHeading ? palette().alternateBase() : palette().base());
        const QRect inner = area.adjusted(isHeading ? padding : 2 * padding, 0, -padding, 0);
        if (orientation() == Qt::Vertical) {
            drawElided(*painter, inner, text, ink, isHeading);
        } else {
            drawElided(*painter, inner.adjusted(0, 5, 0, -area.height() / 2), text.section(u'\n', 0, -2), ink, true);
            drawElided(*painter, inner.adjusted(0, area.height() / 2, 0, -5), text.section(u'\n', -1),
                       theme::dim(palette()));
            painter->fillRect(area.left(), area.bottom(), area.width(), 1, theme::faint(palette()));
        }
        painter->restore();
    }
};

class CellDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QPalette& palette = option.palette;
        const QColor base = palette.color(index.data(ComparisonModel::IsHeadingRole).toBool() ? QPalette::AlternateBase
                                                                                              : QPalette::Base);
        painter->save();
        painter->fillRect(option.rect,
                          option.state.testFlag(QStyle::State_Selected)
                              ? theme::blend(palette.color(QPalette::Highlight), base, 0.78F)
                              : base);

        const auto standing = static_cast<Standing>(index.data(ComparisonModel::StandingRole).toInt());
        const QColor tone
            = QMap<Standing, QColor>{{Standing::Better, theme::good(palette)}, {Standing::Worse, theme::bad(palette)}}
                  .value(standing, theme::dim(palette));
        const QString mark = index.data(ComparisonModel::StandingTextRole).toString();
        const QRect inner = option.rect.adjusted(padding, 0, -padding, 0);
        const int markWidth = mark.isEmpty() ? 0 : option.fontMetrics.horizontalAdvance(mark) + padding;
        const QString text
            = option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, inner.width() - markWidth);
        drawElided(*painter, inner, text,
                   index.data(ComparisonModel::IsMissingRole).toBool() ? theme::dim(palette)
                                                                       : palette.color(QPalette::Text));
        // In a column of their own, where the value leaves room for that.
        const int usualStart = std::min(option.fontMetrics.horizontalAdvance("000.00 TFLOP/s") + padding,
                                        inner.width() - markWidth + padding);
        drawElided(
            *painter,
            inner.adjusted(std::max(usualStart, option.fontMetrics.horizontalAdvance(text) + padding), 0, padding, 0),
            mark, tone);

        if (const QVariant share = index.data(ComparisonModel::ShareRole); share.isValid())
            painter->fillRect(inner.left(), inner.bottom() - 3, qRound(share.toDouble() * std::min(inner.width(), 200)),
                              3, theme::blend(theme::accent(palette), base, 0.45F));
        painter->restore();
    }
};

} // namespace

ComparisonTable::ComparisonTable(ComparisonModel* model)
{
    setHorizontalHeader(new Header(Qt::Horizontal, this));
    setVerticalHeader(new Header(Qt::Vertical, this));
    setModel(model);
    setItemDelegate(new CellDelegate(this));
    setAccessibleName(tr("Comparison"));
    setShowGrid(false);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setHorizontalScrollMode(ScrollPerPixel);
    auto* cover = new QWidget(findChild<QAbstractButton*>()); // The corner would look like a button.
    cover->setBackgroundRole(QPalette::AlternateBase);
    cover->setAutoFillBackground(true);

    const int letter = fontMetrics().averageCharWidth();
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setMinimumSectionSize(24 * letter);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setFixedHeight(2 * fontMetrics().height() + 14);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 12);
    verticalHeader()->setFixedWidth(40 * letter);
    cover->resize(verticalHeader()->width(), horizontalHeader()->height());
}

void ComparisonTable::copy() const
{
    std::set<int> rows;
    for (const QModelIndex& index : selectedIndexes())
        rows.insert(index.row());
    QStringList lines;
    for (const int row : rows) {
        QStringList cells{model()->headerData(row, Qt::Vertical).toString()};
        for (int column = 0; column < model()->columnCount(); ++column)
            cells << model()->index(row, column).data().toString();
        lines << tabSeparated(cells).trimmed();
    }
    if (!lines.isEmpty())
        QGuiApplication::clipboard()->setText(lines.join(u'\n'));
}

} // namespace dieshot
