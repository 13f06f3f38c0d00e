#include "ui/models/comparison_model.h"

#include "core/present/summary.h"
#include "ui/base/theme.h"

namespace dieshot {
namespace {

std::optional<double> numberOf(const ComparisonCell& cell)
{
    return cell.reading.outcome ? cell.reading.outcome->number() : std::nullopt;
}

QString textOf(const ComparisonRow& row, const ComparisonCell& cell)
{
    const bool needsRemark = !cell.reading.detail().isEmpty() && (!cell.reading.outcome || row.isBenchmark());
    return needsRemark
        ? valueText(row, cell) + (cell.reading.outcome ? QString(" ⚠ ") : QString(": ")) + cell.reading.detail()
        : valueText(row, cell);
}

QString spokenTextOf(const ComparisonRow& row, const ComparisonCell& cell)
{
    const QMap<Standing, QString> words{{Standing::Better, ComparisonModel::tr("better than the baseline")},
                                        {Standing::Worse, ComparisonModel::tr("worse than the baseline")}};
    return textOf(row, cell) + (words.contains(cell.standing) ? ", " + words[cell.standing] : QString());
}

/// Among many columns the odd one may be out of view, so the label names it.
QString labelOf(const ComparisonRow& row, const Comparison& comparison)
{
    constexpr qsizetype columnsInView = 4;
    QStringList odd;
    for (qsizetype i = 0; row.cells.size() > columnsInView && (row.differs || row.leads) && i < row.cells.size(); ++i) {
        if (row.cells[i].standing != Standing::Same)
            odd << comparison.columns[i].shortName;
    }
    return odd.isEmpty() || odd.size() > 2 ? row.info.label : row.info.label + " → " + odd.join(", ");
}

} // namespace

QList<ComparisonRow> ComparisonModel::withHeadings(const QList<ComparisonRow>& rows)
{
    QList<ComparisonRow> all;
    for (const ComparisonRow& row : rows) {
        if (all.isEmpty() || all.last().group != row.group)
            all << ComparisonRow{{u'\n' + row.group, row.group}, row.group, {}};
        all << row;
    }
    return all;
}

void ComparisonModel::setComparison(const Comparison& comparison)
{
    if (comparison.columns.size() != m_comparison.columns.size()) {
        beginResetModel();
        m_comparison = comparison;
        m_rows = withHeadings(comparison.rows);
        endResetModel();
        return;
    }
    m_comparison = comparison;
    updateRows(withHeadings(comparison.rows));
    if (columnCount() > 0)
        Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
}

void ComparisonModel::updateRows(const QList<ComparisonRow>& rows)
{
    auto unmatched = rows.begin();
    for (int row = 0; row < m_rows.size();) {
        const auto match = std::find_if(unmatched, rows.end(), [&](const ComparisonRow& each) {
            return each.info.key == m_rows[row].info.key && each.group == m_rows[row].group;
        });
        if (match != rows.end()) {
            unmatched = match + 1;
            ++row;
            continue;
        }
        beginRemoveRows({}, row, row);
        m_rows.remove(row);
        endRemoveRows();
    }
    for (int row = 0; row < rows.size(); ++row) {
        if (row == m_rows.size() || m_rows[row].info.key != rows[row].info.key) {
            beginInsertRows({}, row, row);
            m_rows.insert(row, rows[row]);
            endInsertRows();
        } else if (std::exchange(m_rows[row], rows[row]).cells != rows[row].cells) {
            Q_EMIT dataChanged(index(row, 0), index(row, columnCount() - 1));
            Q_EMIT headerDataChanged(Qt::Vertical, row, row);
        }
    }
}

int ComparisonModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int ComparisonModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_comparison.columns.size());
}

QVariant ComparisonModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const ComparisonRow& row = m_rows[index.row()];
    if (row.cells.isEmpty())
        return role == IsHeadingRole ? true : QVariant();
    const ComparisonCell& cell = row.cells[index.column()];
    switch (role) {
    case Qt::DisplayRole:
        return cell.reading.outcome ? textOf(row, cell) : QString("–");
    case Qt::AccessibleTextRole:
        return spokenTextOf(row, cell);
    case Qt::ToolTipRole:
        return theme::toolTip(spokenTextOf(row, cell) + u'\n' + tr("Source: %1").arg(cell.reading.source));
    case StandingTextRole:
        return standingText(cell);
    case StandingRole:
        return std::to_underlying(cell.standing);
    case IsMissingRole:
        return !cell.reading.outcome;
    case ShareRole:
        return row.isBenchmark() && numberOf(cell) > 0
            ? QVariant(*numberOf(cell) / *numberOf(std::ranges::max(row.cells, {}, numberOf)))
            : QVariant();
    default:
        return {};
    }
}

QVariant ComparisonModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (section < 0 || section >= (orientation == Qt::Horizontal ? columnCount() : rowCount()))
        return {};
    if (orientation == Qt::Vertical) {
        const ComparisonRow& row = m_rows[section];
        if (role == IsHeadingRole)
            return row.cells.isEmpty();
        if (role == Qt::ToolTipRole)
            return theme::toolTip(row.cells.isEmpty() ? QString() : row.info.key + u'\n' + row.info.help);
        return role == Qt::DisplayRole ? labelOf(row, m_comparison) : QVariant();
    }
    const ComparedItem& column = m_comparison.columns[section];
    const QString origin = section == m_comparison.baseline ? tr("★ %1").arg(column.origin) : column.origin;
    if (role == Qt::ToolTipRole)
        return theme::toolTip(column.name() + u'\n' + origin + u'\n'
                              + tr("★ marks the baseline. Click a column's header to choose another."));
    return role == Qt::DisplayRole ? (column.device() ? shortName(column.name()) : column.name()) + u'\n' + origin
                                   : QVariant();
}

} // namespace dieshot
