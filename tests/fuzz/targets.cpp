#include "tests/fuzz/targets.h"

#include "core/backends/backend.h"
#include "core/backends/host/numa_layout.h"
#include "core/cards/bottleneck.h"
#include "core/cards/derived.h"
#include "core/compat/inspect.h"
#include "core/importers/forms.h"
#include "core/importers/import.h"
#include "core/importers/joining.h"
#include "core/importers/line_readers.h"
#include "core/inventory/edit/adding.h"
#include "core/inventory/exchange/backup.h"
#include "core/inventory/exchange/spreadsheet.h"
#include "core/inventory/exchange/xlsx.h"
#include "core/inventory/exchange/zip.h"
#include "core/inventory/query/filter.h"
#include "core/model/redact.h"
#include "core/model/snapshot_format.h"
#include "core/monitor/free_cards.h"
#include "core/monitor/opening.h"
#include "core/monitor/sample_formats.h"
#include "core/present/compat_answers.h"
#include "core/present/lab_rows.h"
#include "core/probe/merge.h"
#include "core/python/environment.h"
#include "core/python/installed.h"
#include "core/remote/snapshot_changes.h"
#include "core/remote/tool_loop.h"
#include "core/remote/wire.h"
#include "core/report/monitor_plots.h"
#include "core/report/report_scope.h"
#include "core/text/decoding.h"
#include "core/topology/ranks.h"
#include "tests/support/fake_machine.h"
#include "tests/support/gpu_code.h"
#include "tests/support/lab_scans.h"
#include "tests/support/other_vendors.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <QDirIterator>

