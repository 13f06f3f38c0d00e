#include "core/cards/derived.h"
#include "core/cards/framework_builds.h"
#include "core/compat/target.h"
#include "core/model/snapshot_format.h"
#include "core/python/environment.h"
#include "core/python/installed.h"
#include "tests/support/fake_machine.h"
#include "tests/support/findings.h"
#include "tests/support/gpu_code.h"
#include "tests/support/lab_scans.h"
#include "tests/support/testing.h"

#include <QDir>

using namespace dieshot;
using namespace dieshot::test;

namespace {

/// A virtual environment, on a machine that has no other Python.
class PythonHome : public FakeMachine
{
public:
    PythonHome() : FakeMachine(1)
    {
        for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "PYTHONUSERBASE", "PYTHONNOUSERSITE"})
            setVariable(variable, {});
        setVariable("PATH", path("bin"));
        setVariable("HOME", path("home"));
        writeFile(path("env/pyvenv.cfg"), "home = /nowhere/bin\nversion = 3.12.3\n");
        QDir().mkpath(site);
    }

    /// `files` are within the site, and go into the package's record.
    void install(const QString& folder, const QMap<QString, QByteArray>& files = {}, const QByteArray& metadata = {},
                 const QByteArray& installer = "pip") const
    {
        QByteArray record;
        for (const auto& [name, content] : files.asKeyValueRange()) {
            writeFile(site + name, content);
            record += name.toUtf8() + ",sha256=x," + QByteArray::number(content.size()) + "\r\n";
        }
        writeFile(site + folder + ".dist-info/RECORD", record);
        writeFile(site + folder + ".dist-info/METADATA", "Metadata-Version: 2.1\n" + metadata);
        writeFile(site + folder + ".dist-info/INSTALLER", installer + '\n');
    }

    /// `settings` are the lines of version.py that name a toolkit.
    void installTorch(const QByteArray& version, const QByteArray& settings, const QByteArray& targets = {},
                      const QByteArray& metadata = {}, const QByteArray& installer = "pip") const
    {
        const QByteArray constants = QByteArray("x\0sm_35\0", 8) + targets + '\0';
        QMap<QString, QByteArray> files{
            {"torch/version.py",
             "__all__ = ['__version__', 'cuda', 'hip', 'xpu']\n__version__ = '" + version + "'\n" + settings + '\n'}};
        if (!targets.isEmpty())
            files.insert("torch/lib/libtorch_python.so", elfWith({{".rodata", constants}}));
        install("torch-" + QString::fromUtf8(version), files, metadata, installer);
    }

    /// Each of `cards` is a name, and for NVIDIA's cards also a driver, such as "Tesla V100-PCIE-16GB/535.54".
    QString snapshotWith(const QStringList& cards) const
    {
        QList<Device> devices;
        for (const QString& card : cards) {
            const QString maker = card.contains(u'/') ? QString("NVIDIA") : card.section(u' ', 0, 0);
            Readings readings{{"vendor"_key, maker}, {"name"_key, card.section(u'/', 0, 0)}};
            if (card.contains(u'/'))
                readings.emplace_back("driver.version"_key, card.section(u'/', 1));
            if (card.endsWith(u"Graphics"))
                readings.emplace_back("integrated"_key, true);
            devices << cardWith("nvml", static_cast<int>(devices.size()) + 1, readings);
        }
        writeFile(path("cards.json"), writeSnapshot(scanOf("ws07", 1, devices)));
        return path("cards.json");
    }

    Outcome doctor(const QStringList& cards) const
    {
        return runCli({"doctor", "--json", "--python", path("env"), "--from", snapshotWith(cards)});
    }

    QString site = path("env/lib/python3.12/site-packages/");
};

QString wordsOfFinding(const Outcome& outcome, const QString& rule)
{
    const QJsonObject finding = findingIn(outcome, rule);
    return finding["severity"].toString() + ": " + finding["message"].toString() + ". " + finding["advice"].toString();
}

} // namespace

/// Python environments in `doctor`, `stack` and `compat`.
class PythonTest : public QObject
{
    Q_OBJECT

    const QString m_ada = "NVIDIA GeForce RTX 4090/570.86";
    const QString m_blackwell = "NVIDIA GeForce RTX 5090/570.86";
    const QString m_radeon = "AMD Radeon RX 7900 XTX";

private Q_SLOTS:
    void theTablesRowsAreSound()
    {
        const QJsonDocument tables = QJsonDocument::fromJson(readFile(sourcePath("resources/data/frameworks.json")));
        QVERIFY(QDate::fromString(tables["as_of"].toString(), Qt::ISODate).isValid());
        for (const QJsonValue row : tables["builds"].toArray()) {
            QVERIFY(!Framework{row["package"].toString()}.name().isEmpty() && !row["source"].toArray().isEmpty());
            for (const QJsonValue source : row["source"].toArray())
                QVERIFY(tables["sources"][source.toString()].isString());
            for (const QJsonValue target : row["targets"].toArray())
                QVERIFY(compat::Target::parse(target.toString()) || target.toString().startsWith(u"xe"));
        }
    }

