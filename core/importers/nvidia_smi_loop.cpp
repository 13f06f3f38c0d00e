#include "core/importers/nvidia_smi_loop.h"

#include <QDateTime>
#include <QSet>

namespace dieshot::importers {
namespace {

constexpr qsizetype mostCards = 16;
/// In milliseconds. One sample's rows are stamped in turn, usually a few milliseconds apart.
constexpr qint64 shortestEvidentLoop = 190;
constexpr qint64 longestUsualQuery = 50;

/// The milliseconds between each row and the next; empty unless every row has a time.
QList<qint64> stepsBetween(const QStringList& timestamps)
{
    QList<qint64> steps;
    QDateTime before;
    for (const QString& text : timestamps) {
        const QDateTime time = QDateTime::fromString(text.simplified().replace(u'/', u'-') + u'Z', Qt::ISODateWithMs);
        if (!time.isValid())
            return {};
        if (before.isValid())
            steps << std::abs(before.msecsTo(time));
        before = time;
    }
    return steps;
}

/// The median of every `period`th step, from `first` on.
qint64 usualStep(const QList<qint64>& steps, qsizetype first, qsizetype period)
{
    QList<qint64> chosen;
    for (qsizetype i = first; i < steps.size(); i += period)
        chosen << steps[i];
    std::ranges::sort(chosen);
    return chosen[(chosen.size() - 1) / 2];
}

/// Whether the rows come in bursts of that many, with a far longer wait after each.
bool comeInBurstsOf(const QList<qint64>& steps, qsizetype rows)
{
    qint64 within = 0;
    for (qsizetype first = 0; first < rows - 1; ++first)
        within = std::max(within, usualStep(steps, first, rows));
    const qint64 between = usualStep(steps, rows - 1, rows);
    return within < shortestEvidentLoop && between > 4 * within && between >= longestUsualQuery;
}

} // namespace

std::expected<qsizetype, QString> rowsPerSample(const QStringList& timestamps)
{
    const QList<qint64> steps = stepsBetween(timestamps);
    for (qsizetype rows = 2; rows <= std::min(mostCards, (steps.size() + 1) / 2); ++rows) {
        if (comeInBurstsOf(steps, rows))
            return rows;
    }
    const qint64 usual = steps.isEmpty() ? 0 : usualStep(steps, 0, 1);
    const bool mayBeCards = timestamps.size() <= mostCards;
    if (usual >= (mayBeCards ? shortestEvidentLoop : longestUsualQuery))
        return 1;
    const bool hasUnreadTimes = steps.isEmpty() && QSet(timestamps.begin(), timestamps.end()).size() > 1;
    const bool hasAWait = !steps.isEmpty() && std::ranges::max(steps) >= shortestEvidentLoop;
    if (mayBeCards && usual < longestUsualQuery && !hasAWait && !hasUnreadTimes)
        return timestamps.size();
    return std::unexpected(
        QString(
            "its %1 rows may be cards or samples of a loop, and no column says which; add index or uuid to --query-gpu")
            .arg(timestamps.size()));
}

} // namespace dieshot::importers
