#include "core/model/embedded_snapshots.h"

#include "core/model/snapshot_format.h"

namespace dieshot {
namespace {

constexpr QByteArrayView opening(R"(<script type="application/json" class="dieshot-snapshot">)");
constexpr QByteArrayView closing("</script>");

} // namespace

QByteArray embedded(QByteArray json)
{
    // In JSON a "<" can stand only within a text, where its escape means the same. Without it, no text ends the
    // element.
    return opening.toByteArray() + json.replace('<', "\\u003c") + closing.toByteArray() + '\n';
}

bool isReport(const QByteArray& start)
{
    return start.left(4096).contains(R"(<meta name="generator" content="dieshot )");
}

std::expected<QList<Snapshot>, QString> snapshotsInReport(const QByteArray& html)
{
    QList<Snapshot> snapshots;
    if (!html.contains("</html>"))
        return std::unexpected(QString("the report is cut off"));
    for (qsizetype start = html.indexOf(opening); start >= 0; start = html.indexOf(opening, start)) {
        start += opening.size();
        const auto snapshot = parseSnapshot(html.mid(start, html.indexOf(closing, start) - start));
        if (!snapshot)
            return std::unexpected("the report's snapshot: " + snapshot.error());
        snapshots << *snapshot;
    }
    if (snapshots.isEmpty())
        return std::unexpected(
            QString("the page holds no snapshot: it is an inventory's table or an early report, or a "
                    "mail program has taken its data out"));
    return snapshots;
}

} // namespace dieshot
