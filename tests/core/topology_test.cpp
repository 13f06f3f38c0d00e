#include "core/model/snapshot_format.h"
#include "core/topology/ranks.h"
#include "core/topology/topology.h"
#include "tests/support/other_vendors.h"
#include "tests/support/testing.h"

#include <QJsonDocument>

using namespace dieshot;
using namespace dieshot::test;

namespace {

/// A console, two cards under a switch on the first socket, and a third card on the second.
class Server : public FakeMachine
{
public:
    Server() : FakeMachine(0)
    {
        addSocket(0);
        addSocket(1);
        addPciFunction("0000:01:00.0", "1A03:2000", "30000", "ast");
        addCard("0000:00:01.0/0000:10:00.0/0000:11:01.0/0000:12:00.0");
        addCard("0000:00:01.0/0000:10:00.0/0000:11:02.0/0000:13:00.0");
        addCard("pci0000:80/0000:80:01.0/0000:81:00.0");
        writePciFile("0000:12:00.0", "numa_node", "0");
        writePciFile("0000:13:00.0", "numa_node", "0");
        writePciFile("0000:81:00.0", "numa_node", "1");
    }
};

QStringList placesOf(const Snapshot& snapshot, int ranks)
{
    QStringList texts;
    for (const RankPlace& place : placeRanks(snapshot, ranks))
        texts << (place.gpu.number + u' ' + formatCpuList(place.cpus) + u' ' + place.remark).trimmed();
    return texts;
}

} // namespace

class TopologyTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void cpuListsAreTheKernels()
    {
        QCOMPARE(parseCpuList("0-2,8"), CpuList({0, 1, 2, 8}));
        QCOMPARE(formatCpuList({8, 1, 0, 2, 5}), "0-2,5,8");
        for (const QString& wrong : QStringList{"3-1", "-1", "a", "0-99999999"})
            QVERIFY2(!parseCpuList(wrong), qPrintable(wrong));
    }

    void theTreeRunsFromSocketsToCards()
    {
        const Server machine;
        const QString text = machine.cli({"topology"}).out;
        VERIFY_CONTAINS(text,
                        "└─ NUMA node 0  CPUs 0-3,8-11 · 64 GiB\n   └─ Host bridge  0000:00\n      └─ PCIe switch  "
                        "0000:00:01.0 › 0000:10:00.0\n"
                        "         ├─ GPU 1: NVIDIA H200  0000:12:00.0");
        VERIFY_CONTAINS(text, "NUMA node unknown\n└─ Host bridge  0000:00\n   └─ GPU 0");
        VERIFY_CONTAINS(text.simplified(), "GPU 1 host bridge - PCIe switch across nodes");
        QCOMPARE(runCli({"topology", "--from", "-"}, writeSnapshot(machine.snapshot())).out, text);
    }

    void nvLinksLeadToCardsOrASwitch()
    {
        Server machine;
        machine.addNvLinks(0, 0, 4, "0000:13:00.0");
        machine.addNvLinks(1, 0, 4, "0000:12:00.0");
        machine.addNvLinks(1, 4, 2, "switch");
        machine.addNvLinks(2, 0, 3, "switch");
        machine.reply(2, "nvmlDeviceGetNvLinkState(3)", value(0));
        const Snapshot snapshot = machine.snapshot();
        QCOMPARE(directLinks(snapshot).size(), 3);
        QCOMPARE(wayBetween(snapshot, directLinks(snapshot), snapshot.devices[2], snapshot.devices[1]), "NVLink ×4");
        QCOMPARE(wayBetween(snapshot, directLinks(snapshot), snapshot.devices[2], snapshot.devices[3]), "NVSwitch ×2");
        QCOMPARE(wayBetween(snapshot, directLinks(snapshot), snapshot.devices[1], snapshot.devices[3]), "across nodes");
        QCOMPARE(numberOf(snapshot.devices[3], "nvlink.inactive"_key), 1);
    }

    void aPartitionIsAsNearAsItsCard()
    {
        Snapshot snapshot;
        snapshot.devices
            = {Device{"a"}, Device{"a/0", DeviceKind::Partition, "a"}, Device{"a/1", DeviceKind::Partition, "a"},
               Device{"b"}, Device{"b/0", DeviceKind::Partition, "b"}};
        const QList<Device>& devices = snapshot.devices;
        const QList<DirectLink> links{DirectLink{"XGMI", "a", "b", std::nullopt}};
        QCOMPARE(distanceBetween(snapshot, {}, devices[1], devices[2]), 0);
        QCOMPARE(distanceBetween(snapshot, links, devices[1], devices[4]), 0);
        QCOMPARE(distanceBetween(snapshot, {}, devices[1], devices[4]), 5);
    }

    void peerAccessAndTheDefaultFollowCudasOwnNumbering()
    {
        Server machine;
        machine.set("cards/2/cuda/peers", QJsonArray{0});
        machine.setVariable("CUDA_VISIBLE_DEVICES", "2,0");
        const QString text = machine.cli({"topology"}).out.simplified();
        VERIFY_CONTAINS(text, "GPU 1 0 1 GPU 2 1 - GPU 3 2 0 (default)");
        VERIFY_CONTAINS(text, "from row to column GPU 1 GPU 3 GPU 1 - no GPU 3 yes -");
        const QJsonValue cuda = QJsonDocument::fromJson(machine.cli({"topology", "--json"}).bytes)["runtimes"][1];
        QCOMPARE(cuda["default"], "0000:81:00.0");
        QCOMPARE(cuda["peer_access"][0],
                 QJsonValue(QJsonObject{{"from", "0000:81:00.0"}, {"to", "0000:12:00.0"}, {"value", true}}));
    }

    void aSickCardIsNobodysPeerAndABadAnswerCostsNoCard()
    {
        FakeMachine machine(3);
        machine.reply(1, "cuDeviceCanAccessPeer", act("crash"));
        const Snapshot snapshot = machine.snapshot();
        QCOMPARE(snapshot.backend("cuda")->state, BackendState::Crashed);
        QVERIFY(std::ranges::all_of(snapshot.devices, [](const Device& device) {
            return device.properties.readings("status"_key).last().outcome == Value(QString("ok"));
        }));

        const qsizetype asked = machine.calls().count("cuDeviceCanAccessPeer");
        machine.reply(2, "cuDeviceGetName", act("crash"));
        VERIFY_CONTAINS(machine.cli({"topology"}).out, "CUDA failed on this or another card");
        QCOMPARE(machine.calls().count("cuDeviceCanAccessPeer"), asked);
    }

    void aSlowCardStillHasPeers()
    {
        FakeMachine machine(2);
        machine.reply(0, "cuDeviceGetName", {{"sleep_ms", 2500}});
        machine.set("cards/1/cuda/peers", QJsonArray{0});
        VERIFY_CONTAINS(machine.cli({"topology"}).out.simplified(), "GPU 0 - no GPU 1 yes -");
    }

    void aSickCardKeepsItsRankAndLeavesNoDefault()
    {
        FakeMachine machine(2);
        machine.reply(0, "cuDeviceGet", error(999));
        machine.reply(1, "nvmlDeviceGetNvLinkState(0)", error(999));
        const QString text = machine.cli({"topology"}).out;
        QVERIFY(!text.contains("default"));
        VERIFY_CONTAINS(text, "host bridge (links unread)");
        VERIFY_CONTAINS(placesOf(machine.snapshot(), 2).first(),
                        "0  the processors are not described; the GPU did not answer");

        machine.setVariable("CUDA_VISIBLE_DEVICES", "");
        QCOMPARE(machine.cli({"topology", "--ranks", "2"}).status, 3);
    }

    void xgmiAndHipsPeers()
    {
        FakeMachine machine(0);
        addRadeon(machine);
        machine.addPciFunction("0000:c2:00.0", "1002:744C", "30000", "amdgpu");
        machine.writeKfdNode(2, "properties", "simd_count 192, simd_per_cu 2, location_id 49664");
        machine.writeKfdNode(2, "io_links/0/properties", "type 11, node_to 1");
        machine.set("hip/devices/1", QJsonObject{{"bus_id", "0000:c2:00.0"}, {"peers", QJsonArray{0}}});
        machine.useLibraries({buildPath("fakes/rocm6")});
        const QString text = machine.cli({"topology", "--backends", "pci,amdgpu,hip"}).out.simplified();
        VERIFY_CONTAINS(text, "GPU 1 XGMI GPU 0");
        VERIFY_CONTAINS(text, "in HIP, from row to column GPU 0 GPU 1 GPU 0 - no GPU 1 yes -");
    }

    void xeLinkAndLevelZerosPeers()
    {
        FakeMachine machine(0);
        addIntelDrivers(machine);
        machine.set("levelzero/twin", true);
        const QString text = machine.cli({"topology", "--backends", "levelzero"}).out.simplified();
        VERIFY_CONTAINS(text, "Direct links GPU 1 Xe Link ×2 GPU 2 Device index");
        VERIFY_CONTAINS(text, "GPU 0 - no no GPU 1 no - yes GPU 2 no yes -");
    }

    void ranksShareTheCoresBesideTheirCard()
    {
        Snapshot snapshot = Server().snapshot();
        QCOMPARE(placesOf(snapshot, 4), QStringList({"1 0,8", "2 1,9", "3 4-7,12-15", "1 2-3,10-11"}));
        Recorder(snapshot.host, "host").value("host.allowed_cpus"_key, QString("0-2"));
        QCOMPARE(placesOf(snapshot, 3), QStringList({"1 0", "2 1", "3 2 no core of the GPU's NUMA node is allowed"}));
        VERIFY_CONTAINS(placesOf(snapshot, 5).first(), "some share one");
    }

    void rankIsTheLocalRankModuloTheUsableCards_data()
    {
        QTest::addColumn<QString>("rank");
        QTest::addColumn<QString>("address");
        QTest::newRow("SLURM_LOCALID") << "0" << "0000:12:00.0";
        QTest::newRow("OMPI_COMM_WORLD_LOCAL_RANK") << "1" << "0000:13:00.0";
        QTest::newRow("MPI_LOCALRANKID") << "5" << "0000:81:00.0";
        QTest::newRow("LOCAL_RANK") << "4" << "0000:13:00.0";
    }

    void rankIsTheLocalRankModuloTheUsableCards()
    {
        QFETCH(QString, rank);
        QFETCH(QString, address);
        Server machine;
        machine.setVariable("SLURM_LOCALID", "0");
        machine.setVariable(QTest::currentDataTag(), rank);
        QCOMPARE(QJsonDocument::fromJson(machine.cli({"show", "rank", "--json"}).bytes)["devices"][0]["id"], address);
    }

    void rankWithoutALauncherIsBadInput()
    {
        FakeMachine machine;
        machine.setVariable("SLURM_LOCALID", "");
        QCOMPARE(machine.cli({"show", "rank"}).status, 2);
        machine.setVariable("LOCAL_RANK", "-1");
        VERIFY_CONTAINS(machine.cli({"show", "rank"}).err, "LOCAL_RANK is \"-1\"");
        QCOMPARE(machine.cli({"topology", "--ranks", "0"}).status, 2);
    }
};

DIESHOT_TEST(TopologyTest)
#include "topology_test.moc"
