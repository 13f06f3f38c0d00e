#include "core/compat/scan.h"

#include "core/compat/containers.h"
#include "core/compat/signatures.h"

#include <QRegularExpression>

#include <elf.h>

namespace dieshot::compat {
namespace {

using Role = Module::Role;

bool isPtx(QByteArrayView start)
{
    static const QRegularExpression head(R"(^(?:\xef\xbb\xbf)?(?>\s|//.*|/\*[\s\S]*?\*/)*+\.version\s+\d)");
    return head.match(QString::fromLatin1(start)).hasMatch();
}

bool isBareCode(QByteArrayView start)
{
    const auto first = findSignature(partOf(start, 0, longestSignature));
    return (first && first->offset == 0 && first->signature <= Signature::SpirV) || isPtx(start);
}

/// Tells what a program's runtime registers from what merely lies in it. Sections' names come before their table, so
/// the place of each such name is noted on the way.
class Sections
{
public:
    explicit Sections(QByteArrayView header)
        : m_place(header.startsWith(ELFMAG "\2\1") ? numberAt<quint64>(header, offsetof(Elf64_Ehdr, e_shoff)) : 0),
          m_count(numberAt<quint16>(header, offsetof(Elf64_Ehdr, e_shnum))),
          m_namesIndex(numberAt<quint16>(header, offsetof(Elf64_Ehdr, e_shstrndx)))
    {
    }

    bool isAwaited() const { return m_place != 0 && m_table.isEmpty(); }
    quint64 place() const { return m_place; }
    void noteName(quint64 position, Role role) { m_names.insert(position, role); }

    void readTable(ByteStream& stream)
    {
        // With very many sections, the first entry holds the numbers.
        const QByteArrayView first = stream.peek(entryBytes);
        if (m_count == 0)
            m_count = numberAt<quint32>(first, offsetof(Elf64_Shdr, sh_size));
        if (m_namesIndex == SHN_XINDEX)
            m_namesIndex = numberAt<quint32>(first, offsetof(Elf64_Shdr, sh_link));
        const quint64 bytes = std::clamp<quint64>(m_count * entryBytes, entryBytes, ByteStream::longestLook);
        if (const QByteArrayView table = stream.peek(bytes); std::cmp_equal(table.size(), bytes))
            m_table = table.toByteArray();
    }

    struct Range
    {
        quint64 first;
        quint64 bytes;
        Role role;
    };

    /// The sections of GPU code. A file without a table is one such section.
    QList<Range> ranges() const
    {
        if (m_place == 0)
            return {{0, ~0ULL, Role::Registered}};
        const auto offsetOf
            = [](QByteArrayView entry) { return numberAt<quint64>(entry, offsetof(Elf64_Shdr, sh_offset)); };
        const quint64 names = offsetOf(partOf(m_table, m_namesIndex * entryBytes));
        QList<Range> found;
        for (QByteArrayView entry = m_table; !entry.isEmpty(); entry = partOf(entry, entryBytes)) {
            const auto role = m_names.constFind(names + numberAt<quint32>(entry, offsetof(Elf64_Shdr, sh_name)));
            if (role != m_names.cend() && numberAt<quint32>(entry, offsetof(Elf64_Shdr, sh_type)) != SHT_NOBITS)
                found << Range{offsetOf(entry), numberAt<quint64>(entry, offsetof(Elf64_Shdr, sh_size)), *role};
        }
        return found;
    }

private:
    static constexpr quint64 entryBytes = sizeof(Elf64_Shdr);

    quint64 m_place;
    quint64 m_count;
    quint64 m_namesIndex;
    QByteArray m_table;
    QHash<quint64, Role> m_names;
};

class Scanner
{
public:
    explicit Scanner(ByteStream& stream)
        : m_stream(&stream), m_isBare(isBareCode(stream.peek(4096))), m_sections(stream.peek(sizeof(Elf64_Ehdr)))
    {
    }

    Binary run(const QString& name)
    {
        if (const QByteArrayView start = m_stream->peek(sizeof(Elf64_Ehdr));
            start.startsWith(ELFMAG) && std::cmp_less(start.size(), sizeof(Elf64_Ehdr)))
            throw ReadError("it is cut off within its ELF header");
        while (step()) {
            constexpr qsizetype mostFinds = 1 << 18;
            if (m_finds.size() + m_names > mostFinds)
                throw ReadError(QString("it holds more than %1 pieces of GPU code").arg(mostFinds));
        }
        if (m_sections.isAwaited())
            throw ReadError("it is cut off or damaged: its table of sections is not where its ELF header says");
        return gather(name);
    }

private:
    struct Find
    {
        quint64 position;
        Parsed parsed;
        /// Whether the section's role holds for it. An ELF or PTX image with no container around it is data.
        bool isContainer;
    };

    /// Scans on from the stream's position. Returns false at the end.
    bool step()
    {
        constexpr qsizetype windowBytes = 128 << 10;
        if (m_sections.isAwaited() && m_stream->position() == m_sections.place())
            m_sections.readTable(*m_stream);
        const bool isTableAhead = m_sections.isAwaited() && m_stream->position() < m_sections.place();
        const quint64 toTable = isTableAhead ? m_sections.place() - m_stream->position() : ~0ULL;

        const QByteArrayView window = m_stream->peek(windowBytes);
        const auto match = findSignature(window);
        const qsizetype searched = window.size() - (window.size() < windowBytes ? 0 : longestSignature);
        const quint64 ahead = match ? match->offset : searched;
        m_stream->skip(std::min(ahead, toTable));
        if (match && ahead < toTable) {
            const quint64 position = m_stream->position();
            take(match->signature);
            m_stream->skip(m_stream->position() == position ? 1 : 0);
        }
        return !window.isEmpty();
    }

