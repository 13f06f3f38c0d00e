#include "tests/support/program.h"
#include "tests/support/testing.h"

using namespace dieshot;
using namespace dieshot::test;

/// Real sysfs trees, against the values that the corpus expects of them.
class SysfsCorpusTest : public QObject
{
    Q_OBJECT

    struct Expectation
    {
        int index;
        QString name;
        QString value;
    };

    static QList<Expectation> expectationsOf(const QString& tree)
    {
        QList<Expectation> all;
        for (const QString& line : QString::fromUtf8(readFile(sharedPath("corpus/EXPECTED.tsv"))).split(u'\n')) {
            if (const QStringList cells = line.split(u'\t'); cells.first() == "sysfs/" + tree)
                all << Expectation{cells[1].toInt(), cells[2], cells[3]};
        }
        return all;
    }

    /// What the corpus counts: a partitioned card's partitions, and any other card itself.
    static QList<const Device*> entriesOf(const Snapshot& snapshot, bool inNodeOrder)
    {
        QList<const Device*> entries = snapshot.devicesOf(DeviceKind::Gpu) + snapshot.devicesOf(DeviceKind::Partition);
        entries.removeIf([](const Device* device) { return device->properties.contains("partition.count"_key); });
        if (inNodeOrder)
            std::ranges::sort(entries, {}, [](const Device* device) { return numberOf(*device, "amd.kfd_node"_key); });
        return entries;
    }

    /// Where the design overrules the file: placeholders, and links that do not lead to a slot.
    static bool mustBeMissing(const QString& tree, const Expectation& expected)
    {
        const bool hasOwnLink = tree == "amd-rx580";
        return expected.value == "absent" || expected.value == "xxx-xxx-xxx"
            || (expected.name.startsWith(u"pcie_") && !hasOwnLink);
    }

private Q_SLOTS:
    void givesTheExpectedValues_data()
    {
        QTest::addColumn<QString>("tree");
        if (sharedPath("corpus/sysfs").isEmpty())
            QSKIP("../shared/corpus is absent");
        for (const QString& tree : QDir(sharedPath("corpus/sysfs")).entryList(QDir::Dirs | QDir::NoDotAndDotDot))
            QTest::newRow(qPrintable(tree)) << tree;
    }

    void givesTheExpectedValues()
    {
        QFETCH(QString, tree);
        const QMap<QString, Key> keys{{"pci_address", "pci.address"_key},
                                      {"pci_vendor_id", "pci.vendor_id"_key},
                                      {"pci_device_id", "pci.device_id"_key},
                                      {"pcie_max_gen", "pcie.max_generation"_key},
                                      {"pcie_max_width", "pcie.max_width"_key},
                                      {"compute_units", "compute.units"_key},
                                      {"gfx_target", "compute.target"_key},
                                      {"memory_total_bytes", "memory.total"_key},
                                      {"power_limit_watts", "power.limit"_key},
                                      {"serial", "serial"_key},
                                      {"vbios", "vbios.version"_key}};
        const Snapshot snapshot = runCli({"snapshot", "--sysfs", sharedPath("corpus/sysfs/" + tree)}).snapshot();
        const QList<const Device*> entries = entriesOf(snapshot, tree.startsWith(u"kfd-"));
        QVERIFY(!expectationsOf(tree).isEmpty());
        for (const Expectation& expected : expectationsOf(tree)) {
            if (expected.name == "device_count") {
                QCOMPARE(entries.size(), expected.value.toInt());
                continue;
            }
            const Device* entry = entries.value(expected.index);
            QVERIFY(entry && keys.contains(expected.name));
            const Device& owner = expected.name.startsWith(u"pci_") && !entry->parent.isEmpty()
                ? *snapshot.device(entry->parent)
                : *entry;
            // The corpus gives an APU's VRAM.
            const bool isCarveOut
                = expected.name == "memory_total_bytes" && owner.properties.contains("memory.carveout_total"_key);
            const Reading* reading
                = owner.properties.find(isCarveOut ? "memory.carveout_total"_key : keys[expected.name]);
            QVERIFY2(reading, qPrintable(expected.name));
            const QString label = QString("%1 of %2: ").arg(expected.name).arg(expected.index);
            QCOMPARE(label + formatReading(*reading, Unit::Count),
                     label + (mustBeMissing(tree, expected) ? QString("not available") : expected.value));
        }
    }

    void anArcThatStaysAwakeAtRestHasNoLoad()
    {
        const QString tree = sharedPath("corpus/sysfs/intel-a380-i915");
        if (tree.isEmpty())
            QSKIP("../shared/corpus is absent");
        const Device card
            = runCli({"snapshot", "--deep", "--backends", "intelgpu", "--sysfs", tree}).snapshot().devices[0];
        VERIFY_CONTAINS(detailOf(card, "load.core"_key), "idle clock");
    }

    void anApuHasThePoolThatItsComputeDriverLists()
    {
        const QString tree = sharedPath("corpus/sysfs/amd-strixpoint");
        if (tree.isEmpty())
            QSKIP("../shared/corpus is absent");
        const Device apu = runCli({"snapshot", "--sysfs", tree}).snapshot().devices[0];
        QCOMPARE(numberOf(apu, "memory.total"_key), 16441004032);
        QCOMPARE(numberOf(apu, "memory.used"_key), 3946811392);
    }
};

DIESHOT_TEST(SysfsCorpusTest)
#include "sysfs_corpus_test.moc"
