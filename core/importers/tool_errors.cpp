// The error messages of the vendors' tools, which are findings.
#include "core/importers/line_readers.h"
#include "core/importers/tools.h"
#include "core/model/vendors.h"

namespace dieshot::importers {
namespace {

struct KnownError
{
    QString tool;
    /// The first that matches a line counts.
    QString pattern;
    Cause::Kind cause;
    QString remark = {};
};

const QList<std::pair<QString, Cause::Kind>>& cudaErrors()
{
    static const QList<std::pair<QString, Cause::Kind>> all{
        {"driver version is insufficient for CUDA runtime|NVIDIA driver on your system is too old",
         Cause::DriverTooOld},
        {"no CUDA-capable device is detected", Cause::NoDevices},
        {"system not yet initialized", Cause::FabricNotReady},
        {"system has unsupported display driver / cuda driver combination", Cause::DriverMismatch},
        {"forward compatibility was attempted on non supported HW", Cause::CompatUnsupported},
        {"CUDA driver is a stub library", Cause::StubLibrary},
        {"Found no NVIDIA driver on your system", Cause::DriverNotLoaded},
        {"CUDA unknown error|^unknown error$", Cause::UnknownCudaError}};
    return all;
}

const QList<KnownError>& knownErrors()
{
    static const QList<KnownError> all = [] {
        const QString smi = "nvidia-smi";
        const QString hook = "nvidia-container-cli";
        const QString program = "CUDA program";
        QList<KnownError> errors{
            {"modprobe", "could not insert 'nvidia\\w*': (Key was rejected by service|Required key not available)",
             Cause::DriverNotLoaded,
             "so Secure Boot refuses the module until its key is enrolled with `sudo mokutil --import`"},
            {program, "uncorrectable ECC error encountered", Cause::Unspecified,
             "so a card's memory has failed; `nvidia-smi -q` shows which, and whether a reset repairs it"},
            {program, "uncorrectable NVLink error detected", Cause::Unspecified, "so a link between cards has failed"},
            {smi, "NVIDIA-SMI has failed because it couldn.t communicate with the NVIDIA driver",
             Cause::DriverNotLoaded, "so it could not reach its driver there"},
            {smi, "NVIDIA-SMI has failed because you do not have suffi(ci)?ent permissions", Cause::Unspecified,
             "which Windows also says where the card is turned off or its driver has failed; see the Device Manager"},
            {smi,
             R"(NVIDIA-SMI couldn.t find (libnvidia-ml\.so|nvml\.dll)|nvidia-smi'?:? (command )?not found|command not found: nvidia-smi)",
             Cause::NotInstalled},
            {smi, "Failed to initialize NVML: Driver/library version mismatch", Cause::DriverMismatch},
            {smi, "Failed to initialize NVML: Unknown Error", Cause::UnknownError},
            {smi, "Failed to initialize NVML: Insufficient Permissions", Cause::NoPermission},
            {smi, "Failed to initialize NVML: GPU access blocked by the operating system", Cause::Withheld},
            {smi, "Failed to initialize NVML: Driver Not Loaded", Cause::DriverNotLoaded},
            {smi, R"(Failed to initialize NVML: [\w /]{1,60})", Cause::Unspecified},
            {smi, "^ *No devices were found", Cause::NoDevices},
            {hook, "nvml error: driver/library version mismatch", Cause::DriverMismatch},
            {hook, "nvml error: driver not loaded", Cause::DriverNotLoaded},
            {hook, R"(load library failed: libnvidia-ml\.so\.1)", Cause::NotInstalled},
            {hook, R"(unsatisfied condition: cuda ?(>|\\+u003e)=[\d.]+)", Cause::DriverTooOld},
            {hook, "WSL environment detected but no adapters were found", Cause::NoDevices},
            {hook, R"((?<=nvidia-container-cli: )(initialization|detection|device) error: [\w :-]{1,60})",
             Cause::Unspecified},
            {"docker",
             R"(could not select device driver .{1,16} with capabilities: \[\[\w*\s*gpu\]\]|unresolvable CDI devices nvidia|unknown or invalid runtime name: nvidia)",
             Cause::NoContainerToolkit},
            {"rocminfo", "Unable to open /dev/kfd read-write: (Permission denied|Operation not permitted)",
             Cause::NoPermission},
            {"rocminfo", "Unable to open /dev/kfd read-write: No such file or directory", Cause::NoDeviceNode},
            {"rocminfo", R"(Unable to open /dev/kfd read-write: [\w ]{1,60}|(?<=Call returned )HSA_STATUS_ERROR\w*)",
             Cause::Unspecified},
            {"rocminfo", "ROCk module is NOT (loaded|live)", Cause::DriverNotLoaded},
            {"amd-smi",
             "Unable to get devices, driver not initialized|Unable to detect any GPU devices|Drivers? not loaded "
             "\\(amdgpu",
             Cause::DriverNotLoaded},
            {"rocm-smi", R"(Driver not initialized \(amdgpu not found in modules\))", Cause::DriverNotLoaded,
             "which it also says under WSL"},
            {"rocm-smi", "No AMD GPUs specified", Cause::NoDevices},
            {"xpu-smi", R"(^[| ]*(No device discovered|No GPU devices found\.))", Cause::NoDevices},
            {"xpu-smi", "Level Zero Initialization Error", Cause::Unspecified}};
        for (const auto& [pattern, cause] : cudaErrors())
            errors << KnownError{program, pattern.section("|^", 0, 0), cause};
        return errors;
    }();
    return all;
}

Missing failureFrom(const QString& said, Cause cause, const QString& remark = {})
{
    return {Absence::Failed,
            QString("says \"%1\"").arg(said.simplified()) + (remark.isEmpty() ? remark : ", " + remark), cause};
}

/// nvidia-smi names the card that it cannot open, and then goes on or gives up.
std::optional<Transcript> cardNamedIn(const QString& line)
{
    static const QRegularExpression noHandle(
        R"(Unable to determine the device handle for (?:GPU|gpu) ?(?:(\d{1,3}): )?([0-9A-Fa-f]{4,8}:\w\w:\w\w\.\d): ?(.{0,60}?)(?:\.|\s*$))");
    static const QRegularExpression inforom(R"(infoROM is corrupted at gpu ([0-9A-Fa-f:.]+\d))");
    const Field none;
    Transcript transcript{.tool = "nvidia-smi", .isSelection = true};
    if (const auto lost = noHandle.match(line); lost.hasMatch()) {
        const Transcriber out = transcript.addCard(none, vendor::nvidia);
        out.putAddress(PciAddress::parse(lost.captured(2)));
        if (!lost.captured(1).isEmpty())
            out.put("nvml.index"_key, lost.captured(1).toInt());
        const QString why = lost.captured(3);
        const bool lacksPower = why.contains(u"power", Qt::CaseInsensitive);
        out.putStatus(lacksPower ? DeviceStatus::Unreachable : DeviceStatus::Lost,
                      QString("nvidia-smi cannot determine its handle: \"%1\"").arg(why),
                      lacksPower ? Cause(Cause::InsufficientPower) : absenceIn(why).value_or(Missing()).cause);
    } else if (const auto corrupt = inforom.match(line); corrupt.hasMatch()) {
        const Transcriber out = transcript.addUnreadCard(none, vendor::nvidia);
        out.putAddress(PciAddress::parse(corrupt.captured(1)));
        out.put("nvml.inforom_valid"_key, false);
    }
    return transcript.devices.isEmpty() ? std::nullopt : std::optional(transcript);
}

} // namespace

Missing failureOfCuda(const QString& error)
{
    const auto known = std::ranges::find_if(
        cudaErrors(), [&](const auto& each) { return error.contains(QRegularExpression(each.first)); });
    return failureFrom(error.left(200), known == cudaErrors().end() ? Cause::Unspecified : known->second);
}

QList<Placed> takeToolErrors(QString& text)
{
    static const QList<QRegularExpression> patterns = [] {
        QList<QRegularExpression> all;
        for (const KnownError& error : knownErrors())
            all << QRegularExpression(error.pattern);
        return all;
    }();
    // Only the lines with one of these words are looked at.
    static const QRegularExpression candidate(
        "(?i)fail|unable|not |no |error|corrupt|insufficient|unsupported|stub|too "
        "old|un(satisfied|resolvable|known)|couldn");
    // deviceQuery's own reader takes the errors that follow its arrow.
    const bool hasDeviceQuery = text.contains(u"CUDA Device Query");
    QList<Placed> found;
    forEachLine(text, [&](const QString& line, qsizetype start) {
        if (!line.contains(candidate) || (hasDeviceQuery && line.trimmed().startsWith(u"->"))
            || found.size() > mostDevices)
            return false;
        if (auto card = cardNamedIn(line)) {
            found << Placed{start, *std::move(card)};
            return true;
        }
        for (qsizetype i = 0; i < patterns.size(); ++i) {
            const KnownError& error = knownErrors()[i];
            if (const auto match = patterns[i].match(line); match.hasMatch()) {
                found << Placed{
                    start, {.tool = error.tool, .failure = failureFrom(match.captured(), error.cause, error.remark)}};
                return true;
            }
        }
        return false;
    });
    return found;
}

} // namespace dieshot::importers
