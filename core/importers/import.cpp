#include "core/importers/import.h"

#include "core/cards/derived.h"
#include "core/importers/hosts.h"
#include "core/importers/joining.h"
#include "core/importers/recording_form.h"
#include "core/model/embedded_snapshots.h"
#include "core/model/snapshot_format.h"
#include "core/platform/input_file.h"
#include "core/text/decoding.h"
#include "core/text/gzip.h"

#include <QJsonDocument>

namespace dieshot {
namespace {

using namespace importers;
using Machines = std::expected<QList<Snapshot>, QString>;

const QString tooManyDevices = QString("it lists more than %1 devices").arg(mostDevices);

/// The text in UTF-8, if it is a report. PowerShell's redirection makes it UTF-16.
std::optional<QByteArray> reportIn(const QByteArray& bytes)
{
    if (isReport(bytes))
        return bytes;
    return isReport(decodedText(bytes.left(4096)).toUtf8()) ? std::optional(decodedText(bytes).toUtf8()) : std::nullopt;
}

std::expected<Snapshot, QString> readOwnSnapshot(const QByteArray& json)
{
    auto snapshot = parseSnapshot(json);
    if (snapshot)
        deriveAgain(*snapshot);
    return snapshot;
}

Machines machinesInReport(const QByteArray& html)
{
    auto machines = snapshotsInReport(html);
    if (machines)
        std::ranges::for_each(*machines, deriveAgain);
    return machines;
}

/// Unset unless the text is one of our own files, or JSON that is damaged.
std::optional<Machines> readOwnJson(const QString& text)
{
    const JsonSpan json = jsonIn(text);
    if (json.isTooDeep)
        return std::unexpected(tooDeep);
    if (json.start < 0)
        return std::nullopt;
    // The JSON is parsed with the lines before it left empty, so that an error names the file's own line.
    const QStringView before = QStringView(text).first(json.start);
    const QByteArray utf8 = QByteArray(before.count(u'\n'), '\n') + text.sliced(json.start, json.size).toUtf8();
    const QJsonDocument document = QJsonDocument::fromJson(utf8);
    if (document["format"] == "dieshot.inventory")
        return std::unexpected(QString("it is an inventory's backup, which `inventory add` restores"));
    if (document.isNull() ? readRuns(before.toString()).has_value() : document["format"].isUndefined())
        return std::nullopt;
    const auto snapshot = readOwnSnapshot(utf8);
    return snapshot ? Machines({*snapshot}) : std::unexpected(snapshot.error());
}

Machines machinesInRuns(const std::expected<Runs, QString>& runs)
{
    if (!runs)
        return std::unexpected(runs.error());
    if (std::ranges::any_of(runs->transcripts, [](const Transcript& run) { return run.devices.size() > mostDevices; }))
        return std::unexpected(tooManyDevices);
    return machinesOf(*runs);
}

/// The output of one host, or of hosts that nothing names.
Machines readOutput(const QString& text)
{
    if (const auto report = readBugReport(text))
        return machinesInRuns(*report);
    if (auto own = readOwnJson(text))
        return *std::move(own);
    return machinesInRuns(readRuns(text));
}

/// The machines of those hosts. A host whose text cannot be read gets a note on the first.
Machines readHosts(const QList<HostText>& hosts)
{
    QList<Snapshot> machines;
    QStringList notes;
    QString firstError;
    for (const auto& [host, text] : hosts) {
        const Machines read = readOutput(text);
        if (!read && !host.isEmpty() && !text.trimmed().isEmpty()) {
            notes << QString("the output of %1, which begins \"%2\"").arg(host, text.simplified().left(60));
            firstError = firstError.isEmpty() ? read.error() : firstError;
        }
        for (Snapshot snapshot : read.value_or(QList<Snapshot>())) {
            if (!host.isEmpty() && !snapshot.host.contains("host.name"_key))
                Recorder(snapshot.host, snapshot.backends.value(0).name).value("host.name"_key, host);
            machines << snapshot;
        }
    }
    if (machines.isEmpty())
        return std::unexpected(firstError);
    if (Properties& first = machines.first().host; !notes.isEmpty())
        Recorder(first, machines.first().backends.value(0).name)
            .value("host.input_notes"_key, first.texts("host.input_notes"_key).value_or(QStringList()) + notes);
    return machines;
}

/// Headings name hosts where one tool has run below several of them.
bool areOfOneTool(const QList<Snapshot>& machines)
{
    QStringList tools;
    for (const Snapshot& machine : machines)
        tools << machine.backends.value(0).name;
    return tools.removeDuplicates() > 0;
}

Machines readPaste(const QString& text)
{
    if (const auto report = readBugReport(text))
        return machinesInRuns(*report);
    for (const auto split : {splitByBanners, splitByPrefixes}) {
        if (Machines machines = readHosts(split(text)))
            return machines;
    }
    if (Machines machines = readHosts(splitByHeadings(text)); machines && areOfOneTool(*machines))
        return machines;
    return readOutput(text);
}

Machines readUnpacked(const QByteArray& bytes)
{
    if (const auto report = reportIn(bytes))
        return machinesInReport(*report);
    if (const auto fits = platform::usualSizeLimit.check(bytes.size()); !fits)
        return std::unexpected(fits.error());
    if (recordingFormOf(bytes.left(platform::InputFile::blockBytes)))
        return std::unexpected(QString("it is a recording of `monitor`, which holds samples and is not a scan"));
    if (bytes.contains("dieshot.snapshot")) { // It is read uncleaned, since cleaning would alter its texts.
        if (const auto own = readOwnSnapshot(bytes); own && !jsonIn(decodedText(bytes)).isTooDeep)
            return QList{*own};
    }
    const QString text = unquoted(cleanedText(bytes));
    if (text.trimmed().isEmpty())
        return std::unexpected(QString("the file is empty"));
    Machines machines = readPaste(text);
    if (machines
        && std::ranges::any_of(*machines, [](const Snapshot& each) { return each.devices.size() > mostDevices; }))
        return std::unexpected(tooManyDevices);
    return machines;
}

} // namespace

std::expected<QList<Snapshot>, QString> importSnapshots(const QByteArray& bytes)
{
    if (!isGzipped(bytes))
        return readUnpacked(bytes);
    const Gunzipped unpacked = gunzip(bytes, platform::usualSizeLimit.bytes);
    if (const auto fits = platform::usualSizeLimit.check(unpacked.bytes.size()); !fits)
        return std::unexpected("unpacked, " + fits.error());
    // nvidia-bug-report.sh can hang on a sick card, and then leaves a file without an end.
    if (!unpacked.isWhole && !readBugReport(cleanedText(unpacked.bytes.left(4096))))
        return std::unexpected(QString("it is packed with gzip, and is damaged or cut off"));
    return readUnpacked(unpacked.bytes);
}

std::expected<Snapshot, QString> importSnapshot(const QByteArray& bytes)
{
    const Machines machines = importSnapshots(bytes);
    if (machines && machines->size() == 1)
        return machines->first();
    return std::unexpected(machines
                               ? (reportIn(bytes) ? QString("it is a report on %1 machines, and one is needed here")
                                                  : QString("it holds %1 machines, and one is needed here"))
                                     .arg(machines->size())
                               : machines.error());
}

} // namespace dieshot
