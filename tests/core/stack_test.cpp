#include "core/model/redact.h"
#include "core/model/snapshot_format.h"
#include "core/present/renderers.h"
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

#include <QStandardPaths>

using namespace dieshot;
using namespace dieshot::test;

namespace {

/// A machine whose library and program paths hold only what the test puts there, besides the system's own.
class Installs : public FakeMachine
{
public:
    Installs() : FakeMachine(0)
    {
        setVariable("PATH", path("bin"));
        setVariable("HOME", path("home"));
    }

    void addLibrary(const QString& file, const QString& soname = {}) const
    {
        writeFile(path(file), readFile(buildPath("fakes/stack/libversioned.so.1")));
        if (!soname.isEmpty())
            QFile::link(path(file), QFileInfo(path(file)).path() + u'/' + soname);
    }

    void addProgram(const QString& file, const QByteArray& script) const
    {
        writeFile(path(file), "#!/bin/sh\n" + script + '\n');
        QFile::setPermissions(path(file), QFile::ReadOwner | QFile::ExeOwner);
    }

    Snapshot list(const QStringList& arguments = {}) const
    {
        return snapshot(QStringList{"--backends", "stack"} + arguments);
    }

    /// The copies that the test made.
    QList<Installation> copies(const Snapshot& snapshot, const QString& name) const
    {
        QList<Installation> own;
        for (const Software& software : snapshot.stack) {
            if (software.name == name)
                own << software.copies;
        }
        own.removeIf([&](const Installation& copy) { return !copy.path.startsWith(path({})); });
        return own;
    }

    QStringList describe(const Snapshot& snapshot, const QString& name) const
    {
        QStringList texts;
        for (const Installation& copy : copies(snapshot, name))
            texts << (copy.version ? *copy.version : copy.version.error().detail) + u' '
                    + (copy.precedence ? nameOf(*copy.precedence) : copy.origin);
        return texts;
    }
};

Installation systemCopy(const Snapshot& snapshot, const QString& name)
{
    for (const Software& software : snapshot.stack) {
        for (const Installation& copy : software.name == name ? software.copies : QList<Installation>()) {
            if (copy.origin == "system")
                return copy;
        }
    }
    return {};
}

} // namespace

class StackTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void asksEachLibraryInItsOwnWay_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("version");
        QTest::newRow("CUDA driver") << "libcuda.so.1" << "12.7";
        QTest::newRow("cuBLAS") << "libcublas.so.12" << "12.4.5";
        QTest::newRow("cuTENSOR") << "libcutensor.so.2" << "2.2.1";
        QTest::newRow("CUPTI") << "libcupti.so.12" << "API 22";
        QTest::newRow("NCCL") << "libnccl.so.2" << "2.7.8";
        QTest::newRow("rocBLAS") << "librocblas.so.4.2.60200" << "4.2.0";
        QTest::newRow("MIOpen") << "libMIOpen.so" << "3.2.1";
        QTest::newRow("rocRAND") << "librocrand.so.1" << "3.10.2";
        QTest::newRow("HIP runtime") << "libamdhip64.so.6.3.42134-9a63ab0" << "6.3.42134";
        QTest::newRow("CUDA runtime") << "libcudart.so.11.2.152" << "11.2.152";
        QTest::newRow("NVML") << "libnvidia-ml.so.580.178.04" << "580.178.04";
        QTest::newRow("oneMKL") << "libmkl_rt.so.2" << "2024.2";
        QTest::newRow("oneDNN") << "libdnnl.so.3.5" << "3.5.3";
    }

    void asksEachLibraryInItsOwnWay()
    {
        QFETCH(QString, file);
        QFETCH(QString, version);
        Installs machine;
        machine.addLibrary("a/" + file, file.section(u'.', 0, 2));
        machine.useLibraries({machine.path("a")});
        QCOMPARE(machine.describe(machine.list({"--deep"}), QString::fromLatin1(QTest::currentDataTag())),
                 QStringList{version + " default"});
    }

    void tellsWhichCopyTheLoaderTakes()
    {
        Installs machine;
        machine.addLibrary("a/libcufft.so.11.0.2.54", "libcufft.so.11");
        machine.addLibrary("b/libcufft.so.11.2.1.3", "libcufft.so.11");
        machine.addLibrary("b/libcufft.so.10.9.0.58", "libcufft.so.10");
        machine.addLibrary("env/lib/python3.12/site-packages/nvidia/cufft/lib/libcufft.so.11.3.3.83");
        machine.useLibraries({machine.path("a"), machine.path("b"), machine.path("a/../a")});
        machine.setVariable("VIRTUAL_ENV", machine.path("env"));
        const Snapshot snapshot = machine.list();
        QCOMPARE(machine.describe(snapshot, "cuFFT"),
                 QStringList({"11.0.2 default", "10.9.0 default", "11.2.1 shadowed", "11.3.3 off_path"}));
        QCOMPARE(machine.copies(snapshot, "cuFFT").last().origin, "python");
        QCOMPARE(parseSnapshot(writeSnapshot(snapshot)), snapshot);

        SKIP_UNDER_SANITIZER();
        machine.setVariable("LD_PRELOAD", machine.path("b/libcufft.so.11.2.1.3"));
        QCOMPARE(machine.describe(machine.list(), "cuFFT").first(), "11.2.1 default");
    }

    void aLibraryThatCrashesOrHangsCostsOnlyItsOwnVersion()
    {
        Installs machine;
        machine.addLibrary("crash/librocblas.so.4");
        machine.addLibrary("hang/libMIOpen.so.1");
        machine.addLibrary("fine/libcudnn.so.12");
        writeFile(machine.path("fine/librocfft.so.0"), "not a library");
        machine.useLibraries({machine.path("crash"), machine.path("hang"), machine.path("fine")});
        const Snapshot snapshot = machine.list({"--timeout", "2"});
        QCOMPARE(snapshot.backends[0].state, BackendState::Ok);
        VERIFY_CONTAINS(machine.describe(snapshot, "rocBLAS").value(0), "died of SIGSEGV");
        VERIFY_CONTAINS(machine.describe(snapshot, "MIOpen").value(0), "hung: no answer for 2 s");
        VERIFY_CONTAINS(machine.describe(snapshot, "rocFFT").value(0), "empty, truncated or not a library");
        QCOMPARE(machine.describe(snapshot, "cuDNN"), QStringList{"12.4.5 default"});
        QCOMPARE(machine.copies(snapshot, "cuDNN")[0].properties.text("software.built_for_cuda"_key), "12.4");
    }

    void aHeaderSparesTheLoadingUnlessTheLookIsDeepOrItIsAnothersHeader()
    {
        Installs machine;
        machine.addLibrary("crash/lib/libcublas.so.12");
        machine.useLibraries({machine.path("crash/lib")});
        const auto declare = [&](const QByteArray& major) {
            writeFile(machine.path("crash/include/cublas_api.h"),
                      "#define CUBLAS_VER_MAJOR " + major
                          + "\n#define CUBLAS_VER_MINOR 6\n  # define CUBLAS_VER_PATCH 4\n");
        };
        declare("12");
        QCOMPARE(machine.describe(machine.list(), "cuBLAS"), QStringList{"12.6.4 default"});
        VERIFY_CONTAINS(machine.describe(machine.list({"--deep"}), "cuBLAS").value(0), "SIGSEGV. Its files say 12.6.4");
        VERIFY_CONTAINS(machine.cli({"stack", "--backends", "stack"}).out, "SIGSEGV. Its files say 12.6.4");
        declare("11");
        VERIFY_CONTAINS(machine.describe(machine.list(), "cuBLAS").value(0), "SIGSEGV");
    }

    void nothingIsTakenFromTheCurrentFolder()
    {
        Installs machine;
        machine.addLibrary("libdnnl.so.3");
        machine.addProgram("icpx", "exit 0");
        machine.useLibraries({"", "."});
        machine.setVariable("PATH", ".:");
        const QString before = QDir::currentPath();
        QDir::setCurrent(machine.path({}));
        const Outcome run = machine.cli({"stack", "--backends", "stack", "--json"});
        QDir::setCurrent(before);
        VERIFY_CONTAINS(run.out, "oneDNN");
        QVERIFY(!run.out.contains("libdnnl") && !run.out.contains("/icpx"));
    }

    void eachToolkitStandsApartFromTheDriver()
    {
        Installs machine;
        writeFile(machine.path("cuda/version.json"), "{\"cuda\": {\"version\": \"12.4.1\"}}");
        writeFile(machine.path("conda/conda-meta/history"), {});
        writeFile(machine.path("conda/targets/x86_64-linux/include/cuda_runtime_api.h"),
                  "#define CUDART_VERSION  11080\n");
        writeFile(machine.path("rocm/.info/version"), "6.2.1-112\n");
        writeFile(machine.path("sys/module/nvidia/version"), "565.57.01\n");
        machine.addLibrary("driver/libcuda.so.565.57.01", "libcuda.so.1");
        machine.useLibraries({machine.path("driver")});
        machine.setVariable("CUDA_HOME", machine.path("cuda"));
        machine.setVariable("CONDA_PREFIX", machine.path("conda"));
        machine.setVariable("ROCM_PATH", machine.path("rocm"));
        const Snapshot snapshot = machine.list();
        QCOMPARE(machine.describe(snapshot, "CUDA Toolkit"), QStringList({"12.4.1 other", "11.8 conda"}));
        QCOMPARE(machine.describe(snapshot, "ROCm"), QStringList{"6.2.1 other"});
        QCOMPARE(machine.describe(snapshot, "CUDA driver"), QStringList{"12.7 default"});
        QCOMPARE(machine.copies(snapshot, "CUDA driver")[0].properties.text("software.release"_key), "565.57.01");
        QCOMPARE(machine.copies(snapshot, "nvidia kernel driver").value(0).version, "565.57.01");
    }

    void newerRocmsAreFoundSideBySideAndInWheels()
    {
        Installs machine;
        const QString packages = "venv/lib/python3.12/site-packages/";
        writeFile(machine.path("rocm/core-10.0/.info/version"), "10.0.0\n");
        writeFile(machine.path("rocm/core-7.14/.info/version"), "7.14.0\n");
        QFile::link(machine.path("rocm/core-10.0/.info"), machine.path("rocm/.info"));
        machine.addLibrary("rocm/core-10.0/lib/libamdhip64.so.7.15.26333-0000000", "libamdhip64.so.7");
        writeFile(machine.path(packages + "_rocm_sdk_core/.info/version"), "10.1.0\n");
        machine.addLibrary(packages + "_rocm_sdk_libraries/lib/librocsparse.so.1");
        machine.setVariable("ROCM_PATH", machine.path("rocm"));
        machine.setVariable("VIRTUAL_ENV", machine.path("venv"));
        const Snapshot snapshot = machine.list();
        QCOMPARE(machine.describe(snapshot, "ROCm"), QStringList({"10.0.0 other", "7.14.0 other", "10.1.0 python"}));
        QCOMPARE(machine.describe(snapshot, "HIP runtime"), QStringList{"7.15.26333 off_path"});
        QCOMPARE(machine.copies(snapshot, "rocSPARSE").size(), 1);
    }

    void debiansPackagesHaveTheVersionsThatDpkgGives()
    {
        const auto packaged = [](const QString& name) {
            return runProgram("/usr/bin/dpkg-query", {"-W", "-f=${Version}", name})
                .out.section(u'-', 0, 0)
                .section(u'.', 0, 2);
        };
        if (packaged("libze1").isEmpty() || packaged("libamdhip64-5").isEmpty())
            QSKIP("The packages libze1 and libamdhip64-5 are not installed");
        const Snapshot snapshot = Installs().list();
        QCOMPARE(systemCopy(snapshot, "Level Zero loader").version, packaged("libze1"));
        QCOMPARE(systemCopy(snapshot, "ROCm").version, packaged("libamdhip64-5"));
        QCOMPARE(systemCopy(snapshot, "HIP runtime").version,
                 runCli({"snapshot", "--backends", "hip"}).snapshot().backends[0].version);
    }

    void compilersTellTheirTargets()
    {
        const QString clang = DIESHOT_LLVM_FOLDER "/clang";
        Installs machine;
        machine.addProgram("bin/nvcc",
                           "echo 'release 11.8, V11.8.89'; echo '--gpu-code <code>'; echo \"Such as sm_10. Allowed "
                           "values: 'sm_90a','sm_100','sm_35'\"");
        machine.addProgram("bin/ptxas", "echo \"Unsupported .version 99.9; current version is '7.8'\"; exit 255");
        machine.addProgram("bin/icpx", "/bin/sleep 600 & echo $! >" + machine.path("child").toUtf8() + "; wait");
        QFile::link(clang, machine.path("bin/clang"));
        const Snapshot snapshot = machine.list({"--timeout", "3"});
        const Properties nvcc = machine.copies(snapshot, "nvcc").value(0).properties;
        QCOMPARE(machine.describe(snapshot, "nvcc"), QStringList{"11.8.89 default"});
        QCOMPARE(nvcc.texts("software.nvidia_targets"_key), QStringList({"sm_35", "sm_90a", "sm_100"}));
        QCOMPARE(nvcc.text("software.newest_ptx"_key), "7.8");
        VERIFY_CONTAINS(machine.describe(snapshot, "icpx").value(0), "hung");
        QTRY_VERIFY(!isAlive(readFile(machine.path("child")).trimmed().toLongLong()));
        const Properties real = machine.copies(snapshot, "clang").value(0).properties;
        QCOMPARE(real.text("software.llvm_version"_key), runProgram(clang, {"-dumpversion"}).out.trimmed());
        QVERIFY(real.texts("software.amd_targets"_key).value_or(QStringList()).contains("gfx90a"));
        QVERIFY(real.texts("software.nvidia_targets"_key).value_or(QStringList()).contains("sm_90a"));
        QCOMPARE(real.texts("software.ptx_versions"_key).value_or(QStringList{{}}).last(), "8.5");
    }

    void onlyListedVariablesAreRecorded()
    {
        Installs machine;
        machine.setVariable("NCCL_P2P_DISABLE", "1");
        machine.setVariable("CUDA_API_TOKEN", "hunter2");
        const QString text = machine.cli({"stack", "--backends", "stack"}).out;
        VERIFY_CONTAINS(text, "NCCL_P2P_DISABLE=1");
        QVERIFY(!text.contains("hunter2"));
    }

    void redactingHidesUsersFoldersWhereverTheyAre()
    {
        Snapshot snapshot;
        snapshot.environment["LD_LIBRARY_PATH"] = "/scratch/alice:/usr/local/cuda/lib64:/p/libby/lib:/home/alice/lib";
        snapshot.stack
            = {{"cuDNN",
                SoftwareKind::Library,
                {{.version = failed("/gpfs/alice/libz.so.1: too short"), .path = "/gpfs/alice/lib/libcudnn.so.9"}}}};
        snapshot.environment["CUDA_HOME"]
            = "/opt-data/alice:/opt/alice:/dev/shm/alice:~alice:../alice:/mnt/c/Users/Ann alice/x:/p/bin/alice";
        snapshot.backends = {{"hip", BackendState::Failed, "/data/Ann alice/libamdhip64.so.6 does not load"}};
        const Snapshot masked = redacted(snapshot);
        QCOMPARE(masked.environment["LD_LIBRARY_PATH"], "/redacted:/usr/local/cuda/lib64:/redacted:/redacted");
        QCOMPARE(masked.stack[0].copies[0].path, "/redacted/libcudnn.so.9");
        QVERIFY(!writeSnapshot(masked).contains("alice"));
    }

    void markdownKeepsTextAsText()
    {
        Section section{.columns = {{"sm_90"}}};
        section.addRow({"a|b\n<i>_c_ [d](e)"});
        QCOMPARE(renderMarkdown({section}), "| sm_90 |\n|---|\n| a\\|b \\<i\\>\\_c\\_ \\[d\\](e) |\n");
    }
};

DIESHOT_TEST(StackTest)
#include "stack_test.moc"
