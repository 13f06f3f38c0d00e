#include "core/model/redact.h"
#include "core/model/snapshot_format.h"
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

#include <QJsonDocument>
#include <QStringEncoder>

using namespace dieshot;
using namespace dieshot::test;

class SnapshotTest : public QObject
{
    Q_OBJECT

    static QByteArray minimal(const QByteArray& devices, const QByteArray& more = {})
    {
        return R"({"format": "dieshot.snapshot", "version": 1, "taken_at": "2026-12-25T09:30:00Z", "devices": )"
            + devices + more + '}';
    }

    /// Later releases may add members, and nothing else.
    static bool holdsAllOf(const QJsonValue& written, const QJsonValue& stored)
    {
        if (stored.isArray())
            return std::ranges::equal(written.toArray().toVariantList(), stored.toArray().toVariantList(), holdsAllOf,
                                      QJsonValue::fromVariant, QJsonValue::fromVariant);
        if (!stored.isObject())
            return written == stored;
        return std::ranges::all_of(stored.toObject().keys(),
                                   [&](const QString& key) { return holdsAllOf(written[key], stored[key]); });
    }

private Q_SLOTS:
    /// The stored sample of format version 1, taken on an H100. It must open, whole, in every release.
    void opensTheVersion1Sample()
    {
        const QByteArray stored = readFile(sourcePath("tests/data/snapshot-v1.json"));
        const Snapshot snapshot = parseSnapshot(stored).value();
        const Device& card = snapshot.devices.first();
        QCOMPARE(card.displayName(), "NVIDIA H100 80GB HBM3");
        QCOMPARE(shown(card, "memory.peak_bandwidth"_key), "3352 GB/s");
        QCOMPARE(shown(card, "fan.speed"_key), "not available");
        QCOMPARE(snapshot.benchmarksOf(card.id).size(), 4);
        QVERIFY(holdsAllOf(QJsonDocument::fromJson(writeSnapshot(snapshot)).object(),
                           QJsonDocument::fromJson(stored).object()));
    }

    void survivesARoundTrip()
    {
        FakeMachine machine(2);
        machine.makeSmall(0);
        machine.reply(1, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(1, 4096));
        const Outcome run = machine.cli({"bench", "--json", "--only", "memory.copy"});
        QCOMPARE(run.snapshot().benchmarks.size(), 2);
        QCOMPARE(writeSnapshot(run.snapshot()), run.bytes);
    }

    void keepsWhatItDoesNotKnow()
    {
        const QByteArray later = minimal(
            R"([{"id": "a", "kind": "gpu", "properties": {"new.key": {"value": 9007199254740993, "source": "new"}}}])",
            R"(, "later": [1])");
        const Snapshot snapshot = parseSnapshot(writeSnapshot(parseSnapshot(later).value())).value();
        QCOMPARE(shown(snapshot.devices.first(), "new.key"), "9007199254740993");
        QCOMPARE(snapshot.otherMembers["later"], QJsonArray{1});
    }

    void aNumberThatJsonLacksCostsOnlyItsReading()
    {
        Snapshot snapshot = parseSnapshot(minimal(R"([{"id": "a", "kind": "gpu"}])")).value();
        for (const double number : {qQNaN(), qInf()}) {
            Recorder(snapshot.devices[0].properties, "nvml").value("power.draw"_key, number);
            QCOMPARE(shown(parseSnapshot(writeSnapshot(snapshot)).value().devices[0], "power.draw"_key), "failed");
        }
    }

    void readsWhatWindowsToolsWrite()
    {
        const QByteArray clean = minimal(R"([{"id": "é", "kind": "gpu"}])");
        QByteArray withCarriageReturns = clean;
        const QString text = QString::fromUtf8(withCarriageReturns.replace(", ", ",\r\n"));
        for (const auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
            QStringEncoder encoder(encoding, QStringEncoder::Flag::WriteBom);
            QVERIFY(parseSnapshot(encoder.encode(text)) == parseSnapshot(clean).value());
        }
    }

