#include "tests/support/other_vendors.h"
#include "tests/support/testing.h"

#include <QJsonDocument>

using namespace dieshot;
using namespace dieshot::test;

class LimitsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void sizesAreBinary()
    {
        QCOMPARE(parseSize("4096"), 4096);
        QCOMPARE(parseSize("64k"), 65536);
        QCOMPARE(parseSize("8MB"), 8 * units::mebi);
        QCOMPARE(parseSize(" 1.5 GiB"), 1536 * units::mebi);
        for (const QString& wrong : QStringList{"", "-1", "1,5G", "1.5", "G", "4 kg", "1e3", "99999999T"})
            QVERIFY2(!parseSize(wrong), qPrintable(wrong));
    }

    void tellsWhatIsGrantedAndWhatItCosts()
    {
        const FakeMachine machine;
        const Outcome run = machine.cli({"limits", "0", "--stack", "2040", "--heap", "1G", "--json"});
        const QJsonValue limits = QJsonDocument::fromJson(run.bytes)["limits"];
        QCOMPARE(run.status, 0);
        QCOMPARE(limits[0]["default"]["value"], 1024);
        QCOMPARE(limits[0]["new"]["value"], 2048);
        QCOMPARE(limits[0]["cost"]["value"], 1024000);
        QCOMPARE(limits[1]["granted"], true);
        QCOMPARE(limits[1]["cost"]["value"], units::gibi);
        QCOMPARE(limits[2]["name"], "printf_buffer");
    }

    void aHeapThatIsAcceptedButCannotBeHadIsRefused()
    {
        const FakeMachine machine;
        const Outcome run = machine.cli({"limits", "0", "--stack", "1M", "--heap", "1T"});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.out.count("refused"), 2);
        VERIFY_CONTAINS(run.out, "beyond what the device allows");
        VERIFY_CONTAINS(run.out, "too little memory is free");
    }

    void aKernelThatCannotRunCostsOnlyTheCost()
    {
        FakeMachine machine;
        machine.reply(0, "cuModuleLoadData", error(221));
        const QString text = machine.cli({"limits", "0", "--stack", "1025", "--heap", "16M"}).out.simplified();
        VERIFY_CONTAINS(text, "1025 B granted as 1040 B");
        VERIFY_CONTAINS(text, "16 MiB granted failed cuModuleLoadData");
    }

    void hipGivesWhatItHasAndNoCost()
    {
        FakeMachine machine(0);
        addRadeon(machine);
        const QStringList arguments{"limits", "0", "--stack", "4K", "--backends", "pci,hip"};
        machine.useLibraries({buildPath("fakes/rocm6")});
        VERIFY_CONTAINS(machine.cli(arguments).out.simplified(),
                        "1 KiB 4 KiB granted not available HIP takes the memory only");
        machine.useLibraries({buildPath("fakes/rocm5")});
        VERIFY_CONTAINS(machine.cli(arguments).out, "hipDeviceSetLimit: this version of the library lacks");
    }

    void aCardInUseIsReadButNotTried()
    {
        FakeMachine machine;
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(4242, 1024));
        QCOMPARE(machine.cli({"limits", "0"}).status, 0);
        const Outcome refused = machine.cli({"limits", "0", "--heap", "1G"});
        VERIFY_CONTAINS(refused.err, "In use by");
        VERIFY_CONTAINS(refused.err, "--force");
        QVERIFY(!machine.calls().contains("cuCtxSetLimit"));
        QCOMPARE(machine.cli({"limits", "0", "--heap", "1G", "--force"}).status, 0);
    }

    void failuresNameTheirCause()
    {
        FakeMachine machine;
        QCOMPARE(machine.cli({"limits"}).status, 2);
        QCOMPARE(machine.cli({"limits", "0", "--heap", "lots"}).status, 2);
        VERIFY_CONTAINS(machine.cli({"limits", "cpu"}).err, "Only CUDA's and HIP's");
        machine.reply(0, "cuDevicePrimaryCtxRetain", act("crash"));
        const Outcome run = machine.cli({"limits", "0"});
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.err, "SIGSEGV in cuDevicePrimaryCtxRetain");
    }
};

DIESHOT_TEST(LimitsTest)
#include "limits_test.moc"
