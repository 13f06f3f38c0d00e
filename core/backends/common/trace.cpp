#include "core/backends/common/trace.h"

#include "core/backends/common/gpu_variables.h"
#include "core/record/trace_file.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QtEndian>

namespace dieshot::trace {
namespace {

using Kind = Argument::Kind;

/// Each extension has a header of 16 bytes and at least one member. The only one that we ask for has no more.
constexpr qsizetype extensionBytes = 24;

QFile& traceFile()
{
    static QFile file;
    return file;
}

/// All workers append to one file, so a line is written in one step.
void writeLine(QJsonObject line)
{
    line["worker"] = QCoreApplication::applicationPid();
    traceFile().write(QJsonDocument(line).toJson(QJsonDocument::Compact) + '\n');
}

QString hexOf(const QByteArray& bytes)
{
    return QString::fromLatin1(bytes.toHex());
}

/// A handle is an address, which differs between workers. So it is named after the call that first gave it.
QHash<const void*, quint64>& handleNames()
{
    static QHash<const void*, quint64> names{{nullptr, 0}};
    return names;
}

quint64 nameHandle(const void* handle, const QString& origin)
{
    if (!handleNames().contains(handle)) {
        const QByteArray hash = QCryptographicHash::hash(origin.toUtf8(), QCryptographicHash::Sha256);
        handleNames().insert(handle, qFromLittleEndian<quint64>(hash.constData()) >> 16U);
    }
    return handleNames().value(handle);
}

QString inputText(const Argument& argument)
{
    const auto wide = [](quint64 number) { return "0x" + QString::number(number, 16); };
    if (argument.kind == Kind::Number)
        return argument.size == sizeof(quint64) ? wide(argument.number)
                                                : QString::number(static_cast<quint32>(argument.number));
    if (argument.kind == Kind::Other)
        return "any";
    if (argument.kind == Kind::Handle || !argument.pointer)
        return wide(handleNames().value(argument.pointer));
    if (argument.kind == Kind::Text)
        return "text:" + QString::fromLatin1(static_cast<const char*>(argument.pointer));
    if (argument.kind == Kind::StructOut && argument.size >= sizeof(quint32))
        return QString("struct:%1").arg(qFromUnaligned<quint32>(argument.pointer));
    return "out";
}

} // namespace

void start(const QString& backend)
{
    traceFile().setFileName(qEnvironmentVariable(record::traceVariable));
    if (traceFile().fileName().isEmpty()
        || !traceFile().open(QIODevice::Append | QIODevice::ExistingOnly | QIODevice::Unbuffered))
        return;
    QJsonObject variables;
    const Environment environment = gpuVariables();
    for (const auto& [name, value] : environment.asKeyValueRange())
        variables[name] = value;
    writeLine({{"backend", backend}, {"environment", variables}});
}

bool isOn()
{
    return traceFile().isOpen();
}

void notePath(const QString& path)
{
    if (isOn())
        writeLine({{"path", path}});
}

void noteReading(const QString& path)
{
    if (isOn())
        writeLine({{"reading", path}});
}

void noteContent(const QString& path, const QByteArray& content)
{
    if (isOn())
        writeLine({{"path", path}, {"content", hexOf(content)}});
}

void noteError(const QString& path, int error)
{
    if (isOn())
        writeLine({{"path", path}, {"error", error}});
}

void noteMissingFunction(const char* name)
{
    if (isOn())
        writeLine({{"lacks", QLatin1StringView(name)}});
}

Call::Call(const char* function, std::vector<Argument> arguments) : m_arguments(std::move(arguments))
{
    if (!isOn())
        return;
    m_question << QString::fromLatin1(function);
    for (size_t index = 0; index < m_arguments.size(); ++index) {
        const Argument& each = m_arguments[index];
        m_question << inputText(each);
        if (!each.pointer || each.kind == Kind::Handle || each.kind == Kind::Text)
            continue;
        const auto bytes = static_cast<qsizetype>(each.size) * static_cast<qsizetype>(itemsAt(index));
        m_outputs.push_back({index, false, QByteArray(static_cast<const char*>(each.pointer), bytes)});
        if (each.extension)
            m_outputs.push_back({index, true, QByteArray(static_cast<const char*>(each.extension), extensionBytes)});
    }
    writeLine({{"function", m_question.first()}, {"inputs", QJsonArray::fromStringList(m_question.mid(1))}});
}

/// The vendors have three ways to state how much room an output has. Any other output is a single item.
size_t Call::itemsAt(size_t index) const
{
    const Kind kind = m_arguments[index].kind;
    const Argument previous = index > 0 ? m_arguments[index - 1] : Argument();
    // OpenCL: (size, bytes, …) and (count, handles, …).
    const bool isLast = index + 1 == m_arguments.size();
    if (previous.kind == Kind::Number && (kind == Kind::BytesOut || (kind == Kind::HandleOut && !isLast)))
        return previous.number;
    // NVML and Level Zero: (&count, items).
    if (previous.kind == Kind::NumberOut && previous.size == sizeof(quint32) && previous.pointer
        && (kind == Kind::HandleOut || kind == Kind::StructOut))
        return qFromUnaligned<quint32>(previous.pointer);
    return 1;
}

QByteArray Call::contentOf(const Output& output) const
{
    const Argument& each = m_arguments[output.argument];
    const auto* start = static_cast<const char*>(output.isExtension ? each.extension : each.pointer);
    QByteArray content(start, each.kind == Kind::TextOut ? -1 : output.before.size());
    for (qsizetype at = 0; each.kind == Kind::HandleOut && at < content.size(); at += sizeof(void*)) {
        const QString origin = m_question.join(u' ') + QString(" at %1").arg(at);
        qToUnaligned(nameHandle(qFromUnaligned<const void*>(start + at), origin), content.data() + at);
    }
    return content;
}

void Call::end(int status) const
{
    if (!isOn())
        return;
    QJsonArray outputs;
    for (const Output& output : m_outputs) {
        outputs << QJsonObject{{"argument", static_cast<int>(output.argument)},
                               {"extension", output.isExtension},
                               {"before", hexOf(output.before)},
                               {"after", hexOf(contentOf(output))}};
    }
    writeLine({{"status", status}, {"outputs", outputs}});
}

} // namespace dieshot::trace
