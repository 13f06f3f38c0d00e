#include "core/backends/stack/packages.h"

#include "core/backends/stack/places.h"

#include <QRegularExpression>

namespace dieshot::stack {

QString Package::upstreamVersion() const
{
    static const QRegularExpression number(R"(^(?:\d+:)?(\d+(?:\.\d+){0,2}))");
    return number.match(version).captured(1);
}

std::optional<Package> packageOf(const QString& path, const QStringList& names)
{
    for (const QString& pattern : path.startsWith(u"/usr/") ? names : QStringList()) {
        for (const QString& list : expand("/var/lib/dpkg/info/" + pattern + "*.list")) {
            if (!textOf(list).split(u'\n').contains(path))
                continue;
            static const QString status = u'\n' + textOf("/var/lib/dpkg/status");
            const QString name = list.section(u'/', -1).chopped(5).section(u':', 0, 0);
            const qsizetype start = status.indexOf("\nPackage: " + name + u'\n');
            const QString record = status.mid(start, status.indexOf("\n\n", start + 1) - start);
            const QString version = record.section("\nVersion: ", 1, 1).section(u'\n', 0, 0);
            if (start >= 0 && !version.isEmpty())
                return Package{name, version};
        }
    }
    return std::nullopt;
}

} // namespace dieshot::stack