    void namesTheCauseOfDamage_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("blank") << QByteArray(" \n") << "the file is empty";
        QTest::newRow("prose") << QByteArray("hello") << "not a dieshot snapshot";
        QTest::newRow("list") << QByteArray("[1]") << "not a dieshot snapshot";
        QTest::newRow("other JSON") << QByteArray("{}") << "not a dieshot snapshot";
        QTest::newRow("typo") << QByteArray("{\n\"a\" 1,\n\"b\": 2\n}") << "invalid JSON in line 2";
        QTest::newRow("newer") << minimal("[]").replace(": 1,", ": 2,") << "format version 2 is newer";
        QTest::newRow("no time") << minimal("[]").replace("2026-12", "x") << "taken_at should be a time";
        QTest::newRow("no list") << minimal("3") << "devices should be a list";
        QTest::newRow("kind") << minimal(R"([{"id": "a", "kind": "npu"}])")
                              << R"(devices[0].kind has the unknown value "npu")";
        QTest::newRow("twins") << minimal(R"([{"id": "a", "kind": "gpu"}, {"id": "a", "kind": "gpu"}])")
                               << "devices[1].id is empty or repeats";
        QTest::newRow("endless") << minimal('[' + QByteArray("{},").repeated(mostDevices) + "{}]")
                                 << "devices lists more than";
        QTest::newRow("own parent") << minimal(R"([{"id": "a", "kind": "partition", "parent": "a"}])")
                                    << "devices[0].parent names no card";
        QTest::newRow("no value") << minimal(R"([{"id": "a", "kind": "gpu", "properties": {"name": {}}}])")
                                  << "properties.name needs either a value or the reason";
        QTest::newRow("bare value") << minimal(R"([{"id": "a", "kind": "gpu", "properties": {"name": "x"}}])")
                                    << "properties.name should be an object";
    }

    void namesTheCauseOfDamage()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        const auto parsed = parseSnapshot(bytes);
        QVERIFY(!parsed);
        VERIFY_CONTAINS(parsed.error(), cause);
    }

    void knowsACutOffFileWhereverItWasCut()
    {
        const QByteArray whole
            = writeSnapshot(parseSnapshot(minimal("[{\"id\": \"é\\\"}\", \"kind\": \"gpu\", \"properties\": {\"a\": "
                                                  "{\"value\": 1.5e3}, \"b\": {\"value\": true}}}]"))
                                .value())
                  .trimmed();
        for (qsizetype length = 1; length < whole.size(); ++length)
            VERIFY_CONTAINS(parseSnapshot(whole.left(length)).error(), "cut off");
    }

    void redactionTakesNoDivisionForAPath()
    {
        QCOMPARE(redactedMessage("cores / cores per SM"), "cores / cores per SM");
        QCOMPARE(redactedMessage("1 / 2 of /scratch/alice/x"), "1 / 2 of /redacted");
    }

    void redactionLeavesNothingThatIdentifies()
    {
        FakeMachine machine;
        machine.removeFromBus("0000:01:00.0"); // So that the UUID becomes the id.
        machine.set("cards/0/nvml/calls/nvmlDeviceGetPciInfo_v3/value/busId", "00000000:00:00.0");
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(QCoreApplication::applicationPid(), 1));
        machine.setVariable("NVIDIA_VISIBLE_DEVICES", "GPU-a0000200");
        Snapshot original = machine.snapshot({"--backends", "host,nvml"});
        Recorder(original.host, "host").value("host.name"_key, QString("ws07"));
        Recorder(original.devices[0].processes[0].properties, "host").value("process.user"_key, QString("alice"));
        original.backends << BackendStatus{"cuda", BackendState::Failed, "/home/alice/lib/libcuda.so is a stub"};
        original.setBenchmark({.device = original.devices[0].id, .id = "memory.read", .via = "cuda"});

        Recorder(original.devices[0].properties, "cuda")
            .value("cuda.index"_key, 0, "through /scratch/alice/lib/libcuda.so.1");
        original.environment["LD_PRELOAD"] = "/usr/lib/libm.so /scratch/alice/hook.so";
        const QByteArray masked = writeSnapshot(redacted(original));
        for (const char* secret : {"a0000200", "1650000000200", "ws07", "alice"})
            QVERIFY2(writeSnapshot(original).contains(secret) && !masked.contains(secret), secret);
        const Snapshot reopened = parseSnapshot(masked).value();
        QCOMPARE(reopened.devices[0].displayName(), "NVIDIA H200");
        QCOMPARE(reopened.benchmarksOf(reopened.devices[0].id).size(), 1);
    }
};

DIESHOT_TEST(SnapshotTest)
#include "snapshot_test.moc"
