#include "core/record/file_tree.h"

#include "core/model/host_ids.h"

#include <QDir>
#include <QRegularExpression>

namespace dieshot::record {
namespace {

bool isClientStatistics(const QString& path)
{
    static const QRegularExpression statistics(R"(^proc/\d+/fdinfo/\d+$)");
    return path.contains(statistics);
}

/// Outside sysfs only these are kept. The rest of /proc tells who runs what.
bool mayBeShared(const QString& path)
{
    static const QRegularExpression known(
        "^(sys(/.*)?|dev(/(kfd|nvidia[^/]*|dri/[^/]*))?|proc(/sys/kernel/osrelease)?)$");
    return path.contains(known) || isClientStatistics(path) || containerMarks().contains(path);
}

/// A client can give itself a name, and the lines that are not the driver's are of no use.
QByteArray driverStatisticsIn(const QByteArray& content)
{
    QByteArray kept;
    for (const QByteArray& line : content.split('\n')) {
        if (line.startsWith("drm-") && !line.startsWith("drm-client-name"))
            kept += line + '\n';
    }
    return kept;
}

class TreeBuilder
{
public:
    explicit TreeBuilder(const QString& sysfs)
        : m_sysfs(QFileInfo(sysfs).canonicalFilePath()), m_root(m_sysfs.section(u'/', 0, -2))
    {
    }

    void add(const TracedPath& traced)
    {
        const QString real = follow(traced.path, 0);
        const QString path = inTree(real);
        const QFileInfo file(real);
        if (!mayBeShared(path) || (!traced.wasRead() && !file.exists()) || m_tree.value(path).read.wasRead())
            return;
        TreeEntry& entry = m_tree[path];
        entry = {.read = traced, .isFolder = file.isDir()};
        if (isClientStatistics(path) && traced.content) {
            entry.read.content = driverStatisticsIn(*traced.content);
            const QString opened = QFileInfo(QString(real).replace("/fdinfo/", "/fd/")).symLinkTarget();
            entry.node = opened.startsWith(u"/dev/dri/") ? opened.section(u'/', -1) : QString("closed");
        }
    }

    const FileTree& tree() const { return m_tree; }

private:
    /// Empty for a path outside the root.
    QString inTree(const QString& real) const
    {
        if (real == m_sysfs || real.startsWith(m_sysfs + u'/'))
            return "sys" + real.mid(m_sysfs.size());
        return real.startsWith(m_root + u'/') ? real.mid(m_root.size() + 1) : QString();
    }

    /// Resolves the path as the kernel does, and keeps each link and folder of sysfs on the way. Neither runs a
    /// driver's code, so this cannot hang.
    QString follow(const QString& path, int depth)
    {
        constexpr int mostLinks = 16;
        QString real;
        for (const QString& part : path.split(u'/', Qt::SkipEmptyParts)) {
            real = part == u".." ? real.section(u'/', 0, -2) : QDir::cleanPath(real + u'/' + part);
            const QString own = inTree(real);
            const bool isInSysfs = own.startsWith(u"sys/");
            if (const QFileInfo file(real); file.isSymLink() && depth < mostLinks) {
                real = follow(file.symLinkTarget(), depth + 1);
                // A partial copy of sysfs has links that lead out of it. Only their last part means something.
                const QString target = inTree(real);
                if (isInSysfs)
                    m_tree[own].link = target.startsWith(u"sys/") ? target : "absent/" + real.section(u'/', -1);
            } else if (isInSysfs && file.isDir()) {
                m_tree[own].isFolder = true;
            }
        }
        return real;
    }

    QString m_sysfs;
    QString m_root;
    FileTree m_tree;
};

} // namespace

FileTree fileTreeOf(const QList<TracedPath>& paths, const QString& sysfs)
{
    TreeBuilder builder(sysfs);
    for (const TracedPath& path : paths)
        builder.add(path);
    return builder.tree();
}

} // namespace dieshot::record
