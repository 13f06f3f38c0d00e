#include "core/text/host_list.h"

#include <QRegularExpression>

namespace dieshot {
namespace {

const QString tooManyHosts = QString("it names more than %1 hosts").arg(mostListedHosts);

/// The numbers of "01-12,15", each as wide as the start of its range.
std::expected<QStringList, QString> numbersOfRanges(const QString& ranges)
{
    QStringList numbers;
    for (const QString& range : ranges.split(u',')) {
        const QStringList ends = range.split(u'-');
        bool hasFirst = false;
        bool hasLast = false;
        const qint64 first = ends.first().toUInt(&hasFirst);
        const qint64 last = ends.last().toUInt(&hasLast);
        if (!hasFirst || !hasLast || ends.size() > 2 || last < first)
            return std::unexpected(QString("\"%1\" is no rising range of numbers").arg(range));
        if (numbers.size() + last - first >= mostListedHosts)
            return std::unexpected(tooManyHosts);
        for (qint64 number = first; number <= last; ++number)
            numbers << QString::number(number).rightJustified(ends.first().size(), u'0');
    }
    return numbers;
}

std::expected<QStringList, QString> hostsOfPattern(const QString& pattern)
{
    // An address of IPv6 may stand in brackets too, and has colons.
    static const QRegularExpression brackets(R"(\[([\d,-]+)\])");
    QStringList hosts{QString()};
    qsizetype done = 0;
    for (const auto& match : brackets.globalMatch(pattern)) {
        const auto numbers = numbersOfRanges(match.captured(1));
        if (!numbers)
            return numbers;
        if (hosts.size() * numbers->size() > mostListedHosts)
            return std::unexpected(tooManyHosts);
        for (const QString& start : std::exchange(hosts, {})) {
            for (const QString& number : *numbers)
                hosts << start + pattern.mid(done, match.capturedStart() - done) + number;
        }
        done = match.capturedEnd();
    }
    for (QString& host : hosts)
        host += pattern.mid(done);
    return hosts;
}

} // namespace

std::expected<QStringList, QString> hostsInList(const QString& list)
{
    static const QRegularExpression item(R"((?:\[[\d,-]*\]|[^,\s])++)");
    QStringList hosts;
    for (const auto& match : item.globalMatch(list)) {
        const auto more = hostsOfPattern(match.captured());
        if (!more)
            return more;
        hosts << *more;
        if (hosts.size() > mostListedHosts)
            return std::unexpected(tooManyHosts);
    }
    return hosts;
}

bool isSameHost(const QString& one, const QString& other)
{
    const bool areBothFull = one.contains(u'.') && other.contains(u'.');
    const auto compared = [&](const QString& name) { return areBothFull ? name : name.section(u'.', 0, 0); };
    return compared(one).compare(compared(other), Qt::CaseInsensitive) == 0;
}

} // namespace dieshot
