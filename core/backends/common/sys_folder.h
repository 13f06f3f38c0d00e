#pragma once

#include "core/model/reading.h"

#include <QMap>

namespace dieshot {

/// A folder of the kernel's small text files. Parsing ignores the locale, and a reason names the file.
class SysFolder
{
public:
    explicit SysFolder(QString path = {}) : m_path(std::move(path)) {}

    const QString& path() const { return m_path; }
    QString name() const { return m_path.section(u'/', -1); }
    SysFolder operator/(const QString& child) const { return SysFolder(m_path + u'/' + child); }

    bool exists() const;
    bool has(const QString& child) const { return (*this / child).exists(); }
    /// This folder with links followed.
    SysFolder resolved() const;
    SysFolder parent() const { return SysFolder(m_path.section(u'/', 0, -2)); }
    /// The last part of what the link `child` points to; empty if it is no link.
    QString linkName(const QString& child) const;

    QList<SysFolder> children() const;
    /// The children named `prefix` and a number, such as card10, in the order of their numbers.
    QList<SysFolder> numbered(const QString& prefix = {}) const;

    Maybe<QByteArray> bytes(const QString& file) const;
    /// The file's text without surrounding space and padding.
    Maybe<QString> text(const QString& file) const;
    /// Decimal, or hexadecimal after 0x.
    Maybe<qint64> integer(const QString& file) const;
    /// Lines of a name, `separator` and a value; empty if the file cannot be read.
    QMap<QString, QString> fields(const QString& file, QChar separator) const;

private:
    QString m_path;
};

/// The folder that holds `sysfs`, and with it dev and proc. For a copy of sysfs, that is the root of the copy.
inline SysFolder rootOf(const SysFolder& sysfs)
{
    return sysfs.resolved().parent();
}

/// The bytes that a line of the file meminfo in `proc` states, such as MemAvailable.
Maybe<double> meminfoBytes(const SysFolder& proc, const QString& name);

} // namespace dieshot
