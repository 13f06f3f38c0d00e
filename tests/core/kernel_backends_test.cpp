#include "core/backends/backend.h"
#include "core/backends/common/drm_clients.h"
#include "core/cards/condition.h"
#include "core/machine/local_machine.h"
#include "core/present/summary.h"
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

#include <QtEndian>

#include <sys/inotify.h>
#include <unistd.h>

using namespace dieshot;
using namespace dieshot::test;
using namespace std::chrono_literals;

namespace {

using Files = QMap<QString, QByteArray>;
const QString cardAddress = QStringLiteral("0000:03:00.0");

/// A machine whose one card is described by the kernel's files alone.
class KernelMachine : public FakeMachine
{
public:
    KernelMachine(const QString& ids, const QString& driver, const Files& files = {}) : FakeMachine(0)
    {
        addPciFunction(cardAddress, ids, "30000", driver);
        write(files);
    }

    void write(const Files& files) const
    {
        for (const auto& [file, content] : files.asKeyValueRange())
            writePciFile(cardAddress, file, content);
    }

    void addClient(int pid, int descriptor, const QByteArray& statistics) const
    {
        const QString folder = path(QString("proc/%1").arg(pid));
        writeFile(folder + "/comm", "program" + QByteArray::number(pid) + '\n');
        writeFile(QString("%1/fdinfo/%2").arg(folder).arg(descriptor),
                  "drm-pdev:\t" + cardAddress.toLatin1() + '\n' + statistics);
        QDir().mkpath(folder + "/fd");
        QFile::link("/dev/dri/renderD128", QString("%1/fd/%2").arg(folder).arg(descriptor));
    }

    Snapshot look(const QStringList& arguments = {}) const
    {
        return runCli(QStringList{"snapshot", "--sysfs", sysfs()} + arguments).snapshot();
    }
};

/// Samples a machine's card in this process, so that a test can move its counters between readings.
class CardSampler
{
public:
    CardSampler(const QString& backend, const KernelMachine& machine)
        : m_backend(makeBackend(backend, {.sysfs = machine.sysfs()}))
    {
        std::ignore = m_backend->open();
        m_sinceFirst.start();
        read({.slow = true});
    }

    /// Waits long enough for a rate.
    Device next()
    {
        QTest::qSleep(130);
        return read({.slow = false});
    }

    /// No span between two readings was longer.
    double secondsSoFar() const { return units::fromMilli(static_cast<double>(m_sinceFirst.elapsed() + 1)); }

private:
    Device read(protocol::Extras extras)
    {
        Device card;
        m_backend->read({0, extras}, [&](const Report& report) { card = report.devices.first(); });
        return card;
    }

    std::unique_ptr<Backend> m_backend;
    QElapsedTimer m_sinceFirst;
};

template<class Number>
QByteArray littleEndian(Number value)
{
    QByteArray bytes(sizeof(value), '\0');
    qToLittleEndian(value, bytes.data());
    return bytes;
}

/// A gpu_metrics file with these fields, by their offsets. The driver fills all others with ones.
QByteArray gpuMetrics(char format, char content, quint16 size, const QMap<int, QByteArray>& fields)
{
    QByteArray table = (littleEndian(size) + format + content).leftJustified(size, '\xff');
    for (const auto& [offset, bytes] : fields.asKeyValueRange())
        table.replace(offset, bytes.size(), bytes);
    return table;
}

/// The counts are of all ticks, PROCHOT, power, and the heat of socket, regulator and memory.
QByteArray instinctMetrics(char version, const QList<quint32>& counts)
{
    const auto attribute = [](quint64 type, quint64 id, quint64 length, const QByteArray& value) {
        return littleEndian(type << 20U | id << 10U | length) + value;
    };
    QByteArray plain;
    QByteArray listed = littleEndian<quint32>(8) + attribute(2, 0, 1, littleEndian<quint16>(45))
        + attribute(6, 29, 8, QByteArray(64, '\1'));
    quint64 id = 9;
    for (const quint32 count : counts) {
        plain += littleEndian(count);
        listed += attribute(4, id++, 1, littleEndian(count));
    }
    return version == 9 ? gpuMetrics(1, 9, static_cast<quint16>(4 + listed.size()), {{4, listed}})
                        : gpuMetrics(1, version, 1664, {{version == 6 ? 32 : 40, plain}});
}

QByteArray xeClient(int id, qint64 render, qint64 compute, qint64 total)
{
    return QString("drm-client-id:\t%1\ndrm-cycles-rcs:\t%2\ndrm-total-cycles-rcs:\t%4\ndrm-cycles-ccs:\t%3\n"
                   "drm-total-cycles-ccs:\t%4\ndrm-engine-capacity-ccs:\t4\ndrm-cycles-bcs:\t%4\n"
                   "drm-total-cycles-bcs:\t%4\n")
        .arg(id)
        .arg(render)
        .arg(compute)
        .arg(total)
        .toLatin1();
}

} // namespace

