#include "tests/support/other_vendors.h"
#include "tests/support/replay.h"
#include "tests/support/testing.h"

#include <QSysInfo>
#include <QtEndian>

using namespace dieshot;
using namespace dieshot::test;

/// `dieshot-cli record`, and the replay of what it writes.
class MachineRecordingTest : public QObject
{
    Q_OBJECT

    using SetUp = std::function<void(FakeMachine&)>;

    static constexpr quint64 radeonId = 0x946d7e1ef9b172dd;
    static constexpr quint64 hiveId = 0x0b7a51c3e2f40967;

    static QString record(const FakeMachine& machine, const QStringList& arguments = {})
    {
        const QString path = machine.path("recording.json");
        const Outcome outcome = machine.cli(
            QStringList{"record", "--output", path, "--backends", "pci,nvml,cuda,amdgpu,hip,intelgpu,levelzero,opencl"}
            + arguments);
        if (outcome.status != 0)
            qFatal("record failed: %s", qPrintable(outcome.err));
        return path;
    }

    static void useStandIns(FakeMachine& machine, const QStringList& folders)
    {
        QStringList paths{buildPath("fakes/opencl")};
        for (const QString& folder : folders)
            paths << buildPath("fakes/" + folder);
        machine.useLibraries(paths);
    }

    static void addNvidia(FakeMachine& machine)
    {
        machine.addCard("0000:00:01.0/0000:01:00.0");
        machine.addCard("0000:02:00.0");
        machine.addNvLinks(0, 0, 2, "0000:02:00.0");
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(4242, units::gibi));
        machine.addProcess(4242, "secret-program", {"secret-program", "--password=hunter2"});
        useStandIns(machine, {"nvidia"});
    }

    static void addClient(const FakeMachine& machine, const QString& card)
    {
        machine.addProcess(77, "secret-game", {"secret-game"});
        writeFile(machine.path("proc/77/fdinfo/3"),
                  "ino:\t4711\ndrm-client-id:\t1\ndrm-client-name:\tsecret-tab\ndrm-total-vram0:\t8 MiB\ndrm-pdev:\t"
                      + card.toLatin1() + '\n');
        QDir().mkpath(machine.path("proc/77/fd"));
        QFile::link("/dev/dri/renderD128", machine.path("proc/77/fd/3"));
    }

    static void addAmd(FakeMachine& machine)
    {
        addRadeon(machine);
        machine.writeKfdNode(1, "properties",
                             "simd_count 192, simd_per_cu 2, gfx_target_version 110000, location_id 49408, unique_id "
                                 + QByteArray::number(radeonId) + ", hive_id " + QByteArray::number(hiveId));
        machine.writePciFile(radeon, "unique_id", QByteArray::number(radeonId, 16));
        machine.writePciFile(radeon, "serial_number", "PCB052715-0065");
        machine.writePciFile(radeon, "hwmon/hwmon2/temp1_label", "edge");
        machine.writePciFile(radeon, "hwmon/hwmon2/temp1_input", "51000");
        addClient(machine, radeon);
        // The numbers are those of CL_DEVICE_TYPE, _VENDOR_ID, _NAME, _PCI_BUS_INFO_KHR and _UUID_KHR.
        const QJsonObject view{
            {"4096", 4},
            {"4097", 0x1002},
            {"4139", "gfx1100"},
            {"16655", QJsonObject{{"hex", "00000000c10000000000000000000000"}}},
            {"4202", QJsonObject{{"hex", QString::fromLatin1(QByteArray::number(radeonId, 16).toHex())}}}};
        machine.set("opencl", QJsonArray{QJsonObject{{"name", "ROCm"}, {"devices", QJsonArray{view}}}});
        useStandIns(machine, {"rocm6"});
    }

    static void addArc(FakeMachine& machine)
    {
        const QString address = "0000:03:00.0";
        machine.addPciFunction(address, "8086:E20B", "30000", "xe");
        machine.writePciFile(address, "tile0/gt0/freq0/rp0_freq", "2850");
        addClient(machine, address);
        useStandIns(machine, {"levelzero-loader"});
    }

    static void addMax(FakeMachine& machine)
    {
        addIntelDrivers(machine);
        useStandIns(machine, {});
    }

    /// The file's text, and the bytes behind all its hexadecimal.
    static QByteArray everythingIn(const QString& path)
    {
        QByteArray all = readFile(path);
        for (const auto& hex : QRegularExpression("\"hex\":\"(\\w*)\"").globalMatch(QString::fromUtf8(all)))
            all += QByteArray::fromHex(hex.captured(1).toLatin1());
        return all;
    }

    static void rewrite(const QString& path, const QString& pattern, const QString& replacement)
    {
        writeFile(path, QString::fromUtf8(readFile(path)).replace(QRegularExpression(pattern), replacement).toUtf8());
    }

    static void addRow(const char* name, const QString& arguments, const Key& key, const QString& expected,
                       const SetUp& base, const SetUp& change = {})
    {
        QTest::newRow(name) << SetUp([=](FakeMachine& machine) {
            base(machine);
            if (change)
                change(machine);
        }) << arguments << key
                            << expected;
    }

