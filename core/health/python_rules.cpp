// Whether the Python frameworks in the snapshot can use the card.
//
// python.driver follows the CUDA Compatibility guide. python.kernels goes by the framework's own list of targets, or
// for PyTorch's own wheels by frameworks.json. python.libraries goes by the packages' requirements and records.
#include "core/cards/framework_builds.h"
#include "core/compat/framework_fit.h"
#include "core/health/machine_rules.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

using compat::Fit;

/// Intel's graphics that the card tables lack are still known by their place on the first bus.
bool isProcessorGraphics(const Device& card)
{
    return card.isIntegrated()
        || (card.vendor() == vendor::intel && card.properties.text("pci.address"_key) == "0000:00:02.0");
}

/// Whether the machine has a GPU that is not the processor's, of that vendor or, for an empty name, of any.
bool hasDiscreteCard(const Snapshot& machine, const QString& maker = {})
{
    return std::ranges::any_of(machine.devices, [&](const Device& card) {
        return isExamined(card) && !isProcessorGraphics(card) && (maker.isEmpty() || card.vendor() == maker);
    });
}

Outcome outcomeOfFit(const compat::Answer& answer)
{
    if (answer.fit == Fit::Native)
        return ok(answer.reason);
    if (answer.advice.isEmpty())
        return skipped(answer.reason);
    return {answer.fit == Fit::No ? Severity::Warning : Severity::Info, answer.reason, answer.advice};
}

/// One finding for all the frameworks that the rule concerns. It tells of each that has a fault, or else of all.
Judgement overFrameworks(const CheckedDevice& checked, const std::function<Judgement(const Framework&)>& judge)
{
    if (isProcessorGraphics(checked.card) && hasDiscreteCard(checked.snapshot))
        return std::nullopt;
    QList<Outcome> outcomes;
    for (const Framework& framework : frameworksIn(checked.snapshot.stack)) {
        if (Judgement outcome = judge(framework)) {
            // An environment that merely happens to be active must not fail a health check.
            if (!framework.isRequested)
                outcome->severity = std::min(outcome->severity, Severity::Info);
            outcomes << *outcome;
        }
    }
    if (outcomes.isEmpty())
        return std::nullopt;
    const Severity worst = std::ranges::max(outcomes, {}, &Outcome::severity).severity;
    QStringList messages;
    QStringList advice;
    for (const Outcome& outcome : std::as_const(outcomes)) {
        if (outcome.severity >= Severity::Info || worst < Severity::Info) {
            messages << outcome.message;
            advice << outcome.advice;
        }
    }
    messages.removeDuplicates();
    advice.removeDuplicates();
    advice.removeAll(QString());
    return Outcome{worst, messages.join(". "), advice.join(". ")};
}

Judgement frameworkBuild(const CheckedDevice& checked)
{
    return overFrameworks(checked, [&](const Framework& framework) -> Judgement {
        Outcome outcome = outcomeOfFit(compat::fitOfBuild(framework, checked.card, checked.snapshot));
        if (outcome.severity != Severity::Warning)
            return outcome;
        const QString maker = compat::vendorOf(framework);
        if (!maker.isEmpty() && hasDiscreteCard(checked.snapshot, maker))
            return skipped(QString("%1 is built for this machine's %2 card").arg(framework.title(), maker));
        // On a machine with only the processor's graphics, there may be nothing better to install.
        if (isProcessorGraphics(checked.card) && !checked.isOf(vendor::nvidia)
            && !hasBuildFor(framework, checked.card, checked.snapshot))
            outcome.severity = Severity::Info;
        return outcome;
    });
}

bool isCudaOnNvidia(const CheckedDevice& checked, const Framework& framework)
{
    return framework.builtFor == BuiltFor::Cuda && checked.isOf(vendor::nvidia);
}

Judgement frameworkAndDriver(const CheckedDevice& checked)
{
    return overFrameworks(checked, [&](const Framework& framework) -> Judgement {
        if (!isCudaOnNvidia(checked, framework))
            return std::nullopt;
        return outcomeOfFit(compat::fitOfDriver(framework, checked.card, checked.snapshot));
    });
}

Judgement frameworkKernels(const CheckedDevice& checked)
{
    return overFrameworks(checked, [&](const Framework& framework) -> Judgement {
        if (!isCudaOnNvidia(checked, framework) && !(framework.builtFor == BuiltFor::Rocm && checked.isOf(vendor::amd)))
            return std::nullopt;
        return outcomeOfFit(compat::fitOfKernels(framework, checked.card, checked.snapshot));
    });
}

/// Whether the card or its driver is known not to run a wheel such as "nvidia-nccl-cu13==2.29.7".
bool cannotRunWheel(const CheckedDevice& checked, const QString& wheel)
{
    const SupportTables& tables = supportTables();
    const Version cuda = majorAndMinor(wheel.section("==", 0, 0).section("-cu", -1));
    const NvidiaChip* chip = tables.chipOf(checked.card);
    const bool isDropped = chip && chip->isDroppedBy(cuda);
    return isDropped || (!tables.cudaLevelOf(checked.card).isNull() && !tables.driverRuns(checked.card, cuda));
}

Outcome judgeMismatches(const CheckedDevice& checked, const Framework& framework)
{
    QStringList evidence;
    QStringList wanted;
    bool doesHarm = false;
    for (const LibraryMismatch& each : framework.mismatches) {
        evidence << (each.found.isEmpty() ? QString("the files of %1 are gone").arg(each.needed)
                                          : QString("it loads %1 instead of %2").arg(each.found, each.needed));
        wanted << u'"' + each.needed + u'"';
        doesHarm = doesHarm || each.isUnusable || cannotRunWheel(checked, each.found);
    }
    return {doesHarm ? Severity::Warning : Severity::Info,
            QString("%1 lacks its own NVIDIA libraries: %2").arg(framework.title(), evidence.join("; ")),
            QString("In its environment, run `%1 --no-deps %2`. Frameworks that need different ones belong in separate "
                    "environments")
                .arg(reinstallCommand(framework), wanted.join(u' '))};
}

Judgement frameworkLibraries(const CheckedDevice& checked)
{
    return overFrameworks(checked, [&](const Framework& framework) -> Judgement {
        if (!isCudaOnNvidia(checked, framework) || framework.installer == "conda")
            return std::nullopt;
        if (!framework.mismatches.isEmpty())
            return judgeMismatches(checked, framework);
        if (framework.path.isEmpty())
            return skipped(QString("The other packages in the environment of %1 were not read").arg(framework.title()));
        return ok(QString("None of NVIDIA's wheels for %1 is too old or overwritten").arg(framework.title()));
    });
}

} // namespace

std::span<const Rule> pythonRules()
{
    static constexpr std::array all{
        Rule{"python.build", "Python framework build", frameworkBuild},
        Rule{"python.driver", "Python framework and driver", frameworkAndDriver},
        Rule{"python.kernels", "Python framework kernels", frameworkKernels},
        Rule{"python.libraries", "NVIDIA Python wheels", frameworkLibraries},
    };
    return all;
}

} // namespace dieshot::health
