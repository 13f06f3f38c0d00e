#include "core/text/spelling.h"

#include <numeric>

namespace dieshot {
namespace {

/// How many letters must be added, dropped, replaced or swapped with a neighbour to turn one word into the other.
qsizetype editDistance(const QString& one, const QString& other)
{
    QList<qsizetype> row(other.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    QList<qsizetype> above;
    for (qsizetype i = 1; i <= one.size(); ++i) {
        const QList<qsizetype> twoAbove = std::exchange(above, row);
        row[0] = i;
        for (qsizetype j = 1; j <= other.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (one[i - 1] == other[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1])
                row[j] = std::min(row[j], twoAbove[j - 2] + 1);
        }
    }
    return row.last();
}

} // namespace

QString closestWord(const QString& typed, const QStringList& known)
{
    const QString word = typed.toLower().remove(u'-');
    // Beyond one slip in three letters, a suggestion would more often mislead than help.
    qsizetype fewest = word.size() / 3 + 1;
    QString closest;
    for (const QString& each : known) {
        const QString candidate = each.toLower().remove(u'-');
        const bool isCutShort = word.size() >= 3 && candidate.size() > word.size() && candidate.startsWith(word);
        if (const qsizetype slips = isCutShort ? 1 : editDistance(word, candidate); slips < fewest) {
            fewest = slips;
            closest = each;
        }
    }
    return closest;
}

QString notOneOf(const QString& typed, const QStringList& known)
{
    return QString("\"%1\" is not one of %2").arg(typed, known.join(", ")) + didYouMean(closestWord(typed, known));
}

QString didYouMean(const QString& suggestion)
{
    return suggestion.isEmpty() ? QString() : "; did you mean " + suggestion + u'?';
}

} // namespace dieshot
