#include "core/model/stored_causes.h"

#include <QRegularExpression>

namespace dieshot {
namespace {

/// These patterns describe stored files, so they stay as they are when a message is reworded.
Cause::Kind causeOfSentence(const QString& sentence)
{
    static const QList<std::pair<QRegularExpression, Cause::Kind>> patterns{
        {QRegularExpression("^hidden from .*="), Cause::HiddenByVariable},
        {QRegularExpression("^hidden from "), Cause::NotListed},
        {QRegularExpression("^In use by "), Cause::InUse},
        {QRegularExpression("NVML_ERROR_INSUFFICIENT_POWER"), Cause::InsufficientPower},
        {QRegularExpression("NVML_ERROR_NO_PERMISSION|CUDA_ERROR_NOT_PERMITTED"), Cause::NoPermission},
        {QRegularExpression("Toolkit's stub"), Cause::StubLibrary},
        {QRegularExpression(" does not load: "), Cause::DoesNotLoad},
        {QRegularExpression("not installed$"), Cause::NotInstalled},
        {QRegularExpression("LIB_RM_VERSION_MISMATCH|SYSTEM_DRIVER_MISMATCH"), Cause::DriverMismatch},
        {QRegularExpression("COMPAT_NOT_SUPPORTED_ON_DEVICE"), Cause::CompatUnsupported},
        {QRegularExpression("CUDA_ERROR_SYSTEM_NOT_READY"), Cause::FabricNotReady},
        {QRegularExpression("CUDA_ERROR_UNKNOWN"), Cause::UnknownCudaError},
        {QRegularExpression("withholding|NVML_ERROR_OPERATING_SYSTEM"), Cause::Withheld},
        {QRegularExpression("[Tt]oo little memory"), Cause::OutOfMemory},
        {QRegularExpression("NVML_ERROR_RESET_REQUIRED"), Cause::ResetRequired},
        {QRegularExpression("^the text is cut short: "), Cause::CutShort},
    };
    if (sentence.isEmpty())
        return Cause::Unspecified;
    const auto found = std::ranges::find_if(patterns, [&](const auto& each) { return sentence.contains(each.first); });
    return found == patterns.end() ? Cause::Unspecified : found->second;
}

/// Visits the backends' states, the devices' statuses and runtime indices, and the benchmarks that gave no result.
void forEachJudgedReason(Snapshot& snapshot, void (*visit)(const QString& sentence, Cause& cause))
{
    QList<Key> keys{"status"_key};
    for (const BackendInfo& runtime : backendsWith(BackendRole::Runtime))
        keys << runtime.indexKey;

    for (BackendStatus& backend : snapshot.backends)
        visit(backend.detail, backend.cause);
    for (Device& device : snapshot.devices) {
        for (const Key& key : std::as_const(keys)) {
            for (Reading reading : device.properties.readings(key)) {
                Cause& cause = reading.outcome ? reading.noteCause : reading.outcome.error().cause;
                const Cause before = cause;
                visit(reading.detail(), cause);
                if (cause != before)
                    device.properties.set(key, reading);
            }
        }
    }
    for (BenchmarkResult& result : snapshot.benchmarks) {
        if (!result.outcome)
            visit(result.outcome.error().detail, result.outcome.error().cause);
    }
}

} // namespace

void addCausesOfStoredSentences(Snapshot& snapshot)
{
    forEachJudgedReason(snapshot, [](const QString& sentence, Cause& cause) {
        if (cause == Cause())
            cause = causeOfSentence(sentence);
    });
    // The first release stored `wasInUse` and the verdict's notes as sentences among the warnings and remarks.
    static const QRegularExpression aboutTheLimit("^(the limit is for |just above the limit|Above the theoretical)");
    const auto isAboutTheLimit = [](const QString& sentence) { return sentence.contains(aboutTheLimit); };
    for (BenchmarkResult& result : snapshot.benchmarks) {
        result.wasInUse = result.wasInUse || !result.warnings.filter("Measured while in use by ").isEmpty();
        result.warnings.removeIf(isAboutTheLimit);
        if (result.outcome)
            result.outcome->remarks.removeIf(isAboutTheLimit);
    }
}

} // namespace dieshot