    void take(Signature signature)
    {
        const quint64 position = m_stream->position();
        const auto keep = [&](const Parsed& parsed, bool isContainer) {
            const bool isTheFile = m_isBare && m_finds.isEmpty();
            if (isContainer || isTheFile || (parsed && !m_isBare))
                m_finds << Find{position, parsed, isContainer};
        };
        switch (signature) {
        case Signature::FatBinary:
            return keep(readFatBinary(*m_stream, m_sampled), true);
        case Signature::OffloadBundle:
            return keep(readOffloadBundle(*m_stream), true);
        case Signature::CompressedBundle:
            return keep(readCompressedBundle(*m_stream), true);
        case Signature::GpuElf:
            return keep(readGpuElf(), false);
        case Signature::Ptx:
            return keep(readPtx(*m_stream), false);
        case Signature::SpirV:
            return keep(readSpirV(*m_stream), false);
        case Signature::KpackReference:
            return keep(readPackReference(*m_stream), true);
        case Signature::CudaRuntimeName:
            return noteRuntime();
        case Signature::RegisteredSectionName:
        case Signature::RelocatableSectionName:
            ++m_names;
            m_sections.noteName(position,
                                signature == Signature::RegisteredSectionName ? Role::Registered : Role::Relocatable);
        }
    }

    Parsed readGpuElf()
    {
        const auto machine = numberAt<quint16>(m_stream->peek(sizeof(Elf64_Ehdr)), offsetof(Elf64_Ehdr, e_machine));
        if (machine == EM_CUDA)
            return readCubin(*m_stream);
        return machine == EM_AMDGPU ? readCodeObject(*m_stream) : unreadable("is ELF for an unknown processor");
    }

    /// Notes the version of libcudart that the program names. If it names several, the oldest is enough.
    void noteRuntime()
    {
        const Version named = Version::fromString(QString::fromLatin1(m_stream->peek(20)).section(".so.", 1));
        if (!named.isNull() && (m_runtime.isNull() || named < m_runtime))
            m_runtime = named;
    }

    Binary gather(const QString& name) const
    {
        const QList<Sections::Range> ranges = m_sections.ranges();
        const bool isLinked = std::ranges::count(ranges, Role::Registered, &Sections::Range::role) > 0;
        Binary binary{.name = name, .isBare = m_isBare};
        for (const Find& find : m_finds) {
            const auto range = std::ranges::find_if(
                ranges, [&](const Sections::Range& each) { return find.position - each.first < each.bytes; });
            Role role = range == ranges.end() || !find.isContainer ? Role::Data : range->role;
            if (m_isBare || (role == Role::Relocatable && !isLinked))
                role = Role::Registered;
            // Without sections, only the file's own start is sure to be what it looks like.
            if (!find.parsed && role != Role::Data && (m_isBare || m_sections.place() != 0))
                throw ReadError(QString("it %1, at byte %2").arg(find.parsed.error()).arg(find.position));
            if (find.parsed && !find.parsed->module.targets.isEmpty())
                add(binary, *find.parsed, role);
        }
        for (const Sections::Range& range : ranges) {
            const bool isFound = std::ranges::any_of(
                m_finds, [&](const Find& find) { return find.position - range.first < range.bytes; });
            if (!isFound && range.bytes > 0 && m_sections.place() != 0)
                throw ReadError("its section of GPU code is damaged, or in a form that this release does not know");
        }
        binary.toolkit = std::max(binary.toolkit, majorAndMinor(m_runtime.toString()));
        return binary;
    }

    static void add(Binary& binary, const Container& container, Role role)
    {
        if (container.packs && role == Role::Data)
            return;
        if (container.packs)
            binary.packs = container.packs;
        Module module = container.module;
        module.role = role;
        binary.toolkit = std::max(binary.toolkit, container.toolkit);
        const auto traits
            = [](const Module& each) { return std::tie(each.role, each.hasKernels, each.needsZstd, each.targets); };
        const auto alike = std::ranges::find(binary.modules, traits(module), traits);
        constexpr qsizetype mostSorts = 2000;
        if (alike != binary.modules.end())
            ++alike->count;
        else if (binary.modules.size() < mostSorts)
            binary.modules << module;
        else
            throw ReadError(QString("it has more than %1 different sets of targets").arg(mostSorts));
    }

    ByteStream* m_stream;
    bool m_isBare;
    Sections m_sections;
    QList<Find> m_finds;
    qsizetype m_names = 0;
    QSet<quint64> m_sampled;
    Version m_runtime;
};

} // namespace

bool isScannable(QByteArrayView start)
{
    const bool isForWindows = start.startsWith("MZ") && start.contains(QByteArrayView("PE\0\0", 4));
    return start.startsWith(ELFMAG) || isForWindows || isBareCode(start);
}

Binary scanBinary(const QString& name, ByteStream& stream)
{
    return Scanner(stream).run(name);
}

} // namespace dieshot::compat