private Q_SLOTS:
    void initTestCase() { SKIP_UNDER_SANITIZER(); }

    void everyRecordingReplays_data()
    {
        QTest::addColumn<QString>("path");
        for (const QFileInfo& file : QDir(sourcePath("tests/data/machines")).entryInfoList({"*.json"}))
            QTest::newRow(qPrintable(file.completeBaseName())) << file.filePath();
    }

    void everyRecordingReplays()
    {
        QFETCH(QString, path);
        const Replay replay = replayRecording(path);
        if (!replay.faults.isEmpty() && qEnvironmentVariableIsSet("DIESHOT_ACCEPT_REPLAY"))
            acceptReplay(path, replay);
        for (const QString& fault : replay.faults)
            qWarning().noquote() << fault;
        QCOMPARE(replay.faults.size(), 0);
        QVERIFY(!replay.snapshot.devices.isEmpty());
        qInfo("%lld readings agree", static_cast<long long>(replay.comparedReadings));
    }

    void aStandInMachineReplays_data()
    {
        QTest::addColumn<SetUp>("setUp");
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<Key>("key");
        QTest::addColumn<QString>("expected");
        const auto replying = [](const QString& call, const QJsonObject& reply) {
            return [=](FakeMachine& machine) { machine.reply(0, call, reply); };
        };
        const auto setting = [](const QString& path, const QJsonValue& value) {
            return [=](FakeMachine& machine) { machine.set(path, value); };
        };
        const auto with
            = [](const QString& folder) { return [=](FakeMachine& machine) { useStandIns(machine, {folder}); }; };
        const Key status = "status"_key;

        addRow("NVIDIA", "", "nvlink.peers"_key, "0000:02:00.0, 0000:02:00.0", addNvidia);
        addRow("NVIDIA, deep", "--deep", "name"_key, "NVIDIA H200", addNvidia);
        addRow("NVIDIA, MIG", "", "mig.enabled"_key, "yes", addNvidia,
               [](FakeMachine& machine) { machine.sliceAll(2); });
        addRow("NVIDIA, old driver", "", status, "ok", addNvidia, with("nvidia-old"));
        addRow("NVIDIA, no libraries", "", status, "unreachable", addNvidia, with("rocm6"));
        addRow("NVIDIA, lost", "", status, "lost", addNvidia, replying("nvmlDeviceGetMemoryInfo_v2", error(15)));
        addRow("NVIDIA, crash", "", status, "unresponsive", addNvidia, replying("nvmlDeviceGetSerial", act("abort")));
        addRow("NVIDIA, hang", "--timeout 3", status, "unresponsive", addNvidia,
               replying("nvmlDeviceGetPowerUsage", act("hang")));
        addRow("AMD", "", "hip.target"_key, "gfx1100", addAmd);
        addRow("AMD, deep", "--deep", "memory.free"_key, "23 GiB", addAmd);
        addRow("AMD, ROCm 5", "", "hip.target"_key, "gfx1100", addAmd, with("rocm5"));
        addRow("AMD, override", "", "compute.target"_key, "gfx1100", addAmd,
               [](FakeMachine& machine) { machine.setVariable("HSA_OVERRIDE_GFX_VERSION", "10.3.0"); });
        addRow("AMD, asleep", "", status, "asleep", addAmd,
               [](FakeMachine& machine) { machine.writePciFile(radeon, "power/runtime_status", "suspended"); });
        addRow("AMD, crash", "", "compute.target"_key, "gfx1100", addAmd,
               setting("hip/devices/0/calls/hipDeviceGetUuid", act("crash")));
        addRow("AMD, a file fails", "", "vbios.version"_key, "failed", addAmd,
               [](FakeMachine& machine) { machine.writePciFile(radeon, "vbios_version/folder", ""); });
        addRow("AMD, a file hangs", "--timeout 3", status, "unresponsive", addAmd, [](FakeMachine& machine) {
            runProgram("mkfifo", {machine.sysfs() + "/bus/pci/devices/" + radeon + "/gpu_busy_percent"});
        });
        addRow("Intel", "", "compute.units"_key, "160", addArc);
        addRow("Intel, tiles", "", "compute.units"_key, "160", addMax);
        addRow("Intel, deep", "--deep", "power.draw"_key, "250 W", addMax);
        addRow("Intel, lost", "", "temperature.core"_key, "failed", addArc,
               setting("levelzero/calls/zesTemperatureGetState", error(0x70000001)));
        addRow("Intel, hang", "--timeout 3", "compute.max_clock"_key, "2.85 GHz", addArc,
               setting("levelzero/calls/zeInit", act("hang")));
    }

    void aStandInMachineReplays()
    {
        QFETCH(SetUp, setUp);
        QFETCH(QString, arguments);
        QFETCH(Key, key);
        QFETCH(QString, expected);
        FakeMachine machine(0);
        setUp(machine);
        const QString path = record(machine, arguments.split(u' ', Qt::SkipEmptyParts));
        const QStringList calls = machine.calls();
        QVERIFY(QDir(machine.sysfs()).removeRecursively());
        const Replay replay = replayRecording(path);
        QVERIFY2(replay.faults.isEmpty(), qPrintable(replay.faults.join(u'\n')));
        QCOMPARE(shown(replay.snapshot.devices.value(0), key), expected);
        QCOMPARE(machine.calls(), calls);
        const QString row = QString::fromUtf8(QTest::currentDataTag());
        const auto has = [&](BackendState state) {
            return std::ranges::count(replay.snapshot.backends, state, &BackendStatus::state) > 0;
        };
        QCOMPARE(has(BackendState::Crashed), row.contains("crash"));
        QCOMPARE(has(BackendState::Timeout), row.contains("hang"));
    }

    void aRealSysfsReplays_data()
    {
        QTest::addColumn<QString>("tree");
        if (sharedPath("corpus/sysfs").isEmpty())
            QSKIP("../shared/corpus is absent");
        for (const QFileInfo& tree : QDir(sharedPath("corpus/sysfs")).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot))
            QTest::newRow(qPrintable(tree.fileName())) << tree.filePath();
    }

    void aRealSysfsReplays()
    {
        QFETCH(QString, tree);
        const QTemporaryDir folder;
        QCOMPARE(runCli({"record", "--sysfs", tree, "--output", folder.filePath("tree.json")}).status, 0);
        const Replay replay = replayRecording(folder.filePath("tree.json"));
        QVERIFY2(replay.faults.isEmpty(), qPrintable(replay.faults.join(u'\n')));
        QVERIFY(!replay.snapshot.devices.isEmpty());
    }

    void thisMachinesOwnLibrariesReplay()
    {
        const QTemporaryDir folder;
        QCOMPARE(runCli({"record", "--output", folder.filePath("here.json")}).status, 0);
        const Replay replay = replayRecording(folder.filePath("here.json"));
        QVERIFY2(replay.faults.isEmpty(), qPrintable(replay.faults.join(u'\n')));
        QVERIFY(replay.snapshot.devices.last().properties.contains("opencl.platform"_key)); // That is PoCL.
    }

    void nothingPrivateIsKeptAndTheBackendsStillJoin()
    {
        FakeMachine machine(0);
        addNvidia(machine);
        addAmd(machine);
        addIntelDrivers(machine);
        useStandIns(machine, {"nvidia", "rocm6"});
        machine.setVariable("USER", "alice");
        machine.setVariable("HOME", "/scratch/lab7");
        machine.setVariable("CONDA_PREFIX", "/scratch/lab7/conda");
        machine.setVariable("NVIDIA_VISIBLE_DEVICES", "GPU-a0000200-1111,GPU-a1000200-1111");
        machine.set("hip/devices/0/name", "Radeon of alice in /scratch/lab7 on " + QSysInfo::machineHostName());
        const QString path = record(machine);
        const QByteArray all = everythingIn(path);

        const QByteArray uuid = "a0000200-1111-2222-3333-444444444444";
        const QByteArray amdId = QByteArray::number(radeonId, 16);
        for (const QByteArray& secret : QByteArrayList{
                 uuid.left(13), QByteArray::fromHex(uuid), QByteArray::fromHex(uuid).toHex(), "1650000000200", amdId,
                 amdId.toHex(), amdId.toHex().left(8) + '-', QByteArray::number(radeonId), QByteArray::number(hiveId),
                 QByteArray::number(hiveId, 16), "PCB052715", "LQAC1234", "alice", "lab7", "secret", "hunter2",
                 machine.path("").toUtf8(), buildPath("").toUtf8()})
            QVERIFY2(!all.contains(secret), secret.toPercentEncoding().constData());
        const QByteArray host = QSysInfo::machineHostName().toUtf8();
        QVERIFY(host.size() < 3 || !all.contains(" on " + host));

        const Replay replay = replayRecording(path);
        QVERIFY2(replay.faults.isEmpty(), qPrintable(replay.faults.join(u'\n')));
        QStringList joined;
        QSet<QString> distinct;
        for (const Device* card : replay.snapshot.devicesOf(DeviceKind::Gpu)) {
            QStringList sources;
            for (const Reading& reading : card->properties.readings("uuid"_key)) {
                sources << reading.source;
                distinct << reading.outcome->text().value_or(QString());
            }
            joined << sources.join(u' ');
        }
        joined.sort();
        QCOMPARE(joined, QStringList({"amdgpu hip", "levelzero", "levelzero", "nvml cuda", "nvml cuda"}));
        QCOMPARE(distinct.size(), joined.size());
    }

    void onlyDeepCreatesAContext()
    {
        FakeMachine machine(0);
        addNvidia(machine);
        addAmd(machine);
        useStandIns(machine, {"nvidia", "rocm6"});
        const QRegularExpression needsAContext("Ctx|Context|hipSetDevice|MemGetInfo");
        record(machine);
        QVERIFY(machine.calls().contains("cuInit"));
        QCOMPARE(machine.calls().filter(needsAContext), QStringList());
        record(machine, {"--deep"});
        QVERIFY(!machine.calls().filter(needsAContext).isEmpty());
    }

    void theUnredactedTraceIsRemoved()
    {
        FakeMachine machine;
        useStandIns(machine, {"nvidia"});
        QDir().mkpath(machine.path("tmp"));
        machine.setVariable("TMPDIR", machine.path("tmp"));
        record(machine);
        QVERIFY(QDir(machine.path("tmp")).isEmpty());
    }

    void aReplayNamesWhatIsLackingOrDifferent()
    {
        FakeMachine machine(0);
        addAmd(machine);
        const QString path = record(machine);
        rewrite(path, ".*(\"hipDeviceGetUuid\"|/serial_number\").*\\n", "");
        rewrite(path, "51000", "52000");
        const QString faults = replayRecording(path).faults.join(u'\n');
        VERIFY_CONTAINS(faults, "the recording lacks the call hipDeviceGetUuid(");
        VERIFY_CONTAINS(faults, "the recording lacks the file sys/devices/pci0000:00/0000:c1:00.0/serial_number");
        VERIFY_CONTAINS(faults, "temperature.core from amdgpu: recorded \"51\", replayed \"52\"");

        acceptReplay(path, replayRecording(path));
        QCOMPARE(replayRecording(path).faults.size(), 2);
        rewrite(path, "\"version\": 1", "\"version\": 2");
        VERIFY_CONTAINS(replayRecording(path).faults.join(u'\n'), "no recording of a version");
    }

    void badArgumentsAreRefusedBeforeAnyCall()
    {
        const FakeMachine machine;
        QCOMPARE(machine.cli({"record", "--backends", "nvml"}).status, 2);
        QCOMPARE(machine.cli({"record", "--backends", "nvml,stack", "--output", machine.path("a.json")}).status, 2);
        QCOMPARE(machine.cli({"record", "--backends", "nvml", "--output", machine.path("absent/a.json")}).status, 3);
        QCOMPARE(machine.calls(), QStringList());
    }
};

DIESHOT_TEST(MachineRecordingTest)
#include "machine_recording_test.moc"
