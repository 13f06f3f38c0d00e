#include "tests/support/replay.h"

#include "core/model/catalog.h"
#include "core/model/snapshot_format.h"
#include "core/record/machine_recording.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace dieshot::test {
namespace {

/// Returns the paths that would lead out of the root, which a stranger's file might have.
QStringList unpackFiles(const QJsonArray& files, const QString& root)
{
    QStringList refused;
    QList<std::pair<QString, QString>> links;
    QDir().mkpath(root + "/sys");
    for (const QJsonValue entry : files) {
        const QString name = entry["file"].toString();
        const QString path = root + u'/' + name;
        if ((name + u'/' + entry["link"].toString()).split(u'/').contains("..")
            || entry["node"].toString().contains(u'/')) {
            refused << "the recording's path " + name + " leads out of it";
        } else if (entry["link"].isString()) {
            links.emplace_back(root + u'/' + entry["link"].toString(), path);
        } else if (entry["folder"].toBool()) {
            QDir().mkpath(path);
        } else if (const int error = entry["system_error"].toInt(); error != ENOENT && error != ENOTDIR) {
            writeFile(path,
                      entry["text"].toString().toLatin1() + QByteArray::fromHex(entry["hex"].toString().toLatin1()));
            if (entry["node"].isString())
                links.emplace_back("/dev/dri/" + entry["node"].toString(),
                                   root + u'/' + QString(name).replace("/fdinfo/", "/fd/"));
        }
    }
    // The links come last, so that nothing is written through one.
    for (const auto& [target, path] : std::as_const(links))
        QDir().mkpath(QFileInfo(path).path());
    for (const auto& [target, path] : std::as_const(links))
        QFile::link(target, path);
    return refused;
}

/// Whether a reading comes from something that a recording leaves out: the kernel's log, the bridges' configuration,
/// the list of modules, or the names of groups and processes.
bool isBeyondReplay(const Key& key, const Reading& reading, bool isDeep)
{
    static const QList<Key> unrecorded{
        "driver.events"_key,   "driver.earlier_events"_key,   "nvidia.xids"_key,        "nvidia.logged_recovery"_key,
        "pci.acs_bridges"_key, "driver.module_installed"_key, "driver.access_group"_key};
    // With --deep these take rates from two readings of a file or of the clock.
    static const QStringList takeRates{"amdgpu", "intelgpu", "levelzero", derivedSource};
    return unrecorded.contains(key) || hasRole(reading.source, BackendRole::Host)
        || (isDeep && describe(key).nature == Nature::Live && key != "status"_key
            && takeRates.contains(reading.source));
}

QString causeText(Cause cause)
{
    return cause == Cause() ? QString() : QString(" (%1, code %2)").arg(nameOf(cause.kind)).arg(cause.code);
}

QString comparedText(const Reading& reading)
{
    if (!reading.outcome)
        return nameOf(reading.outcome.error().reason) + causeText(reading.cause());
    const QVariant value = std::visit([](const auto& each) { return QVariant(each); }, reading.outcome->storage());
    const bool isList = value.typeId() == QMetaType::QStringList;
    return u'"' + (isList ? value.toStringList().join(", ") : value.toString()) + u'"' + causeText(reading.cause());
}

QMap<QString, QString> comparedParts(const Snapshot& snapshot, bool isDeep)
{
    QMap<QString, QString> parts;
    const auto add = [&](const QString& owner, const Properties& properties) {
        for (const auto& [key, readings] : properties.all().asKeyValueRange()) {
            for (const Reading& reading : readings) {
                if (!isBeyondReplay(key, reading, isDeep))
                    parts.insert(QString("%1 %2 from %3").arg(owner, key, reading.source), comparedText(reading));
            }
        }
    };
    add("host", snapshot.host);
    for (const BackendStatus& backend : snapshot.backends)
        parts.insert("backend " + backend.name,
                     nameOf(backend.state) + causeText(backend.cause) + u' ' + backend.version);
    for (const Device& device : snapshot.devices) {
        parts.insert(device.id, QString("%1 %2 of %3").arg(nameOf(device.kind), device.number, device.parent));
        add(device.id, device.properties);
        for (const Process& process : device.processes)
            add(QString("%1 process %2").arg(device.id).arg(process.pid), process.properties);
    }
    return parts;
}

void compareWithRecorded(Replay& replay, const Snapshot& recorded, bool isDeep)
{
    const QMap<QString, QString> expected = comparedParts(recorded, isDeep);
    const QMap<QString, QString> got = comparedParts(replay.snapshot, isDeep);
    QStringList names = expected.keys() + got.keys();
    names.removeDuplicates();
    for (const QString& name : std::as_const(names)) {
        // Whether Level Zero's free memory is believed depends on the capabilities of whoever runs the test.
        const bool dependsOnUser = name.contains(QRegularExpression(" memory.(free|used) from levelzero$"))
            && (expected.value(name) == "denied" || got.value(name) == "denied");
        if (expected.value(name) != got.value(name) && !dependsOnUser)
            replay.faults << QString("%1: recorded %2, replayed %3")
                                 .arg(name, expected.value(name, "nothing"), got.value(name, "nothing"));
    }
    replay.comparedReadings = names.size();
}

} // namespace