namespace dieshot::test {
namespace {

/// What one release writes, the next must read.
void examine(Snapshot snapshot)
{
    if (!snapshot.takenAt.isValid())
        snapshot.takenAt = dayOf(1);
    if (const auto again = parseSnapshot(writeSnapshot(snapshot)); !again)
        qFatal("A snapshot was written that cannot be read: %s", qPrintable(again.error()));
    static const compat::Build build = compat::describedBuild({}, {"8.0+PTX", "gfx90a:xnack-"}).value();
    answersFor(build, {snapshot});
    TextOutput text;
    renderText(text, checkupsOf(inventory::ReportScope{{snapshot}}, {}), health::Severity::Ok);
}

QByteArrayList filesUnder(const QString& folder, const QString& unwanted = "\n")
{
    QByteArrayList files;
    for (QDirIterator each(folder, QDir::Files, QDirIterator::Subdirectories); !folder.isEmpty() && each.hasNext();) {
        if (const QString path = each.next(); !path.contains(unwanted))
            files << readFile(path);
    }
    return files;
}

/// Judging takes far longer than reading, so only some inputs go that far.
void examineSome(const QByteArray& input, const QList<Snapshot>& machines)
{
    constexpr size_t oneIn = 16;
    for (const Snapshot& snapshot : qHash(input, 0) % oneIn == 0 ? machines : QList<Snapshot>())
        examine(snapshot);
}

void runImporters(const QByteArray& input)
{
    examineSome(input, importSnapshots(input).value_or(QList<Snapshot>()));
}

/// Each reader of those tools gets the whole input, whatever it looks like.
void runReaders(const QByteArray& input, bool (*isChosen)(const QString& form))
{
    using namespace importers;
    const QString text = QString::fromUtf8(input);
    Runs runs;
    for (const Form& form : textForms()) {
        const Attempt attempt = form.read && isChosen(form.name) ? form.read(text) : std::nullopt;
        if (attempt && *attempt && !(*attempt)->devices.isEmpty())
            runs.transcripts << **attempt;
    }
    examineSome(input, machinesOf(runs));
}

bool isNvidiasForm(const QString& form)
{
    return form.contains(u"nvidia");
}

void runNvidiaReaders(const QByteArray& input)
{
    runReaders(input, isNvidiasForm);
    const auto report = importers::readBugReport("Start of NVIDIA bug report log file.\n" + QString::fromUtf8(input));
    QString lines = QString::fromUtf8(input);
    importers::Runs runs = report.value_or(importers::Runs());
    for (const auto take : {importers::takeKernelLogs, importers::takeToolErrors}) {
        for (const importers::Placed& placed : take(lines))
            runs.transcripts << placed.transcript;
    }
    examineSome(input, importers::machinesOf(runs));
}

void runOtherReaders(const QByteArray& input)
{
    runReaders(input, [](const QString& form) { return !isNvidiasForm(form); });
}

/// Short seeds keep the runs quick.
QByteArrayList importerSeeds()
{
    QByteArrayList seeds = filesUnder(sourcePath("tests/data/pastes")) + filesUnder(sharedPath("cases"), "/m-")
        + filesUnder(sharedPath("corpus"), "/sysfs/");
    for (QByteArray& seed : seeds)
        seed = QString::fromUtf8(seed).replace(QRegularExpression("(?<=\\S) {3,}"), "  ").toUtf8().left(2048);
    return seeds << smiCsv({1, 2}) << "ws01: GPU 0: A (UUID: GPU-1)\nws02: No devices were found\n"
                 << "---------------\nws[1-2] (2)\n---------------\nNo devices were found\n";
}

/// Each file is its path, a line break and its content, and ends with the record separator.
void runSysfs(const QByteArray& input)
{
    const QTemporaryDir root;
    const QString sysfs = root.filePath("sys");
    QDir().mkpath(sysfs + "/bus/pci/devices");
    static const QRegularExpression plainPath(R"(^(sys|proc|dev)(/\w[\w.:-]{0,40}){1,12}\z)");
    for (const QByteArray& record : input.split('\x1e')) {
        const QString path = QString::fromLatin1(record.left(record.indexOf('\n')));
        QFile file(root.filePath(path));
        if (!plainPath.match(path).hasMatch() || !QDir().mkpath(QFileInfo(file).path())
            || !file.open(QIODevice::WriteOnly))
            continue;
        file.write(record.mid(path.size() + 1));
        if (path.startsWith(u"sys/devices/") && path.endsWith(u"/uevent"))
            QFile::link(QFileInfo(file).path(), sysfs + "/bus/pci/devices/" + path.section(u'/', -2, -2));
    }

    QList<BackendFindings> findings;
    for (const QString& name : QStringList{"pci", "amdgpu", "intelgpu"}) {
        const auto backend = makeBackend(name, {.sysfs = sysfs});
        BackendFindings& found = findings.emplace_back(BackendFindings{{name}});
        const int cards = backend->open().value_or(CardCount()).count;
        for (int turn = 0; turn < 2 * cards; ++turn)
            backend->read({turn % cards}, [&](const Report& report) { found.cards[turn % cards].add(report); });
    }
    Snapshot snapshot = mergeFindings(findings);
    snapshot.numaNodes = readNumaNodes(SysFolder(sysfs));
    examine(snapshot);
}

QByteArray packed(const QString& folder, const QByteArray& prefix)
{
    QByteArray records;
    for (QDirIterator each(folder, QDir::Files, QDirIterator::Subdirectories); each.hasNext();) {
        const QString path = each.next();
        if (!path.endsWith(u".json"))
            records += prefix + path.mid(folder.size() + 1).toUtf8() + '\n' + readFile(path) + '\x1e';
    }
    return records;
}

QByteArrayList sysfsSeeds()
{
    FakeMachine machine(0);
    machine.addSocket(0);
    addRadeon(machine);
    machine.addPciFunction("0000:00:01.0", "8086:1901", "60400", "pcieport");
    machine.addPciFunction("0000:00:01.0/0000:01:00.0", "10DE:2335", "30200", "nvidia");
    machine.writePciFile("0000:00:01.0", "config",
                         QByteArray(256, '\0') + QByteArray("\x0d\x00\x01\x00\x1f\x00\x1d\x00", 8));
    machine.writePciFile("0000:01:00.0", "resource", "0x00000000f0000000 0x00000000f0ffffff 0x0000000000040200");
    machine.writePciFile(radeon, "ras/umc_err_count", "ue: 1\nce: 2");
    machine.writePciFile(radeon, "ras/aca_err_count", "ue: 1\nce: 2");
    machine.writePciFile(radeon, "ras/gpu_vram_bad_pages", "0x00000001 : 0x00001000 : R");
    writeFile(machine.path("dev/kmsg"), "4,1,5,-;NVRM: Xid (PCI:0000:01:00): 79, pid=1\n");
    QByteArrayList seeds{packed(machine.path("."), {})};
    const QString corpus = sharedPath("corpus/sysfs");
    for (const QFileInfo& tree :
         corpus.isEmpty() ? QFileInfoList() : QDir(corpus).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot))
        seeds << packed(tree.filePath(), "sys/");
    return seeds;
}

void runSnapshot(const QByteArray& input)
{
    auto snapshot = parseSnapshot(input);
    if (!snapshot)
        return;
    deriveAgain(*snapshot);
    examine(redacted(*snapshot));
    placeRanks(*snapshot, 4);
    ReportContent content = reportOn(inventory::ReportScope{{*snapshot}}, {});
    const ComparedItem first = comparedItem(*snapshot, snapshot->devices.value(0).id, "file");
    if (const auto comparison = compare({first, first}))
        content.comparison = *comparison;
    htmlReport(content);
}

/// Small, so that a mutation often hits what matters.
QByteArrayList snapshotSeeds()
{
    const Snapshot whole = importSnapshot(readFile(sourcePath("resources/examples/h100.json"))).value();
    Snapshot lean = scanOf("ws07", 1,
                           {nvidiaCard(1, 1,
                                       {{"pcie.max_width"_key, 16},
                                        {"pcie.max_generation"_key, 4},
                                        {"pcie.replays"_key, 3},
                                        {"compute.capability"_key, QString("8.9")},
                                        {"pci.host_bridge"_key, QString("0000:00")},
                                        {"numa.node"_key, 0},
                                        {"cuda.index"_key, 0},
                                        {"nvlink.peers"_key, QStringList{"switch"}}})});
    lean.numaNodes << NumaNode{0, 0, 1 << 30, {{0, 8}, {1, 9}}};
    lean.stack = whole.stack.mid(0, 2);
    QByteArrayList seeds{readFile(sourcePath("tests/data/snapshot-v1.json"))};
    for (BenchmarkResult result : whole.benchmarks) {
        result.device = lean.devices.first().id;
        result.timeline = QList<TimelinePoint>(result.id == "compute.fp32" ? 2 : 0, {1, 2, 3, 4, 5, {"power cap"}});
        lean.benchmarks = {result};
        seeds << writeSnapshot(lean, QJsonDocument::Compact);
    }
    return seeds;
}

/// A line for each answer about one card, as the supervisor takes them.
void runProtocol(const QByteArray& input)
{
    FindingsLedger ledger("nvml");
    ledger.beginRound(0);
    for (const QByteArray& line : input.split('\n')) {
        if (const auto request = protocol::decodeRequest(line))
            protocol::encode(*request);
        const auto answer = protocol::decodeAnswer(line);
        if (answer && !protocol::decodeAnswer(protocol::encode(*answer)))
            qFatal("An answer was written that cannot be read");
        if (const auto* report = answer ? std::get_if<Report>(&*answer) : nullptr)
            ledger.add(0, *report);
    }
    ledger.complete(0);
    examine(mergeFindings({{{"nvml"}, ledger.cards()}, {{"cuda"}, ledger.cards()}}));
}

QByteArrayList protocolSeeds()
{
    using namespace protocol;
    Device card = nvidiaCard(1, 1);
    card.id = cardId;
    card.processes << Process{7, card.properties};
    const Device slice{"mig0", DeviceKind::Partition, cardId, nvidiaCard(2, 1).properties};
    QByteArrayList seeds;
    for (const Answer& answer :
         QList<Answer>{Opened{{"nvml"}, 1},
                       Report{{card, slice}, card.properties, {{"A", "b"}}, {{0, 0, 1, {{0, 1}}}}, {{"nvcc"}}},
                       Progress{0.5, TimelinePoint{1, 2, 3}}, Measured{Measurement{1, {1}, true, "m", {{"a", 1, 2}}}},
                       LimitsTried{QList{LimitFinding{ContextLimit::Heap, 1, LimitTrial{1, 2, 3}}}}, Done{}})
        seeds << encode(answer);
    for (const Request& request :
         QList<Request>{Open{"pci", {}}, Read{}, ReadPeers{}, TryLimits{"cuda", "a", {{ContextLimit::Stack, 1}}},
                        Measure{"cuda", "a", "b"}})
        seeds << encode(request);
    return seeds;
}

template<class Work>
void unlessRefused(Work work)
{
    try {
        work();
    } catch (const inventory::Error&) { // NOLINT(bugprone-empty-catch): a refusal is a sound outcome
    }
}

QByteArray seedWorkbook()
{
    return inventory::writeXlsx(
        "GPUs", {"Serial", "Host", "Model", "Price", "Warranty end"},
        {{serialOf(1), QString("ws07"), QString("RTX 4090"), inventory::Money{1299.5}, QDate(2028, 3, 31)}});
}

void runSpreadsheet(const QByteArray& input)
{
    using namespace inventory;
    static const QTemporaryDir folder;
    static Database store(Address::parse(folder.filePath("store")), Access::Write);
    const Snapshot scan = scanOf("ws07", 1, {nvidiaCard(1, 1), nvidiaCard(2, 2)});
    [[maybe_unused]] static const Receipt receipt = add(store, {scan});
    unlessRefused([&] {
        const Transaction undone(store, Access::Write);
        mergeSheet(store, readSheet(input));
    });
    // A mutation inside an archive rarely passes its checksum, so the input also stands in for each part of a workbook.
    static const ZipFiles parts = unzipped(seedWorkbook(), [](const QString&) { return true; });
    for (const QString& path : input.startsWith("<?xml") ? parts.keys() : QStringList()) {
        ZipFiles changed = parts;
        changed[path] = input;
        unlessRefused([&] { readSheet(zipped(changed)); });
    }
    unlessRefused([&] { Filter::typed(QString::fromUtf8(input.left(80))); });
    auto recorded = platform::InputFile::ofBytes(input);
    if (const auto recording = readRecording(recorded, scan))
        monitorPlots(*recording);
    for (const OpenedMachine& machine : openPasted(input).value_or(QList<OpenedMachine>()))
        examine(machine.snapshot);
}

QByteArrayList spreadsheetSeeds()
{
    const QByteArray serial = serialOf(1).toUtf8();
    const QList<MonitoredDevices::Entry> cards{{nvidiaCard(1, 1), "0"}};
    const QByteArrayList parts = inventory::unzipped(seedWorkbook(), [](const QString&) { return true; }).values();
    return parts
        + QByteArrayList{seedWorkbook(),
                         "Serial,Owner,Price,Warranty end,Notes\n" + serial + ",Ada,\"1,299.50\",2028-03-31,\"a\nb\"\n",
                         "sep=;\r\nGPU UUID;Kaufdatum;Preis;Tag\r\n" + uuidOf(2).toUtf8()
                             + ";25.12.2026;1.299,50 EUR;T-1\r\n",
                         "s/n\tpurchased\n" + serial + "\t3rd March 2026\n",
                         "memory>=24GB driver<550 'owner=Ada L' warranty_end=this-year last_seen>7d",
                         csvHeader() + csvRows("ws1", cards, 1e9) + csvRows("ws1", cards, 1e9 + 1),
                         jsonLines("ws1", cards, 1e9)};
}

void runBinaries(const QByteArray& input)
{
    compat::ByteStream stream = compat::ByteStream::over(input);
    if (const auto build = compat::inspect("file", stream, 16 * units::mebi)) {
        const Device radeonCard
            = cardWith("amdgpu", 2, {{"vendor"_key, QString("AMD")}, {"compute.target"_key, QString("gfx90a")}});
        asJson(*build,
               answersFor(
                   *build,
                   {scanOf("ws07", 1,
                           {nvidiaCard(1, 1, {{"compute.capability"_key, QString("9.0")}}), radeonCard, arcCard(3)})}));
    }
}

QByteArrayList binarySeeds()
{
    const QByteArray bundle = offloadBundle({"gfx90a:xnack-", "gfx11-generic"});
    QByteArrayList seeds{cubin("90a"),
                         ptx("80", "8.4"),
                         elfWith({}, 224, 0x40, 3, 0xe3f),
                         elfWith({{".hip_fatbin", bundle}}),
                         kernelPack({"a.so#0"}, {"gfx942", "gfx950"}),
                         packedLibrary("a.so", "a_@GFXARCH@.kpack"),
                         compressedBundle(bundle, 1, false),
                         compressedBundle(bundle, 3, true),
                         readFile(buildPath("kernels/base.spv")).left(200)};
    for (const Squeeze squeeze : {Squeeze::None, Squeeze::Lz4, Squeeze::Zstd})
        seeds << elfWith({{".nv_fatbin", fatBinary({"sm_90", "compute_80/8.4"}, "12.4", squeeze)},
                          {"__nv_relfatbin", fatBinary({"sm_80"})},
                          {".dynstr", "libcudart.so.12"}});
    for (const char* format : {"zip", "arbsd", "ustar"})
        seeds << archiveOf(format, {{"a.so", cudaProgram({"sm_80"})}, {"b.cubin", cubin("90")}});
    return seeds;
}

/// The records are as for sysfs, and their paths are within a folder of packages, but for pyvenv.cfg.
void runPython(const QByteArray& input)
{
    const QTemporaryDir root;
    const QString site = root.filePath("lib/python3.12/site-packages/");
    QDir().mkpath(site);
    static const QRegularExpression plainPath(R"(^\w[\w.+-]{0,60}(/\.?\w[\w.-]{0,40}){0,4}\z)");
    for (const QByteArray& record : input.split('\x1e')) {
        const QString path = QString::fromLatin1(record.left(record.indexOf('\n')));
        QFile file(path == "pyvenv.cfg" ? root.filePath(path) : site + path);
        if (plainPath.match(path).hasMatch() && QDir().mkpath(QFileInfo(file).path())
            && file.open(QIODevice::WriteOnly))
            file.write(record.mid(path.size() + 1));
    }
    Snapshot snapshot
        = scanOf("ws07", 1,
                 {nvidiaCard(1, 1, {{"compute.capability"_key, QString("8.9")}}),
                  cardWith("amdgpu", 2, {{"vendor"_key, QString("AMD")}, {"compute.target"_key, QString("gfx1031")}})});
    // The input may name any folder, and only its own is read on.
    if (python::packageFoldersOf(root.path()))
        snapshot.stack = python::installedFrameworks({site}, true);
    examine(snapshot);
    if (const auto build = compat::inspect(site))
        asText(*build, answersFor(*build, snapshot));
}

QByteArrayList pythonSeeds()
{
    const auto torchWith = [](const QByteArray& settings, const QByteArray& targets) {
        return QByteArray("torch/version.py\n__version__ = '2.5.1+cu124'\n" + settings
                          + "\x1etorch/lib/libtorch_python.so\n" + elfWith({{".rodata", targets + '\0'}}));
    };
    const QByteArray record = ".dist-info/RECORD\nnvidia/libnccl.so.2,x,";
    return {torchWith("cuda: Optional[str] = '12.4'", "sm_80 compute_90")
                + "\x1etorch-2.5.1.dist-info/METADATA\nRequires-Dist: nvidia-nccl-cu12==2.21.5; extra == 'a'\n"
                  "\x1envidia/libnccl.so.2\nabc\x1envidia_nccl_cu12-2.21.5"
                + record + "5\x1envidia_nccl_cu13-2.28" + record + "3",
            torchWith("cuda = None\nhip = '6.2.41133'", "gfx90a gfx1030"),
            "pyvenv.cfg\nhome = /a/bin\nversion = 3.12.3\ninclude-system-site-packages = true\x1emore.pth\n../a\n",
            "jaxlib-0.6.2.dist-info/INSTALLER\nuv\x1ejax_cuda12_plugin-0.6.2.dist-info/INSTALLER\nconda",
            "cupy_cuda12x-13.6.0.dist-info/RECORD\n\x1e" + QByteArray("cupy/.data/_wheel.json\n{\"cuda\": \"12.x\"}"),
            QByteArray("tensorflow-2.19.0.dist-info/RECORD\n\x1etensorflow/python/platform/build_info.py\n")
                + "[('is_cuda_build', True), ('cuda_version', '12.5.1'), ('cuda_compute_capabilities', ['sm_60'])]"};
}

void showInTheLab(const Snapshot& snapshot)
{
    labRows("ws07", {}, snapshot, {}, History::brief());
    pickCards(snapshot, {}, {.count = 2});
    BottleneckWatch().take(snapshot, 0);
}

/// What another host sends: the lines of `serve`, or the answers of the loop of tools.
void runRemote(const QByteArray& input)
{
    if (!input.startsWith('{')) {
        remote::ToolLoop loop;
        bool needsMore = false;
        for (const QString& answer : QString::fromUtf8(input).split("@dieshot answered")) {
            if (!needsMore)
                loop.begin(std::chrono::seconds(1));
            needsMore = !loop.take(answer).value_or(QByteArray()).isEmpty();
        }
        showInTheLab(loop.snapshot());
        return;
    }
    Snapshot snapshot;
    try {
        for (const QByteArray& line : input.trimmed().split('\n'))
            remote::applyChanges(snapshot, remote::decodeLine(line));
    } catch (const JsonShapeError&) {
        return;
    }
    showInTheLab(snapshot);
    examineSome(input, {snapshot});
}

QByteArrayList remoteSeeds()
{
    const Snapshot first = sampleOf({{"load.core"_key, 0.5}}, {jobOf(7, "train.py", "alice")});
    const Snapshot second = sampleOf({{"load.core"_key, 1}, {"power.draw"_key, 300}}, {jobOf(8, "eval.py", "bob")});
    const QByteArray smi
        = "@dieshot host ws07\n@dieshot begin nvidia-smi\n" + smiCsv({1, 2}) + "\n@dieshot end 0\n@dieshot done\n";
    return {remote::encodeLine("probed", remote::changesBetween({}, first)) + '\n'
                + remote::encodeLine("sample", remote::changesBetween(first, second)),
            smi + "@dieshot answered\n" + smi,
            "@dieshot host ws08\n@dieshot kfd\n@dieshot holds /proc/42/vram_7 4096 domain 0 location_id 768\n@dieshot "
            "begin rocm-smi\n"
            "device,Card Series,PCI Bus\ncard0,Navi 32,0000:03:00.0\n@dieshot end 0\n@dieshot done\n@dieshot answered\n"
            "@dieshot process 42\talice\tpython3\t0::/slurm/job_7\tpython3\1train.py\n"};
}

void runBackup(const QByteArray& input)
{
    using namespace inventory;
    static const QTemporaryDir folder;
    static Database store(Address::parse(folder.filePath("store")), Access::Write);
    unlessRefused([&] {
        const Transaction undone(store, Access::Write);
        restore(store, input);
    });
}

QByteArrayList backupSeeds()
{
    return {readFile(sourcePath("tests/data/inventory-v1.json"))};
}

} // namespace

const QMap<QString, FuzzTarget>& fuzzTargets()
{
    static const QMap<QString, FuzzTarget> all{
        {"importers", {runImporters, importerSeeds}},
        {"nvidia_readers", {runNvidiaReaders, importerSeeds}},
        {"other_readers", {runOtherReaders, importerSeeds}},
        {"sysfs", {runSysfs, sysfsSeeds}},
        {"snapshot", {runSnapshot, snapshotSeeds}},
        {"protocol", {runProtocol, protocolSeeds}},
        {"tables", {runSpreadsheet, spreadsheetSeeds}},
        {"binaries", {runBinaries, binarySeeds}},
        {"backup", {runBackup, backupSeeds}},
        {"python", {runPython, pythonSeeds}},
        {"remote", {runRemote, remoteSeeds}},
    };
    return all;
}

} // namespace dieshot::test