/// The amdgpu and intelgpu backends, on small trees in the kernel's formats.
class KernelBackendsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void amdSensorsAreFoundByLabelAndGivenInBaseUnits()
    {
        const KernelMachine machine("1002:744C", "amdgpu",
                                    {{"hwmon/hwmon12/temp1_label", "junction"},
                                     {"hwmon/hwmon12/temp1_input", "61000"},
                                     {"hwmon/hwmon12/temp1_crit", "110000"},
                                     {"hwmon/hwmon12/power1_input", "68500000"},
                                     {"hwmon/hwmon12/power1_cap", "0"},
                                     {"hwmon/hwmon12/in0_label", "vddgfx"},
                                     {"hwmon/hwmon12/in0_input", "686"},
                                     {"hwmon/hwmon12/pwm1", "51"},
                                     {"hwmon/hwmon12/fan1_input", "1200"},
                                     {"mem_info_vram_total", "4294967296"},
                                     {"mem_info_vram_used", "1073741824"},
                                     {"gpu_busy_percent", "garbage"},
                                     {"unique_id", "46d7e1ef9b172dd"}});
        const Device card = machine.look().devices[0];
        QCOMPARE(shownAll(card,
                          {"temperature.core"_key, "temperature.hotspot"_key, "power.draw"_key, "power.limit"_key,
                           "power.voltage"_key}),
                 "not available | 61 °C | 68.5 W | not available | 0.686 V");
        QCOMPARE(shownAll(card, {"fan.speed"_key, "fan.rpm"_key, "memory.free"_key, "load.core"_key, "uuid"_key}),
                 "20% | 1200 rpm | 3 GiB | failed | GPU-046d7e1ef9b172dd");
        QCOMPARE(gaugesOf(card).last().limit, "slows at 110 °C");
    }

    void idleRdnaClockTables_data()
    {
        QTest::addColumn<QByteArray>("table");
        QTest::addColumn<QString>("clocks");
        QTest::newRow("one star") << QByteArray("0: 500Mhz\n1: 31Mhz *\n2: 2219Mhz") << "31 MHz | 2.219 GHz";
        QTest::newRow("no star") << QByteArray("0: 400Mhz \n1: 1000Mhz ") << "not available | 1 GHz";
        QTest::newRow("two stars") << QByteArray("0: 400Mhz\n1: 687Mhz *\n2: 687Mhz *") << "687 MHz | 687 MHz";
        QTest::newRow("deep sleep") << QByteArray("S: 19Mhz *\n0: 615Mhz\n1: 2400MHz") << "19 MHz | 2.4 GHz";
        QTest::newRow("empty") << QByteArray() << "not available | not available";
    }

    void idleRdnaClockTables()
    {
        QFETCH(QByteArray, table);
        QFETCH(QString, clocks);
        const KernelMachine machine("1002:744C", "amdgpu", {{"pp_dpm_sclk", table}});
        QCOMPARE(shownAll(machine.look().devices[0], {"compute.clock"_key, "compute.max_clock"_key}), clocks);
    }

    void amdPeaksMatchTheDataSheets_data()
    {
        QTest::addColumn<QByteArray>("node");
        QTest::addColumn<QByteArray>("memory");
        QTest::addColumn<QString>("figures");
        const auto row
            = [](const char* name, int target, int units, int clock, int width, int memoryClock, const char* figures) {
                  QTest::newRow(name)
                      << QString("gfx_target_version %1, simd_count %2, simd_per_cu 2, max_engine_clk_fcompute %3")
                             .arg(target)
                             .arg(2 * units)
                             .arg(clock)
                             .toLatin1()
                      << QString("width %1, mem_clk_max %2").arg(width).arg(memoryClock).toLatin1()
                      << QString::fromUtf8(figures);
              };
        row("RX 580, GDDR5", 80003, 36, 1340, 256, 2000, "gfx803 | 2304 | 6.175 TFLOP/s | 256 GB/s");
        row("Fury X, HBM", 80003, 64, 1050, 4096, 500, "gfx803 | 4096 | 8.602 TFLOP/s | 512 GB/s");
        row("RX 5700, GDDR6", 100100, 36, 1725, 256, 875, "gfx1010 | 2304 | not available | 448 GB/s");
        row("MI210, HBM2e", 90010, 104, 1700, 4096, 1600, "gfx90a | 6656 | 45.26 TFLOP/s | 1638 GB/s");
        row("MI300X, HBM3", 90402, 304, 2100, 8192, 1300, "gfx942 | 19456 | 163.4 TFLOP/s | 5325 GB/s");
        row("an APU", 110500, 12, 2900, 128, 1000, "gfx1150 | 768 | 8.909 TFLOP/s | not available");
        row("newer than the table", 130000, 64, 3000, 256, 1000,
            "gfx1300 | not available | not available | not available");
    }

    void amdPeaksMatchTheDataSheets()
    {
        QFETCH(QByteArray, node);
        QFETCH(QByteArray, memory);
        QFETCH(QString, figures);
        // Only the Fury is known by its id. The others' figures follow from their clocks and buses.
        KernelMachine machine(figures.contains("| 4096 |") ? QString("1002:7300") : QString("1002:0001"), "amdgpu");
        machine.setVariable("HSA_OVERRIDE_GFX_VERSION", "10.3.0"); // The kernel's target does not follow it.
        machine.writeKfdNode(1, "properties", "location_id 768, " + node);
        machine.writeKfdNode(1, "mem_banks/0/properties", memory);
        machine.write({{"pp_dpm_sclk", "0: 615Mhz\n1: 1000Mhz"}}); // A table that ends too low.
        const Snapshot snapshot = machine.look();
        QCOMPARE(
            shownAll(snapshot.devices[0],
                     {"compute.target"_key, "compute.cores"_key, "compute.peak_fp32"_key, "memory.peak_bandwidth"_key}),
            figures);
        QCOMPARE(snapshot.environment.value("HSA_OVERRIDE_GFX_VERSION"), "10.3.0");
    }

    void anApusMemoryIsThePoolThatProgramsGet_data()
    {
        QTest::addColumn<qint64>("vram");
        QTest::addColumn<qint64>("listed");
        QTest::addColumn<QString>("figures");
        using units::gibi;
        const QString systemPool = "96 GiB | 2 GiB | 94 GiB | 512 MiB | 256 MiB";
        const QString noCarveOut = " |  | ";
        QTest::newRow("Strix Halo") << gibi / 2 << 96 * gibi << systemPool;
        QTest::newRow("no compute driver") << gibi / 2 << qint64{0} << systemPool;
        QTest::newRow("a higher limit") << gibi / 2 << 120 * gibi << systemPool;
        QTest::newRow("a lower limit") << gibi / 2 << 64 * gibi << "64 GiB | 2 GiB | 62 GiB | 512 MiB | 256 MiB";
        QTest::newRow("an older kernel") << gibi / 2 << gibi / 2 << "512 MiB | 256 MiB | 256 MiB" + noCarveOut;
        QTest::newRow("much set aside") << 100 * gibi << 100 * gibi << "100 GiB | 256 MiB | 99.75 GiB" + noCarveOut;
    }

    void anApusMemoryIsThePoolThatProgramsGet()
    {
        QFETCH(qint64, vram);
        QFETCH(qint64, listed);
        QFETCH(QString, figures);
        const KernelMachine machine("1002:1586", "amdgpu",
                                    {{"mem_info_vram_total", QByteArray::number(vram)},
                                     {"mem_info_vram_used", "268435456"},
                                     {"mem_info_gtt_total", "103079215104"},
                                     {"mem_info_gtt_used", "2147483648"},
                                     {"hwmon/hwmon0/in1_label", "vddnb"},
                                     {"max_link_speed", "16.0 GT/s PCIe"}});
        if (listed > 0) {
            machine.writeKfdNode(1, "properties", "simd_count 80, simd_per_cu 2, location_id 768");
            machine.writeKfdNode(1, "mem_banks/0/properties", "size_in_bytes " + QByteArray::number(listed));
        }
        const Device apu = machine.look().devices[0];
        QCOMPARE(shownAll(apu,
                          {"memory.total"_key, "memory.used"_key, "memory.free"_key, "memory.carveout_total"_key,
                           "memory.carveout_used"_key}),
                 figures);
        QCOMPARE(shownAll(apu, {"memory.gtt_total"_key, "pcie.max_generation"_key}), "96 GiB | not available");
    }

    void anApuSharesItsPoolWithTheHost()
    {
        const Files pools{{"mem_info_vram_total", "536870912"},
                          {"mem_info_gtt_total", "103079215104"},
                          {"mem_info_gtt_used", "2147483648"}};
        const KernelMachine machine("1002:1586", "amdgpu", pools);
        QCOMPARE(shown(machine.look().devices[0], "memory.total"_key), "512 MiB"); // So far it is a small card.

        machine.write({{"hwmon/hwmon0/in1_label", "vddnb"}});
        writeFile(machine.path("proc/meminfo"), "MemTotal:  131072000 kB\nMemAvailable:   10485760 kB\n");
        machine.addClient(10, 3, "drm-client-id:\t1\ndrm-resident-vram:\t4 KiB\ndrm-resident-gtt:\t1024 MiB\n");
        const Device apu = machine.look().devices[0];
        QCOMPARE(shown(apu, "memory.free"_key), "10 GiB");
        VERIFY_CONTAINS(tagline(apu), "96 GiB shared with the host");
        QVERIFY(!tagline(apu).contains(u'+') && gaugesOf(apu).value(1).limit != "of 96 GiB");
        QCOMPARE(shown(apu.processes.value(0), "process.memory"_key), "1 GiB");
        VERIFY_CONTAINS(runCli({"list", "--sysfs", machine.sysfs()}).out, "96 GiB");
    }

    void partitionsBelongToFunctionZeroAndShareItsSensors()
    {
        const KernelMachine machine("1002:74A1", "amdgpu",
                                    {{"hwmon/hwmon0/power1_input", "150000000"}, {"current_compute_partition", "QPX"}});
        const auto addPartition = [&](int index) {
            machine.writeKfdNode(
                8 + index, "properties",
                "simd_count 304, simd_per_cu 4, num_xcc 2, gfx_target_version 90402, unique_id 5, location_id "
                    + QByteArray::number(768 + index));
        };
        addPartition(2); // As in a container that was given one.
        Snapshot snapshot = machine.look();
        QCOMPARE(snapshot.devices[1].displayName(), "Partition 2");
        QCOMPARE(sourceOf(snapshot.devices[0], "compute.units"_key), "derived"); // It is not the partitions' sum.

        for (const int index : {0, 1, 3})
            addPartition(index);
        snapshot = machine.look();
        QCOMPARE(snapshot.devicesOf(DeviceKind::Gpu).size(), 1);
        QCOMPARE(snapshot.devicesOf(DeviceKind::Partition).size(), 4);
        QCOMPARE(shownAll(snapshot.devices[0], {"compute.units"_key, "power.draw"_key}), "304 | 150 W");
        for (const Device* partition : snapshot.devicesOf(DeviceKind::Partition)) {
            QCOMPARE(partition->parent, cardAddress);
            QCOMPARE(shown(*partition, "compute.units"_key), "76");
            QVERIFY(!partition->properties.contains("power.draw"_key));
        }
    }

    void xgmiPeersAreNamedByAddress()
    {
        const KernelMachine machine("1002:740F", "amdgpu");
        for (const int node : {1, 2, 3})
            machine.writeKfdNode(node, "properties",
                                 "simd_count 416, simd_per_cu 4, hive_id 255, location_id "
                                     + QByteArray::number(512 + 256 * node));
        machine.writeKfdNode(1, "io_links/0/properties", "type 2, node_to 2");
        machine.writeKfdNode(1, "io_links/1/properties", "type 11, node_to 3");
        QCOMPARE(shownAll(machine.look().devices[0], {"xgmi.hive"_key, "xgmi.peers"_key}), "ff | 0000:05:00.0");
    }

    void rasCountersAreSummedAndNeverInvented()
    {
        const KernelMachine machine("1002:740F", "amdgpu");
        const QList<Key> keys{"ecc.corrected"_key, "amd.ras_corrected"_key, "amd.ras_uncorrected"_key,
                              "amd.bad_pages"_key, "retired_pages.pending"_key};
        QCOMPARE(shownAll(machine.look().devices[0], keys), QStringList(5, "not available").join(" | "));
        machine.write({{"ras/umc_err_count", "ue: 0\nce: 4"},
                       {"ras/gfx_err_count", "ue: 1\nce: 2"},
                       {"ras/sdma_err_count", "ue: 0\nce: 0"},
                       {"ras/gpu_vram_bad_pages", "0x00000001 : 0x00001000 : R\n0x00000002 : 0x00001000 : P"}});
        const Device card = machine.look().devices[0];
        QCOMPARE(shownAll(card, keys), "4 | 6 | 1 | 2 | yes");
        VERIFY_CONTAINS(detailOf(card, "amd.ras_uncorrected"_key), "gfx, umc");
    }

    void anMi300sCountersAreFoundUnderEitherName()
    {
        const KernelMachine machine("1002:74A1", "amdgpu",
                                    {{"ras/aca_umc", "ue: 2\nce: 7\nde: 1"},
                                     {"ras/aca_xgmi_wafl", "ue: 0\nce: 3\nde: 0"},
                                     {"ras/aca_gfx", "ue: 0\nce: 0\nde: 0"},
                                     {"ras/event_state", "current seqno: 9"}});
        const QList<Key> keys{"ecc.enabled"_key,       "ecc.corrected"_key,       "ecc.uncorrected"_key,
                              "amd.ras_corrected"_key, "amd.ras_uncorrected"_key, "amd.ras_deferred"_key};
        const Device card = machine.look().devices[0];
        QCOMPARE(shownAll(card, keys), "yes | 7 | 2 | 10 | 2 | 1");
        QCOMPARE(detailOf(card, "amd.ras_corrected"_key), "Blocks with errors: umc, xgmi_wafl");

        machine.write({{"ras/umc_err_count", "ue: 2\nce: 7\nde: 1"}});
        QCOMPARE(shownAll(machine.look().devices[0], keys), "yes | 7 | 2 | 10 | 2 | 1");
        machine.write({{"ras/aca_umc", "ue: 0\nce: 0\nde: 1"}});
        VERIFY_CONTAINS(runCli({"doctor", "--sysfs", machine.sysfs(), "--backends", "amdgpu"}).out, "marked as bad: 1");
        machine.write({{"ras/aca_umc", "Query currently inaccessible"}});
        QCOMPARE(shown(machine.look().devices[0], "ecc.uncorrected"_key), "failed");
    }

    void aRadeonsThrottleFlagsNeedConfirmation_data()
    {
        QTest::addColumn<QByteArray>("metrics");
        QTest::addColumn<int>("load");
        QTest::addColumn<int>("celsius");
        QTest::addColumn<QString>("reasons");
        QTest::addColumn<bool>("isAlarm");
        const auto flags = [](std::initializer_list<unsigned> bits) {
            quint64 all = 0;
            for (const unsigned bit : bits)
                all |= 1ULL << bit;
            return littleEndian(all);
        };
        const auto navi = [&](std::initializer_list<unsigned> bits, quint16 regulator = 50) {
            return gpuMetrics(1, 3, 120, {{10, littleEndian(regulator)}, {112, flags(bits)}});
        };
        QTest::newRow("no flag") << navi({}) << 99 << 70 << "none" << false;
        QTest::newRow("at rest") << navi({0, 16, 36, 47}) << 0 << 41 << "none" << false;
        QTest::newRow("at its power cap") << navi({0, 36}) << 99 << 101 << "power cap" << false;
        QTest::newRow("current") << navi({16, 23}) << 99 << 70 << "peak current cap, voltage regulator current"
                                 << false;
        QTest::newRow("hot spot") << navi({36}) << 99 << 109 << "software thermal slowdown" << true;
        QTest::newRow("memory") << navi({34}) << 99 << 106 << "memory heat" << true;
        QTest::newRow("cool regulator") << navi({38}) << 99 << 70 << "none" << false;
        QTest::newRow("hot regulator") << navi({38}, 112) << 99 << 70 << "voltage regulator heat" << true;
        QTest::newRow("PROCHOT") << navi({47}) << 99 << 70 << "hardware slowdown" << true;
        QTest::newRow("an APU and its cores") << gpuMetrics(2, 4, 168, {{120, flags({5, 6, 21, 33, 46})}}) << 99 << 70
                                              << "power cap, burst power cap" << false;
        QTest::newRow("not filled") << gpuMetrics(1, 3, 120, {}) << 99 << 70 << "not available" << false;
        QTest::newRow("a chip's own bits")
            << gpuMetrics(2, 1, 120, {{108, flags({1})}}) << 99 << 70 << "not available" << false;
        QTest::newRow("a later version") << gpuMetrics(4, 0, 200, {{112, flags({47})}}) << 99 << 70 << "not available"
                                         << false;
        QTest::newRow("cut off") << navi({47}).left(116) << 99 << 70 << "failed" << false;
    }

    void aRadeonsThrottleFlagsNeedConfirmation()
    {
        QFETCH(QByteArray, metrics);
        QFETCH(int, load);
        QFETCH(int, celsius);
        QFETCH(QString, reasons);
        QFETCH(bool, isAlarm);
        const KernelMachine machine("1002:744C", "amdgpu",
                                    {{"gpu_metrics", metrics},
                                     {"gpu_busy_percent", QByteArray::number(load)},
                                     {"hwmon/hwmon0/temp2_label", "junction"},
                                     {"hwmon/hwmon0/temp2_input", QByteArray::number(celsius * 1000)},
                                     {"hwmon/hwmon0/temp2_crit", "110000"},
                                     {"hwmon/hwmon0/temp3_label", "mem"},
                                     {"hwmon/hwmon0/temp3_input", QByteArray::number(celsius * 1000)},
                                     {"hwmon/hwmon0/temp3_crit", "108000"}});
        const Device card = machine.look().devices[0];
        QCOMPARE(shown(card, "throttle.reasons"_key), reasons);
        QCOMPARE(std::ranges::any_of(throttlesIn(card.properties), isAlarming), isAlarm);
    }

    void anInstinctsThrottlingIsTheGrowthOfItsCounters_data()
    {
        QTest::addColumn<char>("version");
        for (char version = 6; version <= 9; ++version)
            QTest::addRow("1.%d", version) << version;
    }

    void anInstinctsThrottlingIsTheGrowthOfItsCounters()
    {
        QFETCH(char, version);
        const KernelMachine machine("1002:74A1", "amdgpu",
                                    {{"gpu_metrics", instinctMetrics(version, {9000, 800, 800, 800, 800, 800})}});
        QCOMPARE(shown(machine.look().devices[0], "throttle.reasons"_key), "not available");
        CardSampler sampler("amdgpu", machine);
        const auto after = [&](const QList<quint32>& counts) {
            machine.write({{"gpu_metrics", instinctMetrics(version, counts)}});
            return shown(sampler.next(), "throttle.reasons"_key);
        };
        QCOMPARE(after({10000, 801, 1700, 800, 800, 800}), "power cap");
        QCOMPARE(after({11000, 801, 1700, 1100, 800, 1100}), "software thermal slowdown, memory heat");
        QCOMPARE(after({12000, 1500, 1700, 1100, 1100, 1100}), "voltage regulator heat, hardware slowdown");
        QCOMPARE(after({100, 0, 0, 0, 0, 0}), "not available");
        QCOMPARE(after({1100, 0, 0, 0, 0, 0}), "none");
    }

    void aBenchmarkLearnsOfAnApusThrottlingAtItsFirstReading()
    {
        const auto metrics = [](quint32 power, quint32 coreHeat) {
            return gpuMetrics(3, 0, 264, {{232, littleEndian(power)}, {244, littleEndian(coreHeat)}});
        };
        const KernelMachine machine("1002:1586", "amdgpu",
                                    {{"gpu_metrics", metrics(1868, 5)}, {"gpu_busy_percent", "99"}});
        const CardSensors sensors = openCardSensors("AMD", *PciAddress::parse(cardAddress), machine.sysfs());
        machine.write({{"gpu_metrics", metrics(1990, 90)}});
        QTest::qSleep(130);
        Device apu;
        sensors(apu);
        QCOMPARE(shown(apu, "throttle.reasons"_key), "power cap");
    }

    void onlyADeepLookOpensASleepingRadeonsRenderNode()
    {
        const KernelMachine machine("1002:73E1", "amdgpu",
                                    {{"power/runtime_status", "suspended"}, {"drm/renderD129/dev", "226:129"}});
        const QString node = machine.path("dev/dri/renderD129");
        writeFile(node, {});
        const int watch = ::inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
        const auto closer = qScopeGuard([&] { ::close(watch); });
        QVERIFY(::inotify_add_watch(watch, QFile::encodeName(node).constData(), IN_OPEN) >= 0);
        const auto wasOpened = [&] {
            std::array<char, 1024> events{};
            return ::read(watch, events.data(), events.size()) > 0;
        };
        QCOMPARE(machine.look().devices[0].status(), DeviceStatus::Asleep);
        QVERIFY(!wasOpened());
        QCOMPARE(machine.look({"--deep"}).devices[0].status(), DeviceStatus::Ok);
        QVERIFY(wasOpened());

        // A folder stands in for a file that the kernel refuses to read.
        QFile::remove(node);
        machine.write({{"gpu_busy_percent/refused", {}}});
        const Device card = machine.look({"--deep"}).devices[0];
        QCOMPARE(shownAll(card, {"status"_key, "load.core"_key}), "asleep | asleep");
        VERIFY_CONTAINS(detailOf(card, "status"_key), "renderD129");
    }

    void eachDrmClientCountsOnce()
    {
        const KernelMachine machine("1002:744C", "amdgpu");
        const QByteArray first
            = "drm-client-id:\t7\ndrm-memory-vram:\t2048 KiB\ndrm-resident-vram:\t2 MiB\ndrm-engine-gfx:\t5 ns\n";
        machine.addClient(10, 3, first);
        machine.addClient(10, 4, first);
        machine.addClient(10, 5, "drm-client-id:\t8\ndrm-memory-vram:\t1024 KiB\n");
        machine.addClient(20, 3, "drm-client-id:\t9\ndrm-memory-vram:\t4 KiB\n");
        machine.writeKfdNode(1, "properties", "simd_count 192, simd_per_cu 2, location_id 768");
        machine.writeKfdNode(1, "gpu_id", "4321");
        machine.addClient(30, 3, "drm-client-id:\t10\n"); // A sibling of the worker.
        for (const char* process : {"30", "self"})
            writeFile(machine.path(QString("proc/%1/status").arg(QLatin1StringView(process))), "PPid:\t29\n");
        writeFile(machine.sysfs() + "/class/kfd/kfd/proc/20/vram_4321", "1073741824\n");
        QStringList rows;
        const Device card = machine.look().devices[0];
        for (const Process& process : card.processes)
            rows << QStringList(
                        {process.job(), shown(process, "process.kind"_key), shown(process, "process.memory"_key)})
                        .join(u' ');
        QCOMPARE(rows, QStringList({"program10 graphics 3 MiB", "program20 compute 1 GiB"}));
    }

    void aClientsLoadIsItsShareOfTheEngineTime()
    {
        const KernelMachine machine("8086:E20B", "xe");
        const auto count = [&](int pid, qint64 busy, qint64 all) {
            machine.addClient(pid, 3,
                              QString("drm-client-id:\t%1\ndrm-cycles-ccs:\t%2\ndrm-total-cycles-ccs:\t%3\n")
                                  .arg(pid)
                                  .arg(busy)
                                  .arg(all)
                                  .toLatin1());
        };
        DrmClients clients({.sysfs = machine.sysfs(), .readsCommands = true});
        const auto loads = [&] {
            Device card;
            clients.record(card, *PciAddress::parse("0000:03:00.0"), "intelgpu", {{30, DrmUse{1, true, false}}});
            QStringList texts;
            for (const Process& process : std::as_const(card.processes))
                texts << shown(process, "process.load"_key);
            return texts.join(", ");
        };
        for (const int pid : {10, 20, 30})
            count(pid, 500, 1000);
        QCOMPARE(loads(), "not available, not available, not available");
        count(10, 1250, 2000);
        count(20, 500, 2000);
        count(30, 500, 2000); // The kernel does not see the work of a process that AMD's compute driver knows.
        QCOMPARE(loads(), "75%, 0%, not available");
    }

    void aSleepingCardIsNotRead_data()
    {
        QTest::addColumn<QString>("ids");
        QTest::addColumn<QString>("driver");
        QTest::newRow("AMD") << "1002:73E1" << "amdgpu";
        QTest::newRow("Intel") << "8086:56A5" << "i915";
    }

    void aSleepingCardIsNotRead()
    {
        QFETCH(QString, ids);
        QFETCH(QString, driver);
        const KernelMachine machine(ids, driver,
                                    {{"power/runtime_status", "suspended"}, {"hwmon/hwmon0/temp1_input", "40000"}});
        QCOMPARE(shownAll(machine.look().devices[0], {"status"_key, "temperature.core"_key}), "asleep | asleep");
        QCOMPARE(shownAll(machine.look({"--deep"}).devices[0], {"status"_key, "temperature.core"_key}), "ok | 40 °C");
    }

    void intelFilesFollowTheBoundDriver()
    {
        const QList<Key> keys{"compute.clock"_key, "compute.max_clock"_key, "temperature.core"_key, "power.limit"_key,
                              "throttle.reasons"_key};
        const Files i915{{"drm/card1/gt_act_freq_mhz", "600"},  {"drm/card1/gt_cur_freq_mhz", "900"},
                         {"drm/card1/gt_RP0_freq_mhz", "2450"}, {"drm/card1/gt/gt0/throttle_reason_status", "0"},
                         {"hwmon/hwmon3/temp1_input", "55000"}, {"hwmon/hwmon3/power1_max", "55000000"}};
        QCOMPARE(shownAll(KernelMachine("8086:56A5", "i915", i915).look().devices[0], keys),
                 "600 MHz | 2.45 GHz | 55 °C | 55 W | none");

        const KernelMachine xe("8086:E20B", "xe",
                               {{"tile0/gt0/freq0/act_freq", "400"},
                                {"tile0/gt0/freq0/rp0_freq", "2850"},
                                {"tile0/gt0/freq0/throttle/status", "1"},
                                {"tile0/gt0/freq0/throttle/reason_pl1", "1"},
                                {"hwmon/hwmon3/temp2_label", "pkg"},
                                {"hwmon/hwmon3/temp2_input", "54000"},
                                {"hwmon/hwmon3/power1_label", "card"},
                                {"hwmon/hwmon3/power1_max", "0"},
                                {"hwmon/hwmon3/power1_cap", "190000000"}});
        xe.addClient(10, 3,
                     "drm-client-id:\t1\ndrm-total-vram0:\t8 MiB\ndrm-total-cycles-ccs:\t999999\ndrm-cycles-ccs:\t5\n");
        const Device card = xe.look().devices[0];
        QCOMPARE(shownAll(card, keys), "400 MHz | 2.85 GHz | 54 °C | 190 W | power cap");
        QCOMPARE(shown(card.processes.value(0), "process.memory"_key), "8 MiB");
        QCOMPARE(shown(card.processes.value(0), "process.kind"_key), "compute");
    }

    void intelsLoadIsThatOfTheBusiestEngine()
    {
        const KernelMachine machine("8086:E20B", "xe");
        machine.addClient(10, 3, xeClient(1, 0, 5000, 100000));
        machine.addClient(20, 3, xeClient(2, 0, 0, 100000));
        QCOMPARE(shown(machine.look().devices[0], "load.core"_key), "not available");
        CardSampler sampler("intelgpu", machine);
        const auto after = [&](qint64 render, qint64 compute, qint64 otherCompute, qint64 total) {
            machine.addClient(10, 3, xeClient(1, render, compute, total));
            machine.addClient(20, 3, xeClient(2, 0, otherCompute, total));
            return shown(sampler.next(), "load.core"_key);
        };
        QCOMPARE(after(100, 5600, 200, 101000), "80%");
        QCOMPARE(after(400, 5500, 200, 102000), "30%"); // One counter has stepped back.
        QCOMPARE(after(400, 5700, 200, 103000), "10%");
        QCOMPARE(after(400, 6700, 1200, 104000), "100%");
    }

    void i915CountsItsEnginesInNanoseconds()
    {
        const KernelMachine machine("8086:56A5", "i915");
        machine.addClient(10, 3, "drm-client-id:\t1\ndrm-engine-render:\t0 ns\ndrm-engine-compute:\t7 ns\n");
        CardSampler sampler("intelgpu", machine);
        machine.addClient(10, 3, "drm-client-id:\t1\ndrm-engine-render:\t0 ns\ndrm-engine-compute:\t65000007 ns\n");
        const double load = numberOf(sampler.next(), "load.core"_key);
        QVERIFY(load <= 0.5 && load >= 0.065 / sampler.secondsSoFar());
    }

    void workThatCannotBeSeenShowsInTheTimeAwake_data()
    {
        QTest::addColumn<QString>("driver");
        QTest::addColumn<QString>("counter");
        QTest::addColumn<QString>("clock");
        QTest::newRow("xe") << "xe" << "tile0/gt0/gtidle/idle_residency_ms" << "tile0/gt0/freq0/act_freq";
        QTest::newRow("i915") << "i915" << "drm/card1/gt/gt0/rc6_residency_ms" << "drm/card1/gt_act_freq_mhz";
    }

    void workThatCannotBeSeenShowsInTheTimeAwake()
    {
        QFETCH(QString, driver);
        QFETCH(QString, counter);
        QFETCH(QString, clock);
        const KernelMachine machine("8086:56A5", driver, {{counter, "5000"}, {clock, "2400"}});
        machine.addClient(10, 3, xeClient(1, 0, 0, 1000));
        CardSampler sampler("intelgpu", machine);
        const auto after = [&](qint64 total, const Files& files) {
            machine.addClient(10, 3, xeClient(1, total / 50 - 20, 0, total));
            machine.write(files);
            return shown(sampler.next(), "load.core"_key);
        };
        QCOMPARE(after(2000, {}), "100%");
        QCOMPARE(after(3000, {{counter, "900000"}}), "2%");
        QCOMPARE(after(4000, {{clock, "0"}}), "2%"); // The counter is stuck.
        writeFile(machine.path("proc/2/comm"), "kthreadd\n"); // Now no process is hidden.
        QCOMPARE(after(5000, {{clock, "2400"}}), "2%");
        machine.addClient(20, 3, xeClient(2, 0, 0, 6000));
        QCOMPARE(after(6000, {}), "100%");
    }

    void aSleepingCardsClientsAreNotAsked()
    {
        const KernelMachine machine("8086:7D55", "xe");
        machine.addClient(10, 3, xeClient(1, 0, 0, 1000));
        writeFile(machine.sysfs() + "/class/drm/renderD128/device/power/runtime_status", "suspended");
        QCOMPARE(machine.look().devices[0].processes.size(), 0);
        QCOMPARE(machine.look({"--deep"}).devices[0].processes.size(), 1);
    }

    void thePackagesEnergyStandsInForACounterThatStaysAtZero()
    {
        const KernelMachine machine("8086:E20B", "xe",
                                    {{"hwmon/hwmon0/energy1_label", "card"},
                                     {"hwmon/hwmon0/energy1_input", "0"},
                                     {"hwmon/hwmon0/energy2_label", "pkg"},
                                     {"hwmon/hwmon0/energy2_input", "5000000"}});
        CardSampler sampler("intelgpu", machine);
        machine.write({{"hwmon/hwmon0/energy2_input", "18000000"}});
        const Device card = sampler.next();
        const double watts = numberOf(card, "power.draw"_key);
        QVERIFY(watts <= 100 && watts >= 13 / sampler.secondsSoFar());
        VERIFY_CONTAINS(detailOf(card, "power.draw"_key), "chip only");
        QCOMPARE(shown(card, "power.energy"_key), "18 J");

        machine.write({{"hwmon/hwmon0/energy1_input", "30000000"}});
        QCOMPARE(shown(machine.look().devices[0], "power.energy"_key), "30 J");
        machine.write({{"hwmon/hwmon0/energy1_input", "0"}, {"hwmon/hwmon0/energy2_input", "0"}});
        QCOMPARE(shown(machine.look({"--deep"}).devices[0], "power.draw"_key), "not available");
    }

    void intelPowerIsADifferenceOfEnergies()
    {
        const KernelMachine machine("8086:56A5", "i915", {{"hwmon/hwmon0/energy1_input", "5000000"}});
        QCOMPARE(shownAll(machine.look().devices[0], {"power.energy"_key, "power.draw"_key}), "5 J | not available");
        QCOMPARE(shown(machine.look({"--deep"}).devices[0], "power.draw"_key), "0 W");

        LocalMachine live({.backends = {"intelgpu"}, .sysfs = machine.sysfs()}, 1h);
        QElapsedTimer longestSpan;
        longestSpan.start();
        live.refresh(false);
        QTRY_VERIFY(!live.isProbing());
        QTest::qWait(200);
        machine.write({{"hwmon/hwmon0/energy1_input", "25000000"}});
        live.sampleNow();
        QTRY_VERIFY(live.snapshot().devices[0].properties.number("power.draw"_key));
        const double watts = numberOf(live.snapshot().devices[0], "power.draw"_key);
        QVERIFY(watts <= 20 / 0.19 && watts >= 20 / units::fromMilli(static_cast<double>(longestSpan.elapsed() + 1)));
    }
};

DIESHOT_TEST(KernelBackendsTest)
#include "kernel_backends_test.moc"
