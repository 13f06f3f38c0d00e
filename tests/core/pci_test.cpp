#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

using namespace dieshot;
using namespace dieshot::test;

class PciTest : public QObject
{
    Q_OBJECT

    static void setLink(const FakeMachine& machine, const QString& address, const QString& prefix,
                        const QByteArray& speed, int width)
    {
        machine.writePciFile(address, prefix + "_link_speed", speed);
        machine.writePciFile(address, prefix + "_link_width", QByteArray::number(width));
    }

    static QString links(const Device& card)
    {
        QStringList all;
        for (const char* which : {"", "card_", "slot_", "max_"})
            all << shown(card, QString("pcie.%1generation").arg(QLatin1StringView(which))) + u'x'
                    + shown(card, QString("pcie.%1width").arg(QLatin1StringView(which)));
        return all.join(u' ');
    }

private Q_SLOTS:
    void listsDisplayAndAcceleratorFunctionsWithTheFirstBrokenLayer()
    {
        FakeMachine machine(0);
        machine.addPciFunction("0000:01:00.0", "10DE:2204", "30000", "nouveau");
        machine.addPciFunction("0000:01:00.1", "10DE:1AEF", "40300", "snd_hda_intel");
        machine.addPciFunction("0000:02:00.0", "10DE:2204", "30000", "vfio-pci");
        machine.addPciFunction("0000:03:00.0", "1002:FFFE", "120000", "");
        machine.addPciFunction("0000:04:00.0", "10DE:2204", "30000", "nvidia");
        const Snapshot snapshot = machine.snapshot();
        QCOMPARE(snapshot.devicesOf(DeviceKind::Gpu).size(), 4);
        QCOMPARE(snapshot.devices[0].displayName(), "GA102 [GeForce RTX 3090]");
        QCOMPARE(snapshot.devices[2].displayName(), "AMD accelerator (device fffe)");
        VERIFY_CONTAINS(detailOf(snapshot.devices[0], "status"_key), "bound to nouveau");
        VERIFY_CONTAINS(detailOf(snapshot.devices[1], "status"_key), "virtual machine");
        VERIFY_CONTAINS(detailOf(snapshot.devices[2], "status"_key), "No kernel driver");
        QCOMPARE(shown(snapshot.devices[3], "status"_key), "unreachable");
    }

    void sysfsAloneLoadsNoVendorLibrary()
    {
        const FakeMachine machine;
        machine.writePciFile("0000:01:00.0", "numa_node", "1");
        const Snapshot snapshot = runCli({"snapshot", "--sysfs", machine.sysfs()}).snapshot();
        QCOMPARE(machine.calls(), QStringList());
        QVERIFY(!snapshot.backend("nvml"));
        QCOMPARE(shown(snapshot.devices[0], "status"_key), "unread");
        QCOMPARE(shown(snapshot.devices[0], "numa.node"_key), "1");
    }

    void tellsTheIdleLinkTheCardAndTheSlotApart()
    {
        FakeMachine machine(0);
        machine.addPciFunction("0000:00:01.0", "8086:1901", "60400", "pcieport");
        machine.addPciFunction("0000:00:01.0/0000:01:00.0", "10DE:2204", "30000", "nvidia");
        setLink(machine, "0000:00:01.0", "max", "8.0 GT/s PCIe", 8);
        setLink(machine, "0000:01:00.0", "max", "16.0 GT/s PCIe", 16);
        setLink(machine, "0000:01:00.0", "current", "2.5 GT/s PCIe", 4);
        QCOMPARE(links(machine.snapshot().devices[0]), "1x4 4x16 3x8 3x8");

        setLink(machine, "0000:01:00.0", "current", "Unknown", 63);
        QVERIFY(links(machine.snapshot().devices[0]).startsWith(u"not availablexnot available 4x16"));
    }

    void looksPastACardsOwnSwitch_data()
    {
        QTest::addColumn<QString>("vendor");
        QTest::addColumn<QByteArray>("innerSpeed");
        QTest::addColumn<int>("innerWidth");
        QTest::newRow("Radeon") << "1002" << QByteArray("16.0 GT/s PCIe") << 16;
        QTest::newRow("Arc") << "8086" << QByteArray("2.5 GT/s PCIe") << 1;
    }

    void looksPastACardsOwnSwitch()
    {
        QFETCH(QString, vendor);
        QFETCH(QByteArray, innerSpeed);
        QFETCH(int, innerWidth);
        FakeMachine machine(0);
        QString location = "0000:00:01.0";
        machine.addPciFunction(location, "8086:1901", "60400", "pcieport");
        machine.addPciFunction(location += "/0000:01:00.0", vendor + ":1478", "60400", "pcieport");
        machine.addPciFunction(location += "/0000:02:00.0", vendor + ":1479", "60400", "pcieport");
        machine.addPciFunction(location + "/0000:03:00.0", vendor + ":73BF", "30000", "driver");
        setLink(machine, "0000:00:01.0", "max", "8.0 GT/s PCIe", 16);
        setLink(machine, "0000:01:00.0", "max", "16.0 GT/s PCIe", 8);
        setLink(machine, "0000:01:00.0", "current", "8.0 GT/s PCIe", 8);
        setLink(machine, "0000:03:00.0", "max", innerSpeed, innerWidth);
        setLink(machine, "0000:03:00.0", "current", innerSpeed, innerWidth);
        QCOMPARE(links(machine.snapshot().devices[0]), "3x8 4x8 3x16 3x8");
    }
};

DIESHOT_TEST(PciTest)
#include "pci_test.moc"
