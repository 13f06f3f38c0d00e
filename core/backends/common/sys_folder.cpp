#include "core/backends/common/sys_folder.h"

#include "core/backends/common/trace.h"
#include "core/model/units.h"
#include "core/platform/parent_link.h"

#include <QDir>

#include <cerrno>
#include <cstdio>
#include <memory>

namespace dieshot {
namespace {

/// Enough for /proc/cpuinfo's first processors; it ends the reading of an endless file.
constexpr qsizetype mostBytes = 1 << 16;

Missing fileError(const QString& path, int error)
{
    trace::noteError(path, error);
    const QString detail = path + ": " + qt_error_string(error);
    if (error == EACCES || error == EPERM)
        return {Absence::Denied, detail};
    const bool isNotOffered
        = error == ENOENT || error == ENOTDIR || error == EOPNOTSUPP || error == ENODATA || error == EINVAL;
    return {isNotOffered ? Absence::Unsupported : Absence::Failed, detail};
}

} // namespace

bool SysFolder::exists() const
{
    trace::notePath(m_path);
    return QFileInfo::exists(m_path);
}

SysFolder SysFolder::resolved() const
{
    trace::notePath(m_path);
    const QString target = QFileInfo(m_path).canonicalFilePath();
    return target.isEmpty() ? *this : SysFolder(target);
}

QString SysFolder::linkName(const QString& child) const
{
    trace::notePath((*this / child).path());
    return QFileInfo((*this / child).path()).symLinkTarget().section(u'/', -1);
}

QList<SysFolder> SysFolder::children() const
{
    QList<SysFolder> all;
    for (const QString& entry :
         QDir(m_path).entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot, QDir::Name))
        all << *this / entry;
    for (const SysFolder& child : std::as_const(all))
        trace::notePath(child.path());
    return all;
}

QList<SysFolder> SysFolder::numbered(const QString& prefix) const
{
    QMap<uint, SysFolder> byNumber;
    for (const SysFolder& child : children()) {
        bool isNumber = false;
        const uint number = child.name().mid(prefix.size()).toUInt(&isNumber);
        if (isNumber && child.name().startsWith(prefix))
            byNumber.insert(number, child);
    }
    return byNumber.values();
}

Maybe<QByteArray> SysFolder::bytes(const QString& file) const
{
    const QString path = (*this / file).path();
    const platform::CallMarker marker(("reading " + path).toUtf8().constData()); // A read runs the driver's code.
    trace::noteReading(path);
    const auto close = [](std::FILE* stream) { std::ignore = std::fclose(stream); };
    const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(QFile::encodeName(path).constData(), "re"));
    if (!stream)
        return std::unexpected(fileError(path, errno));
    QByteArray content(mostBytes, Qt::Uninitialized);
    content.resize(static_cast<qsizetype>(std::fread(content.data(), 1, mostBytes, stream.get())));
    if (std::ferror(stream.get()) != 0)
        return std::unexpected(fileError(path, errno));
    trace::noteContent(path, content);
    return content;
}

Maybe<QString> SysFolder::text(const QString& file) const
{
    const Maybe<QByteArray> content = bytes(file);
    if (!content)
        return std::unexpected(content.error());
    return QString::fromUtf8(*content).remove(QChar::Null).trimmed();
}

Maybe<qint64> SysFolder::integer(const QString& file) const
{
    const Maybe<QString> content = text(file);
    if (!content)
        return std::unexpected(content.error());
    bool isNumber = false;
    const qint64 number = content->toLongLong(&isNumber, content->startsWith(u"0x") ? 16 : 10);
    if (!isNumber)
        return failed(QString("%1 holds \"%2\", not a number").arg((*this / file).path(), content->left(40)));
    return number;
}

QMap<QString, QString> SysFolder::fields(const QString& file, QChar separator) const
{
    QMap<QString, QString> all;
    for (const QString& line : text(file).value_or(QString()).split(u'\n')) {
        const qsizetype split = line.indexOf(separator);
        const QString name = line.left(split).trimmed();
        if (split > 0 && !all.contains(name))
            all.insert(name, line.mid(split + 1).trimmed());
    }
    return all;
}

Maybe<double> meminfoBytes(const SysFolder& proc, const QString& name)
{
    bool isNumber = false;
    const double kibibytes = proc.fields("meminfo", u':').value(name).section(u' ', 0, 0).toDouble(&isNumber);
    return isNumber ? Maybe<double>(units::fromKibi(kibibytes)) : unsupported("/proc/meminfo lacks " + name);
}

} // namespace dieshot
