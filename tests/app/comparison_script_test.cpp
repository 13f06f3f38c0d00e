#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

#include <QJsonDocument>

using namespace dieshot;
using namespace dieshot::test;

class ComparisonScriptTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void agreesWithTheRecordedNvidiaSmiAndNoticesADifference()
    {
        SKIP_UNDER_SANITIZER();
        const QString recordings = sharedPath("recordings/h200");
        if (recordings.isEmpty())
            QSKIP("../shared/recordings is absent");
        FakeMachine machine(0);
        machine.set("cards/0", QJsonDocument::fromJson(readFile(recordings + "/api.json")).object());
        // The recording of NVML's calls has no field values; these are the ones in nvidia-smi's.
        machine.reply(0, "nvmlDeviceGetFieldValues(82)", value(38));
        machine.reply(0, "nvmlDeviceGetFieldValues(193)", value(-8));
        machine.reply(0, "nvmlDeviceGetFieldValues(194)", value(-2));
        writeFile(machine.path("bin/nvidia-smi"), "#!/bin/sh\nexec cat \"$RECORDED\"\n");
        QFile::setPermissions(machine.path("bin/nvidia-smi"), QFile::ReadOwner | QFile::ExeOwner);
        machine.setVariable("RECORDED", recordings + "/nvidia-smi-q.xml");
        machine.setVariable("PATH", machine.path("bin") + u':' + qEnvironmentVariable("PATH"));
        const QStringList script{sourcePath("tools/compare_with_nvidia.py"), "--cli", cliPath()};

        const Outcome same = runProgram("python3", script);
        QVERIFY2(same.status == 0, qPrintable(same.out + same.err));
        VERIFY_CONTAINS(same.out, "NVIDIA H200 against CUDA");

        machine.reply(0, "nvmlDeviceGetMaxClockInfo(2)", value(3200));
        machine.reply(0, "nvmlDeviceGetTemperature(0)", value(45));
        const Outcome different = runProgram("python3", script);
        QCOMPARE(different.status, 1);
        VERIFY_CONTAINS(different.out, "DIFFERS memory.max_clock");
        VERIFY_CONTAINS(different.out, "DIFFERS temperature.core");
    }
};

DIESHOT_TEST(ComparisonScriptTest)
#include "comparison_script_test.moc"
