#include "core/python/torch_targets.h"

#include <QRegularExpression>

#include <cstring>
#include <elf.h>

namespace dieshot::python {
namespace {

QByteArray bytesAt(QIODevice& file, quint64 offset, quint64 size)
{
    constexpr quint64 most = 32 << 20;
    const auto whole = static_cast<quint64>(file.size());
    const bool isWithin = size <= most && offset <= whole && size <= whole - offset;
    return isWithin && file.seek(static_cast<qint64>(offset)) ? file.read(static_cast<qint64>(size)) : QByteArray();
}

/// It is all zeros where the bytes end before it does.
template<class Header>
Header headerAt(const QByteArray& bytes, size_t index)
{
    Header header{};
    if ((index + 1) * sizeof(Header) <= static_cast<size_t>(bytes.size()))
        std::memcpy(&header, bytes.constData() + index * sizeof(Header), sizeof(Header));
    return header;
}

QByteArray constantsOf(QIODevice& file)
{
    const QByteArray start = bytesAt(file, 0, sizeof(Elf64_Ehdr));
    if (!start.startsWith(ELFMAG "\2\1"))
        return {};
    const auto elf = headerAt<Elf64_Ehdr>(start, 0);
    const QByteArray table = bytesAt(file, elf.e_shoff, elf.e_shnum * sizeof(Elf64_Shdr));
    const auto namesSection = headerAt<Elf64_Shdr>(table, elf.e_shstrndx);
    const QByteArray names = bytesAt(file, namesSection.sh_offset, namesSection.sh_size);
    const QByteArrayView wanted(".rodata\0", 8);
    for (size_t index = 0; index < elf.e_shnum; ++index) {
        const auto section = headerAt<Elf64_Shdr>(table, index);
        if (names.mid(section.sh_name, wanted.size()) == wanted)
            return bytesAt(file, section.sh_offset, section.sh_size);
    }
    return {};
}

} // namespace

Maybe<QStringList> torchTargetsIn(QIODevice& library, bool isForRocm)
{
    static const QRegularExpression nvidia(R"((?<![ -~])(?:(?:sm|compute)_\d{2,3}[af]? ?){1,64}\x00)");
    static const QRegularExpression amd(R"((?<![ -~])(?:gfx[\w:+-]{3,30}+[ ;]?){1,64}\x00)");
    const QString constants = QString::fromLatin1(constantsOf(library));
    QStringList lists;
    for (const auto& match : (isForRocm ? amd : nvidia).globalMatch(constants))
        lists << match.captured().chopped(1).replace(u';', u' ').trimmed();
    lists.removeDuplicates();
    // The name of a single chip may be in the library for other reasons.
    if (lists.size() > 1)
        lists = lists.filter(" ");
    if (lists.size() != 1)
        return unsupported("The package's library has no list of targets that dieshot can read");
    return lists.first().split(u' ');
}

} // namespace dieshot::python
