#include "core/record/pseudonyms.h"

#include <QDir>
#include <QRegularExpression>
#include <QSysInfo>
#include <QUuid>
#include <QtEndian>

namespace dieshot::record {
namespace {

constexpr qsizetype uuidBytes = 16;
/// Anything shorter is a placeholder such as "N/A", and replacing it everywhere would damage other answers.
constexpr qsizetype shortestIdentifier = 6;

/// A place in a function's output that holds an identifier, whether or not a backend uses it.
struct IdentifierPlace
{
    const char* function;
    qsizetype offset;
    bool isText = false;
    /// The second input, for a function that answers many questions.
    const char* question = nullptr;
};

constexpr std::array identifierPlaces{
    IdentifierPlace{"nvmlDeviceGetUUID", 0, true},
    IdentifierPlace{"nvmlDeviceGetSerial", 0, true},
    IdentifierPlace{"nvmlDeviceGetGpuFabricInfo", 0}, // The cluster's UUID.
    IdentifierPlace{"nvmlDeviceGetGpuFabricInfoV", 4},
    IdentifierPlace{"cuDeviceGetUuid", 0},
    IdentifierPlace{"cuDeviceGetUuid_v2", 0},
    IdentifierPlace{"hipDeviceGetUuid", 0},
    IdentifierPlace{"hipGetDevicePropertiesR0600", 256},
    IdentifierPlace{"zeDriverGetProperties", 16},
    IdentifierPlace{"zeDeviceGetProperties", 96},
    IdentifierPlace{"zesDeviceGetProperties", 112},
    IdentifierPlace{"zesDeviceGetProperties", 388, true}, // serialNumber
    IdentifierPlace{"zesDeviceGetProperties", 452, true}, // boardNumber, which may be the board's own.
    IdentifierPlace{"clGetDeviceInfo", 0, false, "4202"}, // CL_DEVICE_UUID_KHR
};

QByteArray dashed(const QByteArray& uuid)
{
    return QUuid::fromRfc4122(uuid).toByteArray(QUuid::WithoutBraces);
}

QByteArray littleEndianBytes(quint64 number)
{
    QByteArray bytes(sizeof(number), '\0');
    qToLittleEndian(number, bytes.data());
    return bytes;
}

QRegularExpression wholeWord(const QString& word)
{
    return QRegularExpression("(?<![A-Za-z0-9])" + QRegularExpression::escape(word) + "(?![A-Za-z0-9])");
}

} // namespace

Pseudonyms::Pseudonyms(const QList<TracedCall>& calls, const FileTree& files)
{
    for (const auto& [path, entry] : files.asKeyValueRange())
        learnFromFile(path, entry.read.content.value_or(QByteArray()));
    for (const TracedCall& call : calls)
        learnFromCall(call);
    learnNames(files);
    m_order = m_spellings.keys();
    std::ranges::stable_sort(m_order, std::greater(), &QByteArray::size);
}

void Pseudonyms::learnFromCall(const TracedCall& call)
{
    for (const auto& [function, offset, isText, question] : identifierPlaces) {
        if (call.function != QLatin1StringView(function) || call.outputs.isEmpty()
            || (question && call.inputs.value(1) != QLatin1StringView(question)))
            continue;
        const QByteArray bytes = call.outputs.first().after.mid(offset);
        if (isText)
            learnSerial(bytes.left(bytes.indexOf('\0') < 0 ? bytes.size() : bytes.indexOf('\0')));
        else
            learnUuid(bytes.left(uuidBytes));
    }
}

void Pseudonyms::learnFromFile(const QString& path, const QByteArray& content)
{
    if (path.startsWith(u"sys/devices/")) // Hyper-V names a folder after each device's UUID.
        learnUuidsIn(path.toUtf8());
    if (path.endsWith(u"/serial_number"))
        learnSerial(content);
    if (path.endsWith(u"/unique_id"))
        learnNumber(content.trimmed().toULongLong(nullptr, 16));
    for (const QByteArray& line : content.split('\n')) { // KFD's nodes give theirs in decimal.
        if (line.startsWith("unique_id ") || line.startsWith("hive_id "))
            learnNumber(line.mid(line.indexOf(' ')).trimmed().toULongLong());
    }
}

void Pseudonyms::learnUuidsIn(const QByteArray& text)
{
    static const QRegularExpression uuid("[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}");
    for (const auto& match : uuid.globalMatch(QString::fromLatin1(text)))
        learnUuid(QUuid::fromString(match.captured()).toRfc4122());
}

void Pseudonyms::learnUuid(const QByteArray& bytes)
{
    // Mesa's UUID is just the PCI address, with the same bytes as the answer that states the address.
    constexpr qsizetype mostZeros = 11;
    if (bytes.size() != uuidBytes || bytes.count('\0') > mostZeros || bytes.count(bytes.front()) == uuidBytes
        || m_spellings.contains(dashed(bytes)))
        return;
    bool isNumber = false; // AMD's UUID is its 64-bit id as 16 hexadecimal digits.
    const quint64 number = bytes.toULongLong(&isNumber, 16);
    if (isNumber)
        learnNumber(number);
    const QByteArray pseudonym
        = isNumber ? m_spellings.value(bytes, bytes) : QByteArray::fromHex(nextDigits(2 * uuidBytes));
    m_spellings.insert({{bytes, pseudonym},
                        {bytes.toHex(), pseudonym.toHex()},
                        {dashed(bytes).toUpper(), dashed(pseudonym).toUpper()}});
    m_spellings.insert(dashed(bytes), dashed(pseudonym));
}

void Pseudonyms::learnNumber(quint64 number)
{
    const QByteArray digits = QByteArray::number(number, 16);
    if (digits.size() < shortestIdentifier || number == ~quint64{0} || m_spellings.contains(QByteArray::number(number)))
        return;
    const QByteArray pseudonym = nextDigits(16);
    const quint64 value = pseudonym.toULongLong(nullptr, 16);
    for (const QByteArray& spelling : {digits, digits.rightJustified(16, '0')}) {
        m_spellings.insert(spelling.toUpper(), pseudonym.toUpper());
        m_spellings.insert(spelling, pseudonym);
    }
    m_spellings.insert(QByteArray::number(number), QByteArray::number(value));
    m_spellings.insert(littleEndianBytes(number), littleEndianBytes(value));
}

void Pseudonyms::learnSerial(const QByteArray& text)
{
    // A text without a digit from 1 to 9 is a placeholder, such as "unknown" or "0000000000".
    static const QRegularExpression digit("[1-9]");
    const QByteArray serial = text.trimmed();
    learnUuidsIn(serial);
    const bool isKnown
        = std::ranges::any_of(m_spellings.keys(), [&](const QByteArray& known) { return serial.contains(known); });
    if (!isKnown && serial.size() >= shortestIdentifier && QString::fromLatin1(serial).contains(digit))
        m_spellings.insert(serial, nextDigits(serial.size()));
}

/// No answer is meant to hold these, but a driver's message or its uninitialised bytes may.
void Pseudonyms::learnNames(const FileTree& files)
{
    const QString host = QSysInfo::machineHostName();
    m_names = {QDir::homePath(),
               host,
               host.section(u'.', 0, 0),
               qEnvironmentVariable("USER"),
               qEnvironmentVariable("LOGNAME"),
               QFileInfo(QDir::homePath()).owner()};
    // A user named nvidia must not cost the driver its name.
    const QStringList common = backendNames() << "root" << "user" << "gpu" << "cpu" << "card" << "amd" << "intel"
                                              << "nvidia" << "amdgpu" << "i915";
    const QString paths = files.keys().join(u' ');
    m_names.removeIf([&](const QString& name) {
        return name.size() < 3 || common.contains(name) || paths.contains(wholeWord(name));
    });
}

/// Such as d1e5000000000003, which a reader can tell from a real identifier.
QByteArray Pseudonyms::nextDigits(qsizetype length)
{
    const QByteArray number = QByteArray::number(++m_count);
    return QByteArray("d1e5").leftJustified(length - number.size(), '0', true) + number;
}

QByteArray Pseudonyms::withoutNames(const QByteArray& bytes) const
{
    QString text = QString::fromLatin1(bytes);
    for (const QString& name : m_names) {
        const QString spelled = QString::fromLatin1(name.toUtf8());
        if (text.contains(spelled))
            text.replace(wholeWord(spelled), QString(spelled.size(), u'x'));
    }
    return text.toLatin1();
}

QByteArray Pseudonyms::inAnswer(QByteArray bytes) const
{
    for (const QByteArray& spelling : m_order)
        bytes.replace(spelling, m_spellings[spelling].leftJustified(spelling.size(), '0', true));
    return withoutNames(bytes);
}

QByteArray Pseudonyms::inFile(QByteArray bytes) const
{
    for (const QByteArray& spelling : m_order)
        bytes.replace(spelling, m_spellings[spelling]);
    return bytes;
}

QString Pseudonyms::inText(const QString& text) const
{
    return QString::fromUtf8(withoutNames(inFile(text.toUtf8())));
}

} // namespace dieshot::record
