// The .kpack format follows the writer and the loader in AMD's rocm-kpack. A library's section .rocm_kpack_ref points
// at archives such as ../.kpack/blas_lib_gfx942.kpack, one for each chip. For a library on disk they are looked up
// where it points, even outside the given folder. For a library inside an archive they are looked up by name in all
// archives of the run.
#include "core/compat/kernel_packs.h"

#include "core/compat/containers.h"
#include "core/compat/message_pack.h"

#include <QDir>

namespace dieshot::compat {
namespace {

constexpr qsizetype packHeaderBytes = 16;

QString fileNameOf(const QString& path)
{
    return path.section(u'/', -1);
}

/// Whether a file's name is what the pattern gives for some chip.
bool fitsPattern(const QString& fileName, const QString& pattern)
{
    const QString before = fileNameOf(pattern).section(PackReference::anyChip, 0, 0);
    const QString after = fileNameOf(pattern).section(PackReference::anyChip, 1);
    return pattern.contains(PackReference::anyChip) ? fileName.startsWith(before + "gfx") && fileName.endsWith(after)
                                                    : fileName == before;
}

quint64 placeOfTable(QByteArrayView header)
{
    const auto place = numberAt<quint64>(header, 8);
    if (numberAt<quint32>(header, 4) != 1 || place < packHeaderBytes || !std::in_range<qint64>(place))
        throw ReadError("it is a .kpack archive that is damaged, or in a form that this release does not know");
    return place;
}

std::optional<Target> targetOfPacked(const QString& name)
{
    const QString chip = name.section("--", -1);
    return chip == "amdgcnspirv" ? Target{Target::Kind::AmdSpirV} : Target::parse(chip);
}

/// Modules with the same targets are counted together.
QList<Module> counted(const QList<QList<Target>>& modules)
{
    QMap<QStringList, Module> alike;
    for (const QList<Target>& targets : modules) {
        const QStringList names = namesOf(targets);
        if (alike.contains(names))
            ++alike[names].count;
        else
            alike.insert(names, {targets});
    }
    return alike.values();
}

} // namespace

bool isKernelPack(QByteArrayView start)
{
    return start.startsWith("KPAK") && partOf(start, 5).startsWith(QByteArrayView("\0\0\0", 3));
}

Parsed readPackReference(ByteStream& stream)
{
    constexpr qsizetype longestReference = 64 << 10;
    constexpr quint64 mostPatterns = 16;
    PackReference reference;
    try {
        const QVariantMap members = readMessagePack(stream.peek(longestReference));
        reference.library = members["kernel_name"].toString();
        reference.patterns = members["kpack_search_paths"].toStringList();
    } catch (const ReadError&) {
        reference = {};
    }
    if (reference.library.isEmpty() || reference.patterns.isEmpty()
        || std::cmp_greater(reference.patterns.size(), mostPatterns))
        return unreadable("has a damaged reference to .kpack archives");
    return Container{.module = {{Target{Target::Kind::Packed}}}, .packs = reference};
}

void KernelPacks::add(const QString& name, ByteStream& stream, QFile* file)
{
    if (file) {
        packOnDisk(file->fileName()).name = name;
        return;
    }
    stream.skip(placeOfTable(stream.peek(packHeaderBytes)));
    m_members.push_back({name, fileNameOf(name), readContents(stream.peek(ByteStream::longestLook))});
}

void KernelPacks::linkOnDisk(Binary& library, const QString& path)
{
    const QDir home = QFileInfo(QFileInfo(path).canonicalFilePath()).dir();
    QList<Pack*> packs;
    for (const QString& pattern : std::as_const(library.packs->patterns)) {
        const QDir folder = QFileInfo(home.filePath(pattern)).dir();
        for (const QFileInfo& file : folder.entryInfoList({"*.kpack"}, QDir::Files | QDir::Hidden)) {
            try {
                if (fitsPattern(file.fileName(), pattern))
                    packs << &packOnDisk(file.filePath());
            } catch (const ReadError& error) {
                throw ReadError(QString("its archive %1: %2").arg(file.fileName(), error.cause()));
            }
        }
    }
    link(library, packs);
    library.packs->isOnDisk = true;
}

void KernelPacks::complete(Build& build)
{
    for (Binary& library : build.binaries) {
        if (!library.packs || library.packs->isOnDisk)
            continue;
        spend(std::ssize(m_members));
        QList<Pack*> packs;
        for (Pack& pack : m_members) {
            if (std::ranges::any_of(library.packs->patterns,
                                    [&](const QString& pattern) { return fitsPattern(pack.fileName, pattern); }))
                packs << &pack;
        }
        link(library, packs);
    }

    const auto addUnclaimed = [&](const Pack& pack) {
        QList<QList<Target>> modules;
        for (const Modules& ofLibrary : pack.libraries)
            modules << ofLibrary.values();
        if (!pack.isClaimed && !pack.name.isEmpty() && !modules.isEmpty())
            build.binaries << Binary{.name = pack.name, .modules = counted(modules), .isBare = true};
    };
    for (const auto& [path, pack] : m_onDisk)
        addUnclaimed(pack);
    std::ranges::for_each(m_members, addUnclaimed);
}

KernelPacks::Pack& KernelPacks::packOnDisk(const QString& path)
{
    const QString real = QFileInfo(path).canonicalFilePath();
    if (const auto known = m_onDisk.find(real); known != m_onDisk.end())
        return known->second;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw ReadError(file.errorString());
    const QByteArray header = file.read(packHeaderBytes);
    if (!isKernelPack(header) || !file.seek(static_cast<qint64>(placeOfTable(header))))
        throw ReadError("it is not a .kpack archive, or is damaged");
    const qint64 tableBytes = std::clamp<qint64>(file.size() - file.pos(), 0, ByteStream::longestLook);
    return m_onDisk[real] = {{}, fileNameOf(path), readContents(file.read(tableBytes))};
}

QMap<QString, KernelPacks::Modules> KernelPacks::readContents(QByteArrayView table)
{
    const QVariantMap members = readMessagePack(table);
    if (!members.contains("toc"))
        throw ReadError("its table of contents is missing");
    QMap<QString, Modules> libraries;
    const QVariantMap modules = members["toc"].toMap();
    // A key is such as "rocrand/lib/librocrand.so.1#0", with the module's number last.
    for (const auto& [key, chips] : modules.asKeyValueRange()) {
        for (const QString& chip : chips.toMap().keys()) {
            spend(1);
            if (const auto target = targetOfPacked(chip))
                libraries[key.left(key.lastIndexOf(u'#'))][key] << *target;
        }
    }
    return libraries;
}

void KernelPacks::link(Binary& library, const QList<Pack*>& packs)
{
    Modules joined;
    for (Pack* pack : packs) {
        const Modules own = pack->libraries.value(library.packs->library);
        pack->isClaimed = pack->isClaimed || !own.isEmpty();
        for (const auto& [key, targets] : own.asKeyValueRange()) {
            spend(targets.size());
            joined[key] << targets;
        }
    }
    if (!joined.isEmpty())
        library.modules = counted(joined.values());
}

void KernelPacks::spend(qsizetype entries)
{
    constexpr qsizetype mostEntries = 2'000'000;
    m_entries += entries;
    if (m_entries > mostEntries)
        throw ReadError(QString("its .kpack archives have more than %1 entries").arg(mostEntries));
}

} // namespace dieshot::compat
