#include "core/compat/inspect.h"
#include "core/model/snapshot_format.h"
#include "core/present/compat_answers.h"
#include "tests/support/fake_machine.h"
#include "tests/support/gpu_code.h"
#include "tests/support/lab_scans.h"
#include "tests/support/testing.h"

#include <QDir>

using namespace dieshot;
using namespace dieshot::compat;
using namespace dieshot::test;

class CompatTest : public QObject
{
    Q_OBJECT

    static std::expected<Build, QString> read(const QByteArray& bytes, qint64 limit = usualExpansionLimit)
    {
        ByteStream stream = ByteStream::over(bytes);
        return inspect("file", stream, limit);
    }

    /// Or the error.
    static QString targetsOf(const QByteArray& bytes, Module::Role role = Module::Role::Registered)
    {
        const auto build = read(bytes);
        return build ? build->targetNames(role).join(u' ') : build.error();
    }

    /// Such as "9.0 13.0" for a capability and a driver's CUDA, or "gfx90a xnack-", or "intel".
    static Device card(const QString& traits)
    {
        const QStringList words = traits.split(u' ');
        Readings readings{{"vendor"_key, QString("Intel")}};
        if (traits.startsWith(u"gfx"))
            readings = {{"vendor"_key, QString("AMD")}, {"compute.target"_key, words[0]}};
        else if (traits != "intel")
            readings = {{"vendor"_key, QString("NVIDIA")}, {"compute.capability"_key, words[0]}};
        if (words.size() > 1 && traits.startsWith(u"gfx"))
            readings.emplace_back("hip.target_features"_key, words.mid(1));
        else if (words.size() > 1)
            readings.emplace_back(words[1].size() > 4 ? "driver.version"_key : "driver.cuda_version"_key, words[1]);
        return cardWith("nvml", 1, readings);
    }

