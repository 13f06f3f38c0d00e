#include "app/cli/output.h"

#include "app/common/console.h"
#include "core/model/json.h"
#include "core/platform/files.h"

#include <QJsonDocument>

namespace dieshot::cli {

void deliver(const CliArguments& arguments, const QByteArray& bytes)
{
    const auto written = arguments.writesFile() ? platform::writeAtomically(arguments.output, bytes)
                                                : platform::writeStandardOutput(bytes);
    if (!written)
        throw Fatal(ExitStatus::WorkFailed, written.error());
}

void checkOutput(const CliArguments& arguments)
{
    if (!arguments.writesFile())
        return;
    if (const auto writable = platform::checkWritable(arguments.output); !writable)
        throw Fatal(ExitStatus::WorkFailed, writable.error());
}

QByteArray devicesAsJson(const QList<ListedDevice>& devices)
{
    QJsonArray array;
    for (const ListedDevice& listed : devices) {
        QJsonObject object = toJson(*listed.device);
        const auto host = listed.snapshot->host.text("host.name"_key);
        object.insert("number", listed.number);
        object.insert("host", host ? QJsonValue(*host) : QJsonValue());
        array << object;
    }
    return QJsonDocument(QJsonObject{{"devices", array}}).toJson();
}

QString heading(const ListedDevice& listed)
{
    const bool isCpu = listed.device->kind == DeviceKind::Cpu;
    return (isCpu ? QString("CPU") : "GPU " + listed.number) + ": " + listed.device->displayName();
}

void TextOutput::line(const QString& text)
{
    QString safe = printable(text);
    while (safe.endsWith(u' '))
        safe.chop(1);
    m_text += safe + u'\n';
}

void TextOutput::table(const QList<QStringList>& rows, const QString& indent)
{
    constexpr qsizetype widestColumn = 48;
    QList<qsizetype> widths;
    for (const QStringList& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (qsizetype column = 0; column < row.size(); ++column) {
            if (row[column].size() <= widestColumn && (column + 1 < row.size() || &row == &rows.first()))
                widths[column] = std::max(widths[column], row[column].size());
        }
    }
    for (const QStringList& row : rows) {
        QString text = indent;
        for (qsizetype column = 0; column < row.size(); ++column)
            text += row[column].leftJustified(widths[column]) + "  ";
        line(text);
    }
}

void TextOutput::gap()
{
    if (!m_text.isEmpty() && !m_text.endsWith(u"\n\n"))
        line();
}

} // namespace dieshot::cli