    void theAdviceSuitsTheCardAndItsDriver_data()
    {
        QTest::addColumn<QStringList>("cards");
        QTest::addColumn<QString>("advice");
        const auto add = [](const QStringList& cards, const QString& advice) {
            QTest::newRow(qPrintable(cards.join(" and ").remove(u'/'))) << cards << advice;
        };
        add({"NVIDIA H100 80GB HBM3/580.95"}, "torch --index-url https://download.pytorch.org/whl/cu130`");
        add({m_ada}, "whl/cu126`");
        add({m_blackwell}, "whl/cu128`");
        add({"NVIDIA GeForce GTX 1080 Ti/580.95"}, "whl/cu126`");
        add({"Tesla V100-PCIE-16GB/470.82"}, "whl/cu118`");
        add({"Tesla V100-PCIE-16GB/418.67"}, "branch 580, the last for this card");
        add({"NVIDIA GeForce RTX 4090/580.95", "Tesla V100-PCIE-16GB/580.95"}, "whl/cu126`");
        add({"NVIDIA GeForce RTX 4070 Laptop GPU/580.95"}, "whl/cu130`");
        add({"Tesla K40c/470.82"}, "No build of PyTorch for this card");
        add({m_radeon}, "whl/rocm");
        add({"AMD Radeon RX 6700 XT"}, "HSA_OVERRIDE_GFX_VERSION=10.3.0");
        add({"Intel Arc A770"}, "whl/xpu`");
    }

    void theAdviceSuitsTheCardAndItsDriver()
    {
        QFETCH(QStringList, cards);
        QFETCH(QString, advice);
        const PythonHome home;
        home.installTorch("2.5.1+cpu", "cuda = None\nhip = None");
        const Outcome outcome = home.doctor(cards);
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(wordsOfFinding(outcome, "python.build"),
                        "warning: PyTorch 2.5.1+cpu is built for the CPU only");
        VERIFY_CONTAINS(wordsOfFinding(outcome, "python.build"), advice);
    }

    void theAdviceUsesTheEnvironmentsInstaller()
    {
        const PythonHome home;
        home.install("torchvision-0.20.1");
        home.installTorch("2.5.1", "cuda = None", {}, {}, "uv");
        VERIFY_CONTAINS(home.doctor({m_ada}).out, "uv pip install --reinstall torch torchvision --index-url");
        home.installTorch("2.5.1", "cuda = None", {}, {}, "conda");
        VERIFY_CONTAINS(home.doctor({m_ada}).out, "conda install -c conda-forge");
        VERIFY_CONTAINS(home.doctor({m_radeon}).out, "In a new environment, run `pip install");

        const PythonHome container;
        container.installTorch("2.6.0a0+df5bbc09d1.nv24.12", "cuda = '12.6'", "sm_80 sm_90");
        VERIFY_CONTAINS(wordsOfFinding(container.doctor({m_blackwell}), "python.kernels"), "NVIDIA's container");
    }

    void aBuildNeedsOnlyOneCardOfItsVendor()
    {
        const PythonHome home;
        home.installTorch("2.5.1+cu124", "cuda: Optional[str] = '12.4'\nhip: Optional[str] = None", "sm_80 sm_90");
        QCOMPARE(alarmsIn(home.doctor({"Intel UHD Graphics", m_ada})), "0:");
        QCOMPARE(alarmsIn(home.doctor({m_radeon, m_ada})), "0:");
        QCOMPARE(alarmsIn(home.doctor({"Intel UHD Graphics"})), "0:");
        QCOMPARE(alarmsIn(home.doctor({"Intel UHD Graphics", m_radeon})), "1: python.build 1");

        const PythonHome rocm;
        rocm.installTorch("2.5.1+rocm6.2", "cuda = None\nhip = '6.2.41133-dd7f95766'", "gfx90a gfx1100");
        QCOMPARE(alarmsIn(rocm.doctor({"AMD Radeon Graphics", m_radeon})), "0:");
        QCOMPARE(alarmsIn(rocm.doctor({"AMD Radeon Graphics", m_ada})), "1: python.build 1");
        QCOMPARE(alarmsIn(rocm.doctor({"AMD Radeon RX 9070 XT"})), "1: python.kernels 0");
    }