    static QString said(const QByteArray& bytes, const QString& traits)
    {
        const Answer answer = answerFor(read(bytes).value(), card(traits));
        return nameOf(answer.fit) + ": " + answer.reason + ". " + answer.advice;
    }

private Q_SLOTS:
    void findsTheTargetsOfEachForm_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("targets");
        const QByteArrayList many{"sm_120f", "compute_80/8.4", "sm_90a", "sm_80", "sm_100"};
        const QByteArray bundle = offloadBundle({"gfx1100", "gfx90a:xnack-"});
        QTest::newRow("program") << cudaProgram(many) << "sm_80 sm_90a sm_100 sm_120f compute_80";
        QTest::newRow("fat binary") << fatBinary({"sm_75"}) + fatBinary({"sm_86"}, "12.4", Squeeze::Lz4)
                                    << "sm_75 sm_86";
        QTest::newRow("object") << elfWith({{"__nv_relfatbin", fatBinary({"sm_89"})}}) << "sm_89";
        QTest::newRow("cubin") << cubin("100f") << "sm_100f";
        QTest::newRow("older cubin") << elfWith({}, 190, 0x33, 7, 0x5a0d5a) << "sm_90a";
        QTest::newRow("ptx") << ptx("90a", "8.0") << "compute_90a";
        QTest::newRow("ptx from Windows") << ptx("75", "8.0").replace("\n", "\r\n") << "compute_75";
        QTest::newRow("ptx with a mark") << "\xef\xbb\xbf" + ptx("75", "8.0") << "compute_75";
        QTest::newRow("hsaco") << elfWith({}, 224, 0x40, 3, 0xe3f) << "gfx90a:sramecc+:xnack-";
        QTest::newRow("newer hsaco") << elfWith({}, 224, 0x40, 4, 0x49) << "gfx1250";
        QTest::newRow("generic hsaco") << elfWith({}, 224, 0x40, 4, 0x1000062) << "gfx11-7-generic";
        QTest::newRow("kpack") << kernelPack({"a.so#0"}, {"gfx942:xnack+", "gfx950"}) << "gfx942:xnack+ gfx950";
        QTest::newRow("library without its kpack") << packedLibrary("a.so", "a_@GFXARCH@.kpack") << "kpack";
        QTest::newRow("HIP library") << elfWith({{".hip_fatbin", bundle}}) << "gfx90a:xnack- gfx1100";
        for (quint16 version = 1; version <= 3; ++version)
            QTest::addRow("compressed bundle %d", version)
                << elfWith({{".hip_fatbin", compressedBundle(bundle, version, version > 1)}})
                << "gfx90a:xnack- gfx1100";
        QTest::newRow("our own code object") << readFile(buildPath("kernels/gfx942.hsaco")) << "gfx942";
        QTest::newRow("our own SPIR-V") << readFile(buildPath("kernels/base.spv")) << "spirv";
        QTest::newRow("static library") << archiveOf("arbsd", {{"a.o", cudaProgram({"sm_70"})}, {"b.o", elfWith({})}})
                                        << "sm_70";
        const QByteArray wheel = archiveOf("zip",
                                           {{"a.py", "pass"},
                                            {"x/lib.a", archiveOf("arbsd", {{"a.o", cudaProgram({"sm_70"})}})},
                                            {"x/k.ptx", ptx("80", "7.0")}});
        QTest::newRow("wheel") << wheel << "sm_70 compute_80";
        QTest::newRow("tar") << archiveOf("ustar", {{"a.whl", wheel}}, "zstd") << "sm_70 compute_80";
        QTest::newRow("no GPU code") << elfWith(
            {{".rodata", "__CLANG_OFFLOAD_BUNDLE__ .version 1 " + fatBinary({"sm_80"}).left(40)}})
                                     << "";
    }

    void findsTheTargetsOfEachForm()
    {
        QFETCH(QByteArray, file);
        QTEST(targetsOf(file), "targets");
    }

    void anAbsurdCapabilityIsUnknown()
    {
        QCOMPARE(answerFor(read(cudaProgram({"compute_80"})).value(), card("2147483647.0 13.0")).fit, Fit::Unknown);
    }

    void findsCodeAtEveryPlaceAcrossTheEndOfAWindow()
    {
        for (int gap = (128 << 10) - 100; gap < (128 << 10) - 50; ++gap)
            QCOMPARE(targetsOf(elfWith({{".text", QByteArray(gap, 'x')}, {".nv_fatbin", fatBinary({"sm_80"})}})),
                     "sm_80");
    }

    void readsTheToolkitFromCompressedEntries()
    {
        for (const Squeeze squeeze : {Squeeze::None, Squeeze::Lz4, Squeeze::Zstd})
            QCOMPARE(read(fatBinary({"sm_80"}, "12.6", squeeze))->toolkit(), Version(12, 6));
        QCOMPARE(read(elfWith({{".dynstr", "libcudart.so.13"}, {".nv_fatbin", fatBinary({"sm_80"}, "?")}}))->toolkit(),
                 Version(13, 0));
    }

    void judges_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("traits");
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("words");
        const auto row
            = [](const char* name, const QByteArray& file, const char* traits, const char* verdict, const char* words) {
                  QTest::newRow(name) << file << QString::fromUtf8(traits) << QString::fromUtf8(verdict)
                                      << QString::fromUtf8(words);
              };
        const auto cuda = [](const QByteArray& targets, const QByteArray& toolkit = "12.4") {
            return cudaProgram(targets.split(' '), toolkit);
        };
        const auto hip
            = [](const QByteArray& targets) { return elfWith({{".hip_fatbin", offloadBundle(targets.split(' '))}}); };
        row("exact", cuda("sm_80 sm_90"), "9.0 13.0", "native", "sm_90");
        row("same major", cuda("sm_80 sm_86"), "8.9 13.0", "native", "sm_86 also runs on sm_89");
        row("later minor", cuda("sm_86"), "8.0 13.0", "no", "-gencode arch=compute_80,code=sm_80");
        row("other major", cuda("sm_80"), "9.0 13.0", "no", "only for sm_80");
        row("older PTX", cuda("sm_80 compute_80/8.4"), "9.0 12.4", "jit", "compute_80");
        row("later PTX", cuda("compute_100/8.7"), "9.0 13.0", "no", "no code for sm_90");
        row("PTX beyond the driver", cuda("compute_80/8.7"), "9.0 12.4", "no", "570.26");
        row("PTX by the driver's number", cuda("compute_80/8.4"), "9.0 550.54.15", "jit", "");
        row("PTX without a driver", cuda("compute_80/8.4"), "9.0", "unknown", "not known");
        row("PTX beyond the tables", cuda("compute_80/9.9"), "9.0 13.0", "unknown", "tables of 2026");
        row("a on its chip", cuda("sm_100a"), "10.0 13.0", "native", "");
        row("a on its sibling", cuda("sm_100a compute_100a/8.7"), "10.3 13.0", "no", "");
        row("f in its family", cuda("sm_100f"), "10.3 13.0", "native", "");
        row("f as PTX in its family", cuda("compute_100f/8.8"), "10.3 13.0", "jit", "");
        row("f beyond its family", cuda("sm_100f compute_100f/8.8"), "12.0 13.0", "no", "");
        row("newer minor toolkit", cuda("sm_90", "12.9"), "9.0 12.0", "native", "");
        row("below the floor", cuda("sm_90", "13.0"), "9.0 12.9", "no", "driver to 580");
        row("below the floor of its own major", cuda("sm_70", "11.8"), "7.0 450.51.06", "no", "450.80.02");
        row("at that floor", cuda("sm_70", "11.8"), "7.0 450.80.02", "native", "");
        row("before CUDA 11", cuda("sm_70", "10.2"), "7.0 10.1", "no", "440.33");
        row("toolkit beyond the tables", cuda("sm_90", "14.0"), "9.0 13.0", "unknown", "tables");
        row("card dropped", cuda("sm_75", "13.0"), "7.0 13.0", "no", "CUDA 9.0 to 12.9");
        row("card beyond the tables", cuda("compute_90/8.4"), "14.0 14.0", "unknown", "tables");
        row("zstd", fatBinary({"sm_80"}, "12.8", Squeeze::Zstd), "8.0 12.2", "no", "550.54.14");
        row("Tegra", cuda("sm_80"), "8.7 12.6", "unknown", "Tegra");

        const QByteArray stub = fatBinary({"sm_75"}, "12.4", Squeeze::Zstd, false);
        row("the linker's empty module", elfWith({{".nv_fatbin", stub + fatBinary({"sm_90"})}}), "7.5 13.0", "no", "");
        row("is no gap", elfWith({{".nv_fatbin", stub + fatBinary({"sm_90"})}}), "9.0 13.0", "native", "sm_90. ");
        row("a gap in a program", elfWith({{".nv_fatbin", fatBinary({"sm_80"}) + fatBinary({"sm_90"})}}), "9.0 13.0",
            "unknown", "1 of its 2");
        row("a library picks", elfWith({{".nv_fatbin", fatBinary({"sm_80"}).repeated(20) + fatBinary({"sm_90"})}}),
            "9.0 13.0", "native", "20 of its 21");
        row("next to nothing of a library",
            elfWith({{".nv_fatbin", fatBinary({"sm_80"}).repeated(60) + fatBinary({"sm_90"})}}), "9.0 13.0", "unknown",
            "60 of its 61");
        row("data beside code", elfWith({{".nv_fatbin", fatBinary({"sm_80"})}, {".ldata", fatBinary({"sm_70"})}}),
            "7.0 12.4", "no", "only for sm_80. ");
        row("another vendor's among the data", elfWith({{".ldata", fatBinary({"sm_90"})}}), "gfx1100", "unknown",
            "embedded as data");
        row("a module for one of its chips",
            elfWith({{".nv_fatbin", fatBinary({"sm_75"}) + fatBinary({"sm_75", "sm_80", "sm_90"})}}), "9.0 13.0",
            "native", "1 of its 2");
        const QByteArray asCuFft = elfWith({{".nv_fatbin", stub}, {".ldata", fatBinary({"sm_90"})}});
        row("code among the data", asCuFft, "9.0 13.0", "native", "");
        row("other code among the data", asCuFft, "8.0 13.0", "unknown", "embedded as data");
        row("relinked",
            elfWith({{".nv_fatbin", fatBinary({"sm_80"})}, {"__nv_relfatbin", fatBinary({"compute_80/8.4"})}}),
            "9.0 13.0", "jit", "");
        row("no kernels", elfWith({}), "9.0 13.0", "unknown", "no GPU kernels");

        const auto wheel = [](const QByteArray& first, const QByteArray& name, const QByteArray& second) {
            return archiveOf("zip", {{"libmain11.so", first}, {name, second}});
        };
        row("the worst file decides", wheel(cuda("sm_80"), "libdnn.so", cuda("compute_80/8.4")), "12.0 13.0", "no",
            "libmain11.so: ");
        row("an add-on for one chip", wheel(cuda("sm_80"), "hopper.so", cuda("sm_90a")), "8.0 13.0", "unknown",
            "hopper.so: The build has no code for sm_80");
        const auto files = [](const QByteArray& name, const QByteArray& first, const QByteArray& other,
                              const QByteArray& second) { return archiveOf("zip", {{name, first}, {other, second}}); };
        row("one file per toolkit", files("libops_cuda118.so", cuda("sm_80"), "libops_cuda124.so", cuda("sm_90")),
            "9.0 13.0", "native", "replaced: libops_cuda118.so (by libops_cuda124.so)");
        row("one file per chip", files("gemm.sm_80.cubin", cubin("80"), "gemm.sm_90.cubin", cubin("90")), "9.0 13.0",
            "native", "gemm.sm_80.cubin (by");
        row("one folder per chip", files("80/gemm.cubin", cubin("80"), "90/gemm.cubin", cubin("90")), "9.0 13.0",
            "native", "80/gemm.cubin (by");
        row("PTX for a cubin", files("gemm_sm100.cubin", cubin("100"), "gemm.ptx", ptx("80", "8.0")), "9.0 13.0", "jit",
            "gemm_sm100.cubin (by gemm.ptx)");
        row("two kernels", files("gemm.ptx", ptx("80", "8.0"), "wanted.ptx", ptx("100", "8.6")), "9.0 13.0", "no",
            "wanted.ptx: The build has no code");
        row("numbered kernels", files("kernel1.cubin", cubin("80"), "kernel2.cubin", cubin("90")), "9.0 13.0", "no",
            "kernel1.cubin: ");
        row("numbered libraries", wheel(cuda("sm_80"), "libmain12.so", cuda("sm_90")), "9.0 13.0", "no",
            "libmain11.so: ");
        row("a kernel for another chip", files("gemm.cubin", cubin("90"), "attention_sm100.cubin", cubin("100")),
            "9.0 13.0", "unknown", "attention_sm100.cubin: ");
        row("two that cannot run", files("a.cubin", cubin("80"), "b.cubin", cubin("70")), "9.0 13.0", "no",
            "The card cannot run b.cubin");
        row("another vendor's file", files("a.cubin", cubin("90"), "b.so", hip("gfx942")), "9.0 13.0", "native",
            "Other vendors' code is in b.so");

        row("gfx", hip("gfx90a gfx942"), "gfx942", "native", "");
        row("other gfx", hip("gfx1030"), "gfx1031", "no", "--offload-arch=gfx1031, or try HSA_OVERRIDE");
        row("feature", hip("gfx90a:xnack+"), "gfx90a sramecc+ xnack+", "native", "");
        row("other feature", hip("gfx90a:xnack+"), "gfx90a sramecc+ xnack-", "no", "set to xnack-");
        row("unknown feature", hip("gfx90a:sramecc+"), "gfx90a", "unknown", "");
        row("both settings", hip("gfx90a:xnack+ gfx90a:xnack-"), "gfx90a", "native", "");
        row("generic", hip("gfx11-generic"), "gfx1151", "native", "ROCm 6.4");
        row("generic of another family", hip("gfx11-generic"), "gfx1201", "no", "");
        row("generic and a new chip", hip("gfx12-generic"), "gfx1299", "unknown", "");
        row("newer generic", hip("gfx12-5-generic"), "gfx1250", "native", "");
        row("generic of the family before", hip("gfx11-generic"), "gfx1170", "no", "");
        row("PTX of CUDA 13.3", cuda("compute_90/9.3"), "9.0 610.57.04", "jit", "");
        row("PTX of CUDA 13.4", cuda("compute_90/9.4"), "9.0 13.3", "no", "615");

        const QByteArray blas = packedLibrary("blas/lib/libblas.so.5", "../.kpack/blas_lib_@GFXARCH@.kpack");
        const auto withPack = [&](const QByteArray& name, const QByteArray& module) {
            return files("lib/libblas.so.5", blas, name, kernelPack({module}, {"gfx1100"}));
        };
        const QByteArray packed = withPack(".kpack/blas_lib_gfx1100.kpack", "blas/lib/libblas.so.5#0");
        row("kpack", packed, "gfx1100", "native", "The build has code for gfx1100");
        row("kpack of another chip", packed, "gfx1201", "no", "The build needs blas_lib_gfx1201.kpack");
        row("kpack not there", blas, "gfx1100", "unknown", "The build needs blas_lib_gfx1100.kpack");
        row("kpack on NVIDIA", blas, "9.0 13.0", "no", "NVIDIA");
        row("kpack of another library", withPack(".kpack/blas_lib_gfx1100.kpack", "lib/other.so#0"), "gfx1100",
            "unknown", "libblas");
        row("kpack by another name", withPack(".kpack/fft_lib_gfx1100.kpack", "blas/lib/libblas.so.5#0"), "gfx1100",
            "unknown", "libblas");
        row("AMD's SPIR-V", hip("amdgcnspirv"), "gfx1201", "jit", "");
        row("CUDA on a Radeon", cuda("sm_80"), "gfx1100", "no", "AMD");
        row("SPIR-V on Intel", readFile(buildPath("kernels/base.spv")), "intel", "jit", "");
    }

    void judges()
    {
        QFETCH(QByteArray, file);
        QFETCH(QString, traits);
        QFETCH(QString, verdict);
        QFETCH(QString, words);
        const QString answer = said(file, traits);
        QVERIFY2(answer.startsWith(verdict + u':') && answer.contains(words), qPrintable(answer));
    }

    void aDamagedFileIsAnError()
    {
        const QByteArray program = cudaProgram({"sm_80", "compute_80/8.4"});
        const QByteArray wheel = archiveOf("zip", {{"lib.so", program}});
        for (const QByteArray& whole : {program, fatBinary({"sm_80"}), cubin("90"), offloadBundle({"gfx942"})}) {
            for (qsizetype length = 0; length < whole.size(); ++length)
                QVERIFY2(!read(whole.left(length)), qPrintable(QString("%1 of %2").arg(length).arg(whole.size())));
        }
        VERIFY_CONTAINS(targetsOf(program.left(300)), "file: it is cut off");
        VERIFY_CONTAINS(targetsOf(wheel.left(100)), "cut off");
        VERIFY_CONTAINS(targetsOf(archiveOf("zip", {{"x/lib.so", program.left(300)}})),
                        "file: x/lib.so: it is cut off");
        VERIFY_CONTAINS(targetsOf(QByteArray(program).replace(68 + 16 + 8, 4, "\xff\xff\xff\xff")),
                        "damaged entry in a fat binary, at byte 68");
        VERIFY_CONTAINS(targetsOf(elfWith({{".nv_fatbin", "nonsense"}})), "section of GPU code is damaged");
        VERIFY_CONTAINS(targetsOf("#!/bin/sh\n"), "it is not a program");
    }

    void aLibrarysKernelPacksAreFoundWhereItPoints()
    {
        const QTemporaryDir root;
        const QByteArrayList modules{"rand/lib/librand.so.1#0", "rand/lib/librand.so.1#1"};
        writeFile(root.filePath("lib/librand.so.1"),
                  packedLibrary("rand/lib/librand.so.1", "../.kpack/rand_@GFXARCH@.kpack"));
        writeFile(root.filePath(".kpack/rand_gfx942.kpack"), kernelPack(modules, {"gfx942"}));
        writeFile(root.filePath(".kpack/rand_gfx1151.kpack"), kernelPack(modules, {"gfx1151"}));
        for (const char* path : {"lib/librand.so.1", "lib", "."}) {
            const Build build = inspect(root.filePath(QString::fromLatin1(path))).value();
            QCOMPARE(build.targetNames(Module::Role::Registered), QStringList({"gfx942", "gfx1151"}));
            QCOMPARE(build.binaries.size(), 1);
            QCOMPARE(build.binaries[0].modules.value(0).count, 2);
            QCOMPARE(answerFor(build, card("gfx1151")).fit, Fit::Native);
        }
        QCOMPARE(answerFor(inspect(root.filePath(".kpack")).value(), card("gfx942")).fit, Fit::Native);

        writeFile(root.filePath(".kpack/rand_gfx950.kpack"), kernelPack(modules, {"gfx950"}).chopped(9));
        VERIFY_CONTAINS(inspect(root.filePath("lib/librand.so.1")).error(), "rand_gfx950.kpack");
    }

    void aDamagedKernelPackIsAnError()
    {
        const QByteArray pack = kernelPack({"a.so#0"}, {"gfx942"});
        for (qsizetype size = 8; size < pack.size(); ++size)
            QVERIFY(!read(pack.first(size)));
        VERIFY_CONTAINS(targetsOf(QByteArray(pack).replace(4, 1, "\2")), "does not know");
        VERIFY_CONTAINS(targetsOf(elfWith({{".rocm_kpack_ref", "something else"}})), "does not know");
        VERIFY_CONTAINS(targetsOf(packedLibrary({}, "a.kpack")), "damaged reference");
    }

    void anArchiveThatExpandsTooFarIsRefused()
    {
        const QByteArray inner = archiveOf("zip", {{"lib.so", elfWith({{".data", QByteArray(3 << 20, '\0')}})}});
        for (const QByteArray& bomb : {inner, archiveOf("zip", {{"inner.whl", inner}})}) {
            VERIFY_CONTAINS(read(bomb, 1 << 20).error(), "expands past the limit of 1 MiB");
            QVERIFY(read(bomb, 4 << 20));
        }
        QByteArray nested = inner;
        for (int depth = 0; depth < 5; ++depth)
            nested = archiveOf("zip", {{"a.zip", nested}});
        VERIFY_CONTAINS(targetsOf(nested), "more than 4 deep");
    }

    void aFolderKeepsWhatCanBeRead()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("lib/liba.so.1"), cudaProgram({"sm_80"}));
        QFile::link("liba.so.1", folder.filePath("lib/liba.so"));
        QFile::link(folder.path(), folder.filePath("lib/loop"));
        writeFile(folder.filePath("b.whl"), archiveOf("zip", {{"b.so", cudaProgram({"sm_90"})}}));
        writeFile(folder.filePath("cut.whl"), archiveOf("zip", {{"b.so", cudaProgram({"sm_70"})}}).chopped(30));
        writeFile(folder.filePath("notes.txt"), "text");
        const Build build = inspect(folder.path()).value();
        QCOMPARE(build.binaries.size(), 2);
        QCOMPARE(build.binaries[0].name + u' ' + build.binaries[1].name, "b.whl/b.so lib/liba.so.1");
        QCOMPARE(build.remarks.size(), 1);
        VERIFY_CONTAINS(build.remarks.first(), "cut.whl was skipped: it is cut off");
        QCOMPARE(answerFor(build, card("7.0 12.4")).fit, Fit::Unknown);
        const Outcome masked = runCli({"compat", folder.path(), "--redact", "--json", "--from", "example:h100"});
        VERIFY_CONTAINS(masked.out, "\"liba.so.1\"");
        QVERIFY(!(masked.out + masked.err).contains(QRegularExpression("lib/|cut.whl")));
    }

    void theCommandAnswersForEachCard()
    {
        const FakeMachine machine(2);
        writeFile(machine.path("old"), cudaProgram({"sm_80"}));
        const Outcome refused = machine.cli({"compat", machine.path("old"), "--json"});
        const QJsonDocument json = QJsonDocument::fromJson(refused.bytes);
        QCOMPARE(refused.status, 1);
        QCOMPARE(json["targets"].toArray(), QJsonArray{"sm_80"});
        QCOMPARE(json["devices"].toArray().size(), 2);
        QCOMPARE(json["devices"][1]["verdict"], "no");
        QCOMPARE(json["devices"][1]["name"], "NVIDIA H200");

        const auto asked = [&](const QString& line) {
            const Outcome outcome = runCli(QStringList{"compat", "--from", "example:h100"} + line.split(u' '));
            return QString::number(outcome.status) + u' ' + outcome.out + outcome.err;
        };
        QVERIFY(asked("--cuda 12.8 --arch sm_80,sm_90")
                    .contains(QRegularExpression("^0 .*\nnative", QRegularExpression::DotMatchesEverythingOption)));
        VERIFY_CONTAINS(asked("--cuda 12.8 --arch 8.6+PTX"), "\njit ");
        VERIFY_CONTAINS(asked("--cuda 13.2 --arch compute_80"), "needs a driver for CUDA 13.2");
        VERIFY_CONTAINS(asked("--cuda 11.4"), "\njit ");
        VERIFY_CONTAINS(asked("--cuda 11.0 --arch sm_90"), "2 dieshot: CUDA 11.0 cannot build for sm_90");
        VERIFY_CONTAINS(asked("--arch sm_80a"), "2 dieshot: --arch: \"sm_80a\" is not a valid target");
        VERIFY_CONTAINS(asked("--cuda 11.8 --arch sm_90a"), "needs CUDA 12.0");
        VERIFY_CONTAINS(asked("--cuda 12.8 --arch sm_100f"), "needs CUDA 12.9");
        VERIFY_CONTAINS(asked("--arch hopper"), "2 dieshot: --arch: \"hopper\" is not a target");
        VERIFY_CONTAINS(asked("/nonexistent"), "2 dieshot: /nonexistent: No such file");
    }

    void anIntegratedGpuBesideACardDoesNotFailTheBuild()
    {
        const Device integrated = cardWith("nvml", 2, {{"vendor"_key, QString("Intel")}, {"integrated"_key, true}});
        const auto status = [](const QList<Device>& cards, const QStringList& more) {
            return runCli(QStringList{"compat", "--arch", "sm_90", "--from", "-"} + more,
                          writeSnapshot(scanOf("ws07", 1, cards)))
                .status;
        };
        QCOMPARE(status({card("9.0 13.0"), integrated}, {}), 0);
        QCOMPARE(status({card("9.0 13.0"), integrated}, {"--device", "1"}), 1);
        QCOMPARE(status({integrated}, {}), 1);
    }

    void laterTablesReplaceTheBuiltInOnes()
    {
        const QTemporaryDir data;
        ScopedEnvironment environment;
        environment.set("XDG_DATA_HOME", data.path());
        const auto tablesUsed = [&](const QByteArray& date) {
            writeFile(
                data.filePath("dieshot/compatibility.json"),
                readFile(sourcePath("resources/data/compatibility.json")).replace(supportTables().asOf.toUtf8(), date));
            const Outcome outcome = runCli({"compat", "--arch", "sm_90", "--from", "example:h100", "--json"});
            return QJsonDocument::fromJson(outcome.bytes)["tables_as_of"].toString() + outcome.err;
        };
        QCOMPARE(tablesUsed("2099-01-01"), "2099-01-01");
        QCOMPARE(tablesUsed("2020-01-01"), supportTables().asOf);
        VERIFY_CONTAINS(tablesUsed("\""), "ignoring");
    }
};

DIESHOT_TEST(CompatTest)
#include "compat_test.moc"
