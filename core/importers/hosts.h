#pragma once

#include <QStringList>

/// Takes apart the output of several hosts, as pdsh, clush, ansible and people's own loops join it.
namespace dieshot::importers {

struct HostText
{
    /// Empty for the lines that are of no host, and where only a number tells the hosts apart.
    QString host;
    QString text;
};

/// Returns the text without the ">" marks that quote it in mail or in a forum.
QString unquoted(const QString& text);

/// Where most lines start with "host: ", each host's lines. Otherwise nothing.
QList<HostText> splitByPrefixes(const QString& text);
/// The blocks that dshbak, clush -b and ansible print. A block for several hosts is given for each.
QList<HostText> splitByBanners(const QString& text);
/// The parts below lines such as "== ws01 ==", where there are several. They may be mere headings.
QList<HostText> splitByHeadings(const QString& text);

} // namespace dieshot::importers
