#include "core/compat/inspect.h"

#include "core/compat/archive_reader.h"
#include "core/compat/kernel_packs.h"
#include "core/compat/package_finder.h"
#include "core/compat/scan.h"
#include "core/model/redact.h"
#include "core/platform/files.h"
#include "core/text/gzip.h"

#include <QDirIterator>

namespace dieshot::compat {
namespace {

constexpr qsizetype startBytes = 4096;

/// Ends the whole reading, where a ReadError in a folder costs only its file.
struct Refusal
{
    QString message;
};

ByteStream streamOf(QFile& file)
{
    return ByteStream([&file](char* buffer, qsizetype size) {
        const qint64 got = file.read(buffer, size);
        if (got < 0)
            throw ReadError(file.errorString());
        return got;
    });
}

class Inspector
{
public:
    Inspector(qint64 expansionLimit, Naming naming) : m_limit(expansionLimit), m_isMasked(naming == Naming::Masked) {}

    template<class Read>
    std::expected<Build, QString> run(const QString& name, Read read)
    {
        m_build.name = name;
        try {
            read();
            m_packs.complete(m_build);
            m_packages.complete(m_build);
            for (Binary& binary : m_build.binaries)
                binary.maskedName = m_isMasked ? binary.name.section(u'/', -1) : QString();
            return m_build;
        } catch (const ReadError& error) {
            return std::unexpected(name + ": " + error.cause());
        } catch (const Refusal& refusal) {
            return std::unexpected(name + ": " + refusal.message);
        }
    }

    void readNamed(const QString& name, ByteStream& stream, QFile* file = nullptr)
    {
        if (stream.peek(1).isEmpty())
            throw ReadError("the file is empty");
        if (stream.peek(8).startsWith("!<thin>"))
            throw ReadError("it is a thin archive, which only names its members; give their folder");
        if (!read(isArchive(stream.peek(startBytes)) ? QString() : name.section(u'/', -1), stream, file, 0))
            throw ReadError("it is not a program, library, GPU code, wheel or other archive");
    }

    void readFolder(const QString& path)
    {
        const QDir folder(path);
        if (!folder.isReadable())
            throw ReadError("the folder cannot be read");
        m_packages.setFolder(QDir(folder.canonicalPath()).dirName());
        // Links to files count, as in a conda or Nix environment, but each file only once.
        QMap<QString, QString> files;
        QList<std::pair<QString, QString>> links;
        for (QDirIterator entry(path, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); entry.hasNext();) {
            const QFileInfo info = entry.nextFileInfo();
            const QString real = info.canonicalFilePath();
            const QString name = folder.relativeFilePath(info.absoluteFilePath());
            if (info.isSymLink())
                links.emplace_back(name, real);
            if (!info.isSymLink() || !files.contains(real))
                files.insert(real, name);
        }
        for (const auto& [link, real] : std::as_const(links))
            m_packages.addLink(link, files.value(real));
        for (const auto& [real, name] : files.asKeyValueRange()) {
            try {
                QFile file(real);
                if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
                    throw ReadError(file.errorString());
                ByteStream stream = streamOf(file);
                m_expanded = 0;
                read(name, stream, &file, 1);
            } catch (const ReadError& error) {
                m_build.remarks
                    << QString("%1 was skipped: %2").arg(m_isMasked ? QString("A file") : name, error.cause());
            }
        }
    }

private:
    /// False for a file of another kind.
    bool read(const QString& name, ByteStream& stream, QFile* file, int depth)
    {
        constexpr int deepest = 4;
        if (isScannable(stream.peek(startBytes))) {
            constexpr qsizetype mostBinaries = 200'000;
            if (m_build.binaries.size() >= mostBinaries)
                throw Refusal{QString("it holds more than %1 files of GPU code").arg(mostBinaries)};
            Binary binary = scanBinary(name, stream);
            if (binary.packs && file)
                m_packs.linkOnDisk(binary, file->fileName());
            if (!binary.modules.isEmpty())
                m_build.binaries << binary;
            return true;
        }
        if (isKernelPack(stream.peek(startBytes))) {
            m_packs.add(name, stream, file);
            return true;
        }
        if (!isArchive(stream.peek(startBytes))) {
            m_packages.offer(name, stream);
            return false;
        }
        if (depth > deepest)
            throw ReadError(QString("it nests archives more than %1 deep").arg(deepest));
        return readArchive(name, stream, file, depth);
    }