    void theDriverIsAdvisedOnlyWhereItHelps()
    {
        const PythonHome home;
        home.installTorch("2.9.0+cu130", "cuda = '13.0'", "sm_75 sm_80 sm_120");
        VERIFY_CONTAINS(wordsOfFinding(home.doctor({m_ada}), "python.driver"), "cu126`. Or update the driver to 580");
        const Outcome pascal = home.doctor({"NVIDIA GeForce GTX 1080 Ti/535.54"});
        QCOMPARE(alarmsIn(pascal), "1: python.driver 0, python.kernels 0");
        QVERIFY2(!pascal.out.contains(u"pdate the driver"), qPrintable(pascal.out));

        const PythonHome minor;
        minor.installTorch("2.8.0+cu128", "cuda = '12.8'", "sm_70 sm_80");
        QCOMPARE(alarmsIn(minor.doctor({"NVIDIA GeForce RTX 4090/535.54"})), "0:");
        VERIFY_CONTAINS(minor.doctor({"Tesla V100-PCIE-16GB/470.82"}).out, "branch 580, the last for this card");
    }

    void theLibraryKnowsBetterThanTheTable()
    {
        const PythonHome home;
        home.installTorch("2.5.1+cu124", "cuda = '12.4'");
        VERIFY_CONTAINS(wordsOfFinding(home.doctor({m_blackwell}), "python.kernels"),
                        "warning: PyTorch 2.5.1+cu124 has no kernels for sm_120");
        home.installTorch("2.5.1+cu124", "cuda = '12.4'", "sm_80 sm_90 compute_90");
        VERIFY_CONTAINS(wordsOfFinding(home.doctor({m_blackwell}), "python.kernels"), "info: ");

        const PythonHome own;
        own.installTorch("2.5.0a0+git1234", "cuda = '12.4'");
        VERIFY_CONTAINS(wordsOfFinding(own.doctor({m_ada}), "python.kernels"), "skipped: ");
    }

    void readsTheOtherFrameworks()
    {
        const PythonHome home;
        home.install("jaxlib-0.6.2");
        home.install("tensorflow_cpu-2.19.0");
        home.install("cupy_rocm_7_0-14.1.0");
        const QString said = wordsOfFinding(home.doctor({m_ada}), "python.build");
        for (const char* part : {"JAX 0.6.2 is built for the CPU", "jax[cuda12]", "pip uninstall -y tensorflow-cpu &&",
                                 "CuPy 14.1.0 is built for ROCm 7.0", "cupy-cuda12x"})
            VERIFY_CONTAINS(said, QString::fromLatin1(part));

        const PythonHome sound;
        sound.install("jaxlib-0.6.2");
        sound.install("jax_cuda13_plugin-0.6.2");
        sound.install("cupy_cuda12x-13.6.0");
        sound.install("tensorflow-2.19.0",
                      {{"tensorflow/python/platform/build_info.py",
                        "build_info = collections.OrderedDict([('cuda_compute_capabilities', ['sm_80', 'compute_90']), "
                        "('cuda_version', '12.5.1'), ('is_cuda_build', True), ('is_rocm_build', False)])"}});
        const Outcome hopper = sound.doctor({"NVIDIA H200/580.95"});
        QCOMPARE(alarmsIn(hopper), "0:");
        VERIFY_CONTAINS(wordsOfFinding(hopper, "python.kernels"), "TensorFlow 2.19.0 has kernels that run on sm_90");
        QCOMPARE(alarmsIn(sound.doctor({m_ada})), "1: python.driver 0");
        const QString volta = wordsOfFinding(sound.doctor({"Tesla V100-PCIE-16GB/580.95"}), "python.kernels");
        VERIFY_CONTAINS(volta, "JAX 0.6.2 is built for CUDA 13, which no longer supports sm_70");
        VERIFY_CONTAINS(volta, "TensorFlow 2.19.0 has no kernels for sm_70");
    }

