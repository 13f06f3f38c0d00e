#include "core/backends/stack/libraries.h"

#include "core/backends/stack/packages.h"
#include "core/backends/stack/places.h"
#include "core/backends/stack/recorder.h"
#include "core/platform/shared_library.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QVersionNumber>

namespace dieshot::stack {
namespace {

bool isFileOf(const KnownLibrary& library, QStringView name)
{
    const QLatin1StringView stem(library.stem);
    return name.startsWith(stem) && (name.mid(stem.size()) == u".so" || name.mid(stem.size()).startsWith(u".so."));
}

bool isKnown(QStringView name)
{
    return std::ranges::any_of(knownLibraries(), [&](const KnownLibrary& library) { return isFileOf(library, name); });
}

QVersionNumber numbersIn(const QString& path)
{
    return QVersionNumber::fromString(path.section(u'/', -1).section(".so.", 1));
}

std::optional<QString> versionInName(const KnownLibrary& library, const QString& path)
{
    const QVersionNumber numbers = numbersIn(path);
    const bool isDriver = numbers.majorVersion() >= 100; // Such as 550.120 and 580.178.04.
    if (library.fileName == FileName::Abi || library.fileName == FileName::Major
        || numbers.segmentCount() < (isDriver ? 2 : 3))
        return std::nullopt;
    // ROCm 6.2.1 names its HIP 6.2.60201.
    const bool endsInRocm = library.fileName == FileName::HipRelease
        && numbers.microVersion() / 100 == numbers.majorVersion() * 100LL + numbers.minorVersion();
    return path.section(".so.", -1).section(u'.', 0, endsInRocm ? 1 : 2).section(u'-', 0, 0);
}

/// A header speaks for a library only if the linker would pair them, or no other copy lies there.
std::optional<QString> versionInHeader(const KnownLibrary& library, const QString& path, QString& header)
{
    const QFileInfo file(path);
    const QString plainName = file.path() + u'/' + QLatin1StringView(library.stem) + ".so";
    const QStringList rivals = QFileInfo::exists(plainName) ? QStringList{plainName} : expand(plainName + ".*");
    const bool isPaired = std::ranges::all_of(
        rivals, [&](const QString& compared) { return QFileInfo(compared).canonicalFilePath() == path; });
    header = isPaired && *library.header != '\0' ? headerNear(file.path(), QString::fromLatin1(library.header))
                                                 : QString();
    if (header.isEmpty())
        return std::nullopt;

    const QString text = textOf(header);
    QStringList parts;
    for (const QString& macro : QString::fromLatin1(library.macros).split(u' ')) {
        const auto number = definedIn(text, macro);
        if (!number)
            return std::nullopt;
        parts << QString::number(*number);
    }
    const QString version = parts.size() == 1 ? decodeVersion(library.query, parts.first().toInt()) : parts.join(u'.');
    // A header that was left behind by another release gives itself away by its major number.
    const QVersionNumber named = numbersIn(path);
    const bool contradictsName = library.fileName != FileName::Abi && !named.isNull()
        && version.section(u'.', 0, 0).toInt() != named.majorVersion();
    return contradictsName ? std::nullopt : std::optional(version);
}

void readVersionFromFiles(const KnownLibrary& library, Installation& copy)
{
    const Recorder out = recorderOf(copy);
    const auto named = versionInName(library, copy.path);
    const auto found = [&](const QString& version, const QString& where) {
        copy.version = version;
        copy.note = "from " + where;
    };
    copy.version = unsupported("Neither the file name nor a header file gives the version");
    if (library.fileName == FileName::DriverRelease) {
        if (named)
            out.value("software.release"_key, *named);
        return;
    }
    if (const auto package
        = packageOf(copy.path, QString::fromLatin1(library.packages).split(u' ', Qt::SkipEmptyParts))) {
        out.value("software.package"_key, package->name + u' ' + package->version);
        found(package->upstreamVersion(), "its package");
        return;
    }
    QString header;
    const bool nameSaysAll = named && named->count(u'.') == 2;
    if (const auto declared = nameSaysAll ? std::nullopt : versionInHeader(library, copy.path, header))
        found(*declared, header.section("/include/", -1));
    else if (named)
        found(*named, "the file's name");
}

} // namespace

LibraryFiles::LibraryFiles(const QString& loaderCache, const QStringList& roots)
{
    // A preloaded file answers to its other names too.
    for (const QString& preloaded : qEnvironmentVariable("LD_PRELOAD").split(QRegularExpression("[: ]"))) {
        const QString real = QFileInfo(preloaded).canonicalFilePath();
        if (!preloaded.startsWith(u'/') || !isKnown(real.section(u'/', -1)))
            continue;
        for (const QString& name : expand(real.left(real.lastIndexOf(".so")) + ".so*")) {
            if (QFileInfo(name).canonicalFilePath() == real)
                m_files << File{name, true};
        }
    }
    for (const QString& folder : foldersOf("LD_LIBRARY_PATH"))
        addFolder(folder, true);
    for (const QString& line : loaderCache.split(u'\n')) {
        const QString path = line.section(" => ", 1);
        if (path.startsWith(u'/') && isKnown(path.section(u'/', -1)))
            m_files << File{path, true};
    }
    for (const QString& folder : platform::SharedLibrary::systemFolders())
        addFolder(folder, true);
    for (const QString& root : roots) {
        for (const QString& folder : libraryFoldersOf(root))
            addFolder(folder, false);
    }
    m_files.removeIf([](const File& file) { return !platform::SharedLibrary::suitsThisProcess(file.path); });
}

void LibraryFiles::addFolder(const QString& folder, bool isOnSearchPath)
{
    const QString real = QFileInfo(folder).canonicalFilePath();
    if (real.isEmpty() || m_folders.contains(real))
        return;
    m_folders << real;
    for (QDirIterator entry(real, QDir::AllEntries | QDir::System); entry.hasNext();) {
        if (const QString path = entry.next(); isKnown(entry.fileName()))
            m_files << File{path, isOnSearchPath};
    }
}

QList<Installation> LibraryFiles::copiesOf(const KnownLibrary& library) const
{
    // Programs ask for a library by its shortest numbered name, and that is also what decides between copies.
    QStringList realFiles;
    QMap<QString, QString> sonames;
    QMap<QString, QString> firstOnPath;
    QStringList onPath;
    for (const File& file : m_files) {
        const QString name = file.path.section(u'/', -1);
        if (!isFileOf(library, name))
            continue;
        const QString real = QFileInfo(file.path).canonicalFilePath();
        realFiles << real;
        const auto weight = [](const QString& each) { return std::pair(each.endsWith(u".so"), each.size()); };
        if (!sonames.contains(real) || weight(name) < weight(sonames[real]))
            sonames[real] = name;
        if (file.isOnSearchPath) {
            onPath << real;
            firstOnPath.insert(name, firstOnPath.value(name, real));
        }
    }
    realFiles.removeDuplicates();

    QList<Installation> copies;
    for (const QString& real : std::as_const(realFiles)) {
        Installation copy{.path = real, .origin = originOf(real), .precedence = Precedence::OffPath};
        const bool lacksItsLink = numbersIn(sonames[real]).segmentCount() > 2;
        if (onPath.contains(real) && firstOnPath.contains(sonames[real]) && !lacksItsLink)
            copy.precedence = firstOnPath[sonames[real]] == real ? Precedence::Default : Precedence::Shadowed;
        recorderOf(copy).value("software.soname"_key, sonames[real]);
        readVersionFromFiles(library, copy);
        copies << copy;
    }
    const auto rank = [&](const Installation& copy) {
        return std::tuple(copy.precedence, -numbersIn(sonames[copy.path]).majorVersion(), realFiles.indexOf(copy.path));
    };
    std::ranges::sort(copies, {}, rank);
    return copies;
}

} // namespace dieshot::stack
