// What PyTorch's collect_env and CUDA.jl's versioninfo say of the machine.
#include "core/cards/frameworks.h"
#include "core/importers/tools.h"
#include "core/model/vendors.h"

namespace dieshot::importers {
namespace {

/// Empty where the report has one of its words for nothing.
QString collected(const Field& report, const QString& name)
{
    static const QStringList nothing{"Could not collect", "No CUDA", "None", "N/A"};
    const QString text = report.textAt(name);
    return nothing.contains(text) ? QString() : text;
}

/// The line below tells the report's own version line from a sentence or a form's heading, even without its colon.
QString collectedVersion(const QString& text, const Field& report)
{
    static const QRegularExpression line(
        R"(PyTorch version[ :：]*+(\d[\w.+-]{0,80}+)\s*+(?:Is debug build|CUDA used to build PyTorch))");
    const auto match = line.match(text);
    return match.hasMatch() ? match.captured(1) : report.textAt("PyTorch version");
}

/// A build for ROCm names only the first card, and maybe its target.
void addCollectedRadeon(Transcript& transcript, const Field& report)
{
    const QString model = collected(report, "GPU models and configuration");
    if (model.isEmpty() || collected(report, "ROCM used to build PyTorch").isEmpty())
        return;
    const Transcriber out = transcript.addCard(report, vendor::amd);
    const QString name = model.section("(gfx", 0, 0).section("NoGCNArch", 0, 0).trimmed();
    if (!name.startsWith(u"Device "))
        out.putName(name);
    else if (const auto id = pciIdIn(name.section(u' ', 1)))
        out.put("pci.device_id"_key, pciIdText(*id));
    out.putGfxTarget(model);
}

void addCollectedIntelCards(Transcript& transcript, const QString& text)
{
    static const QRegularExpression card(R"(_XpuDeviceProperties\(name='([^'\n]+)'(?:.{0,400}?device_id=(0x\w+))?)");
    const Field none;
    for (const auto& match : card.globalMatch(text)) {
        const Transcriber out = transcript.addCard(none, vendor::intel);
        out.putName(match.captured(1));
        if (const auto id = pciIdIn(match.captured(2)))
            out.put("pci.device_id"_key, pciIdText(*id));
    }
}

/// Julia reads a driver's release as three numbers, so 535.154.05 becomes 535.154.5, and 460.56 becomes 460.56.0.
QString releaseFromJulia(const QString& text)
{
    QStringList numbers = text.split(u'.');
    if (numbers.size() == 3 && numbers.last() == "0")
        numbers.removeLast();
    for (QString& number : numbers)
        number = number.rightJustified(2, u'0');
    return numbers.join(u'.');
}

} // namespace

Attempt readCollectEnv(const QString& text)
{
    static const QRegularExpression gpu(
        R"(^(?:GPU models and configuration *:)? *GPU (\d{1,4})[:：] (.+?)(?: \(UUID.*)? *$)",
        QRegularExpression::MultilineOption);
    const Field report{.children = linesWithColons(text)};
    Transcript transcript{.tool = "collect_env", .isSelection = true};
    for (const auto& match : gpu.globalMatch(text)) {
        const Transcriber out = transcript.addCard(report, vendor::nvidia);
        out.putName(match.captured(2));
        out.put("nvml.index"_key, match.captured(1).toInt());
        if (const QString driver = collected(report, "Nvidia driver version"); !driver.isEmpty())
            out.put("driver.version"_key, driver);
    }
    if (transcript.devices.isEmpty())
        addCollectedRadeon(transcript, report);
    addCollectedIntelCards(transcript, text);
    // Without the line on CUDA, a version alone would pass for a build for the CPU.
    const auto framework
        = describedFramework("torch", collectedVersion(text, report), report.textAt("CUDA used to build PyTorch"),
                             report.textAt("ROCM used to build PyTorch"), transcript.tool);
    if (framework && report.find("CUDA used to build PyTorch"))
        transcript.stack << *framework;
    if (const QString system = collected(report, "OS"); !system.isEmpty())
        Recorder(transcript.host, transcript.tool).value("host.os"_key, system);
    return transcript;
}

Attempt readCudaJlVersionInfo(const QString& text)
{
    static const QRegularExpression device(
        R"(^ *\d{1,4}: (.+?) \(sm_(\d{1,2})(\d), [\d.]+ \w+ / ([\d.]+ \w+) available)",
        QRegularExpression::MultilineOption);
    static const QRegularExpression driver(R"((?:NVIDIA |- )driver (\d{3}[\d.]*\d))");
    // With its own compatibility package, the CUDA driver that it names is not the system's.
    static const QRegularExpression level(
        R"((?:driver \d{3}[\d.]*,? (?:originally )?for (?:CUDA )?|CUDA driver (?![\s\S]{0,80}originally))(\d+\.\d+))");
    const Field none;
    Transcript transcript{.tool = "CUDA.jl", .isSelection = true};
    const auto release = driver.match(text);
    const auto cuda = level.match(text);
    static const QRegularExpression deviceOfRelease1(R"(^- (.+?) \([\d.]+ \w+, sm_(\d{1,2})(\d)\))",
                                                     QRegularExpression::MultilineOption);
    for (const auto& match : (text.contains(device) ? device : deviceOfRelease1).globalMatch(text)) {
        const Transcriber out = transcript.addCard(none, vendor::nvidia);
        out.putName(match.captured(1));
        out.put("compute.capability"_key, match.captured(2) + u'.' + match.captured(3));
        // It rounds to a thousandth of a GiB.
        if (const Maybe<Value> size = valueIn(match.captured(4), Unit::Bytes); size && !match.captured(4).isEmpty())
            out.put("memory.total"_key, std::round(size->number().value_or(0) / units::mebi) * units::mebi);
        if (release.hasMatch())
            out.put("driver.version"_key, releaseFromJulia(release.captured(1)));
        if (cuda.hasMatch())
            out.put("driver.cuda_version"_key, cuda.captured(1));
    }
    return transcript;
}

} // namespace dieshot::importers