    void mixedWheelsWarnOnlyWhereTheyDoHarm()
    {
        const PythonHome home;
        const QString library = "nvidia/nccl/lib/libnccl.so.2";
        const auto said = [&](const QString& card) { return wordsOfFinding(home.doctor({card}), "python.libraries"); };
        home.installTorch("2.8.0+cu128", "cuda = '12.8'", "sm_80 sm_90",
                          "Requires-Dist: nvidia-nccl-cu12==2.27.3; platform_system == 'Linux'\n"
                          "Requires-Dist: nvidia-cudnn-cu12 (==9.10.2.21)\n"
                          "Requires-Dist: nvidia-cublas-cu12==12.8.4.1\n");
        home.install("nvidia_cublas_cu12-12.5.3.2");
        home.install("nvidia_cudnn_cu12-9.12.0.46");
        home.install("nvidia_nccl_cu11-2.14.3", {{library, "old"}});
        home.install("nvidia_nccl_cu12-2.27.3", {{library, "its own"}});
        VERIFY_CONTAINS(said(m_ada), "ok: ");

        home.install("nvidia_nccl_cu13-2.28.9", {{library, "a newer one"}});
        VERIFY_CONTAINS(said("NVIDIA H200/580.95"), "info: ");
        VERIFY_CONTAINS(said(m_ada), "warning: ");
        home.install("nvidia_nccl_cu11-2.14.3", {{library, "old"}});
        VERIFY_CONTAINS(said("NVIDIA H200/580.95"),
                        "warning: PyTorch 2.8.0+cu128 lacks its own NVIDIA libraries: it loads "
                        "nvidia-nccl-cu11==2.14.3 instead of nvidia-nccl-cu12==2.27.3");
        QFile::remove(home.site + library);
        VERIFY_CONTAINS(said(m_ada), "are gone");

        home.install("nvidia_nccl_cu12-2.27.3", {{library, "its own"}});
        QDir(home.site + "nvidia_cudnn_cu12-9.12.0.46.dist-info").removeRecursively();
        home.install("nvidia_cudnn_cu12-9.3.0.75");
        VERIFY_CONTAINS(said(m_ada), "--force-reinstall --no-deps \"nvidia-cudnn-cu12==9.10.2.21\"");
    }