    bool readArchive(const QString& name, ByteStream& stream, QFile* file, int depth)
    {
        const bool isLibrary = stream.peek(8).startsWith("!<arch>");
        const qsizetype before = m_build.binaries.size();
        ArchiveReader archive(stream, file);
        if (!archive.hasMembers())
            return false;
        while (const auto member = archive.next()) {
            // The stated size is charged first, so that an archive bomb is refused before the work is done.
            constexpr qint64 leastCost = 4096;
            qint64 paid = std::max(member->bytes, leastCost);
            expand(paid);
            ByteStream content([&](char* buffer, qsizetype size) {
                const qsizetype got = archive.read(buffer, size);
                expand(std::max<qint64>(0, got - paid));
                paid = std::max<qint64>(0, paid - got);
                return got;
            });
            try {
                read(name.isEmpty() ? member->name : name + u'/' + member->name, content, nullptr, depth + 1);
            } catch (const ReadError& error) {
                throw ReadError((m_isMasked ? QString("one of its members") : member->name) + ": " + error.cause());
            }
        }
        if (isLibrary)
            joinObjects(before, name.isEmpty() ? m_build.name.section(u'/', -1) : name);
        return true;
    }

    /// A static library's objects become one program. A Debian package is the same kind of archive, and its files stay
    /// apart.
    void joinObjects(qsizetype first, const QString& name)
    {
        const QList<Binary> objects = m_build.binaries.mid(first);
        if (objects.isEmpty() || objects.first().name.contains(u"data.tar"))
            return;
        Binary library{name};
        for (const Binary& object : objects) {
            library.modules << object.modules;
            library.toolkit = std::max(library.toolkit, object.toolkit);
        }
        m_build.binaries = m_build.binaries.first(first) + QList{library};
    }

    void expand(qint64 bytes)
    {
        if (bytes > m_limit - m_expanded)
            throw Refusal{QString("it expands past the limit of %1; `compat --max-expanded` raises the limit")
                              .arg(formatNumber(static_cast<double>(m_limit), Unit::Bytes))};
        m_expanded += bytes;
    }

    qint64 m_limit;
    bool m_isMasked;
    qint64 m_expanded = 0;
    Build m_build;
    KernelPacks m_packs;
    PackageFinder m_packages;
};

} // namespace

bool looksLikeBuild(const QString& path)
{
    const QFileInfo info(platform::onDisk(path));
    QFile file(info.filePath());
    if (!info.isFile() || !file.open(QIODevice::ReadOnly))
        return info.isDir();
    const QByteArray start = file.read(startBytes);
    // A packed log is text, and every archive or binary has a zero byte early on.
    if (const QByteArray unpacked = gunzip(start, startBytes).bytes;
        !unpacked.isEmpty() && !unpacked.left(256).contains('\0'))
        return false;
    return isScannable(start) || isKernelPack(start) || isArchive(start);
}

std::expected<Build, QString> inspect(const QString& path, qint64 expansionLimit, Naming naming)
{
    Inspector inspector(expansionLimit, naming);
    QString name = path == "-" ? QString("standard input") : path;
    if (naming == Naming::Masked && path != "-")
        name = QFileInfo(platform::onDisk(path)).isFile() ? path.section(u'/', -1) : maskedText;
    return inspector.run(name, [&] {
        if (QFileInfo(platform::onDisk(path)).isDir()) {
            inspector.readFolder(QFileInfo(platform::onDisk(path)).absoluteFilePath());
            return;
        }
        QFile file(platform::onDisk(path));
        constexpr auto mode = QIODevice::ReadOnly | QIODevice::Unbuffered;
        if (!(path == "-" ? file.open(stdin, mode) : file.open(mode)))
            throw ReadError(file.errorString());
        ByteStream stream = streamOf(file);
        inspector.readNamed(name, stream, file.isSequential() || path == "-" ? nullptr : &file);
    });
}

std::expected<Build, QString> inspect(const QString& name, ByteStream& stream, qint64 expansionLimit)
{
    Inspector inspector(expansionLimit, Naming::Whole);
    return inspector.run(name, [&] { inspector.readNamed(name, stream); });
}

} // namespace dieshot::compat