Replay replayRecording(const QString& path)
{
    const QByteArray bytes = readFile(path);
    const QJsonObject recording = QJsonDocument::fromJson(bytes).object();
    const auto recorded = snapshotFromJson(recording["snapshot"].toObject());
    if (recording["format"] != record::formatName || recording["version"].toInt() > record::formatVersion || !recorded)
        return {{}, {path + " is no recording of a version that these tests know"}};

    const QTemporaryDir folder;
    const QString root = QFileInfo(folder.path()).canonicalFilePath();
    Replay replay{{}, unpackFiles(recording["files"].toArray(), root)};
    QStringList backends;
    for (const BackendStatus& backend : recorded->backends)
        backends << backend.name;
    QStringList arguments{"snapshot", "--sysfs", root + "/sys", "--backends", backends.join(u',')};
    const bool isDeep = recording["deep"].toBool();
    if (isDeep)
        arguments << "--deep";
    if (bytes.contains(R"("never_returns":"hang")"))
        arguments << "--timeout" << "3";

    ScopedEnvironment environment;
    // The backends read no other variable themselves, and what the rest did to a library is in its answers.
    const char* forcedTarget = "HSA_OVERRIDE_GFX_VERSION";
    environment.set(forcedTarget, recording["environment"][QLatin1StringView(forcedTarget)].toString());
    environment.set("LD_LIBRARY_PATH", std::nullopt);
    environment.set("LD_PRELOAD", buildPath("fakes/replay/libreplay.so"));
    environment.set("REPLAY_FILE", QFileInfo(path).absoluteFilePath());
    environment.set("REPLAY_ROOT", root);
    Outcome outcome = runCli(arguments);
    outcome.bytes.replace(root.toUtf8(), "");
    replay.snapshot = outcome.snapshot();

    for (const QString& lack : QString::fromUtf8(readFileIfAny(root + "/lacks")).split(u'\n', Qt::SkipEmptyParts))
        replay.faults << "the recording lacks " + lack;
    replay.faults.removeDuplicates();
    compareWithRecorded(replay, *recorded, isDeep);
    return replay;
}

void acceptReplay(const QString& path, const Replay& replay)
{
    Snapshot snapshot = replay.snapshot;
    for (Device& device : snapshot.devices) {
        for (Process& process : device.processes) {
            for (const Key& key : process.properties.all().keys())
                process.properties.remove(key, backendWith(BackendRole::Host).name);
        }
    }
    const QByteArray before = readFile(path);
    const QByteArray member = "\n    \"snapshot\": ";
    writeFile(path,
              before.left(before.lastIndexOf(member)) + member
                  + writeSnapshot(snapshot, QJsonDocument::Compact).trimmed() + "\n}\n");
}

} // namespace dieshot::test