    void findsTheFoldersThatPythonSearches()
    {
        PythonHome home;
        const QString top = QFileInfo(home.path(".")).canonicalFilePath() + u'/';
        const auto shortened = [&](QStringList folders) { return folders.replaceInStrings(top, QString()).join(u' '); };
        const auto of = [&](const QString& place) {
            return shortened(python::packageFoldersOf(home.path(place)).value_or(QStringList{"refused"}));
        };
        const QString own = "env/lib/python3.12/site-packages";
        const QString base = "home/.local/lib/python3.12/site-packages base/lib/python3.12/site-packages";
        for (const QString& folder : QString(base + " base/lib/python3.13/site-packages bin env/bin").split(u' '))
            QDir().mkpath(home.path(folder));
        writeFile(home.path("base/bin/python3.12"), {});
        for (const char* link : {"env/bin/python", "bin/python3", "base/bin/python3"})
            QFile::link(home.path("base/bin/python3.12"), home.path(QString::fromLatin1(link)));

        QCOMPARE(of("env"), own);
        QCOMPARE(of("env/bin/python"), own);
        QCOMPARE(of("base"), base);
        QCOMPARE(of("home"), "refused");
        QCOMPARE(of("env/pyvenv.cfg"), "refused");
        QCOMPARE(shortened(python::activePackageFolders()), base);
        home.setVariable("VIRTUAL_ENV", home.path("env"));
        QCOMPARE(shortened(python::activePackageFolders()), own);
        writeFile(home.path("env/pyvenv.cfg"),
                  "include-system-site-packages = true\nhome = " + home.path("base/bin").toUtf8());
        writeFile(home.site + "more.pth", "import os\n" + home.path("bin").toUtf8() + '\n');
        QCOMPARE(of("env"), own + " bin " + base);

        const Outcome refused = home.cli({"doctor", "--python", home.path("home")});
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.err, "is not a Python environment");
        VERIFY_CONTAINS(home.doctor({m_ada}).err, "has none of PyTorch");
    }

    void anActiveEnvironmentOnlyInforms()
    {
        PythonHome home;
        home.installTorch("2.5.1+cpu", "cuda = None");
        home.setVariable("VIRTUAL_ENV", home.path("env"));
        const Outcome masked = home.cli({"snapshot", "--backends", "pci,nvml,stack", "--redact"});
        QVERIFY(!masked.out.contains(home.path("env")));
        const Outcome judged = runCli({"doctor", "--json", "--from", "-"}, masked.bytes);
        VERIFY_CONTAINS(wordsOfFinding(judged, "python.build"), "info: PyTorch 2.5.1+cpu");
        VERIFY_CONTAINS(runCli({"stack", "--from", "-"}, masked.bytes).out, "Python frameworks");
    }

    void theSharedCaseWarns()
    {
        const QString environment = sharedPath("cases/python-cpu-torch");
        if (environment.isEmpty())
            QSKIP("The shared cases are absent");
        QCOMPARE(alarmsIn(runCli({"doctor", "--json", "--python", environment, "--from", "example:h100"})),
                 "1: python.build 0");
        QCOMPARE(runCli({"compat", environment, "--from", "example:h100"}).status, 1);
    }

    void compatAnswersForEachPackage()
    {
        const PythonHome home;
        const auto ask = [&](const QString& file, const QString& card) {
            return runCli({"compat", file, "--from", home.snapshotWith({card})});
        };
        home.installTorch("2.5.1+cu124", "cuda = '12.4'");
        writeFile(home.site + "torch/lib/libtorch_cuda.so", cudaProgram({"sm_70", "sm_80"}));
        home.install("nvidia_cusparselt_cu12-0.6.2", {{"cusparselt/lib/libcusparseLt.so.0", cudaProgram({"sm_80"})}});
        const Outcome volta = ask(home.site, "Tesla V100-PCIE-16GB/570.86");
        QCOMPARE(volta.status, 0);
        VERIFY_CONTAINS(volta.out, "no       nvidia-cusparselt-cu12 0.6.2");
        const Outcome newer = ask(home.site, m_blackwell);
        QCOMPARE(newer.status, 1);
        VERIFY_CONTAINS(newer.out, "whl/cu128");
        QVERIFY2(!newer.out.contains(u"ebuild"), qPrintable(newer.out));
        VERIFY_CONTAINS(ask(home.site + "torch", m_blackwell).out, "whl/cu128");

        // conda keeps the library in the environment's lib folder, and a link to it in the package.
        QFile::rename(home.site + "torch/lib/libtorch_cuda.so", home.path("env/lib/libtorch_cuda.so"));
        QFile::link(home.path("env/lib/libtorch_cuda.so"), home.site + "torch/lib/libtorch_cuda.so");
        QVERIFY(!ask(home.path("env"), m_blackwell).out.contains(u"ebuild"));

        home.install("my_ops-1.0", {{"my_ops.so", cudaProgram({"sm_90"})}});
        const Outcome extension = ask(home.site, m_ada);
        QCOMPARE(extension.status, 1);
        VERIFY_CONTAINS(extension.out, "-gencode arch=compute_89");

        writeFile(
            home.path("torch.whl"),
            archiveOf("zip", {{"torch/version.py", "cuda = None\n"}, {"torch-2.5.1+cpu.dist-info/METADATA", "x"}}));
        const Outcome wheel = ask(home.path("torch.whl"), m_ada);
        QCOMPARE(wheel.status, 1);
        VERIFY_CONTAINS(wheel.out, "PyTorch 2.5.1+cpu is built for the CPU only");
        writeFile(home.path("jaxlib.whl"), archiveOf("zip", {{"jaxlib-0.6.2.dist-info/METADATA", "x"}}));
        QCOMPARE(ask(home.path("jaxlib.whl"), m_ada).status, 0);
    }

    void compatTakesTargetsAsPythonPrintsThem()
    {
        const PythonHome home;
        const auto ask = [&](const QString& targets) {
            return runCli({"compat", "--arch", targets, "--from", home.snapshotWith({m_blackwell})});
        };
        for (const char* targets : {"['sm_80', 'sm_90']", "sm_80 sm_90", "(\"sm_80\", \"sm_90\")",
                                    "-gencode compute=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90"})
            VERIFY_CONTAINS(ask(QString::fromLatin1(targets)).out, "no code for sm_120, only for sm_80, sm_90.");
        VERIFY_CONTAINS(ask("8.6;9.0+PTX").out, "no toolkit was given.\n         Give the CUDA version");
    }

    void aCardsNameOrArchitectureGivesItsTarget()
    {
        const auto targetOf = [](const Key& key, const QString& text) {
            Snapshot machine
                = scanOf("ws07", 1, {cardWith("nvml", 1, {{"vendor"_key, QString("NVIDIA")}, {key, text}})});
            addDerivedProperties(machine);
            return machine.devices.first().properties.text("compute.target"_key).value_or(QString());
        };
        QCOMPARE(targetOf("name"_key, "NVIDIA RTX 2000 Ada Generation Laptop GPU"), "sm_89");
        QCOMPARE(targetOf("name"_key, "GeForce GTX 108..."), "sm_61");
        QCOMPARE(targetOf("name"_key, "NVIDIA GeForce ..."), "");
        QCOMPARE(targetOf("architecture"_key, "Hopper"), "sm_90");
        QCOMPARE(targetOf("architecture"_key, "Blackwell"), "");
    }
};

DIESHOT_TEST(PythonTest)
#include "python_test.moc"
