#include "core/present/conclusions.h"

#include "core/cards/activity.h"
#include "core/cards/frameworks.h"
#include "core/model/words.h"
#include "core/present/benchmark_sections.h"
#include "core/present/summary.h"
#include "core/text/number_list.h"
#include "core/topology/topology.h"

namespace dieshot {
namespace {

/// Such as "a, b and c".
QString inWords(QStringList parts)
{
    if (parts.size() < 2)
        return parts.value(0);
    const QString last = parts.takeLast();
    return Words::tr("%1 and %2").arg(parts.join(", "), last);
}

QString firstFewInWords(const QStringList& parts)
{
    constexpr qsizetype most = 4;
    return inWords(parts.size() <= most ? parts
                                        : parts.first(most - 1) << Words::tr("%1 more").arg(parts.size() - most + 1));
}

QString whoNeedsAttention(const QList<health::Checkup>& checkups)
{
    const auto hasAlarm
        = [](const health::Checkup& each) { return std::ranges::any_of(each.findings, &health::Finding::isAlarm); };
    if (checkups.size() > 1)
        return counted(std::ranges::count_if(checkups, hasAlarm), Words::tr("1 host needs attention"),
                       Words::tr("%1 hosts need attention"));
    const auto& [snapshot, findings, isNarrowed] = checkups.first();
    QStringList cards;
    for (const Device& device : snapshot.devices) {
        if (worstOf(findings, device.id) >= health::Severity::Warning)
            cards << device.number;
    }
    if (cards.isEmpty() || worstOf(findings, QString()) >= health::Severity::Warning)
        return Words::tr("This machine needs attention");
    return (cards.size() == 1 ? Words::tr("GPU %1 needs attention") : Words::tr("GPUs %1 need attention"))
        .arg(numberList(cards));
}

QString useOfGpus(const QList<const Device*>& gpus)
{
    QList<Activity> activities;
    for (const Device* gpu : gpus)
        activities << activityOf(*gpu);
    const qsizetype inUse = activities.count(Activity::Working) + activities.count(Activity::Held);
    if (inUse == 0 && activities.contains(Activity::Unknown))
        return counted(gpus.size(), Words::tr("1 GPU was found."), Words::tr("%1 GPUs were found."));
    if (gpus.size() == 1)
        return inUse == 1 ? Words::tr("The GPU is in use.") : Words::tr("The GPU is not in use.");
    if (inUse == 0)
        return Words::tr("None of the %1 GPUs is in use.").arg(gpus.size());
    return counted(inUse, Words::tr("1 of %2 GPUs is in use."), Words::tr("%1 of %2 GPUs are in use."))
        .arg(gpus.size());
}

/// The four figures by which cards are usually chosen, each with its name, where every column has it.
QList<std::pair<QString, QList<double>>> headlineFigures(const Comparison& comparison)
{
    const QMap<Key, QString> names{{"memory.total"_key, Words::tr("memory")},
                                   {"memory.peak_bandwidth"_key, Words::tr("memory bandwidth")},
                                   {"compute.peak_fp32"_key, Words::tr("FP32 throughput")},
                                   {"matrix.peak_fp16"_key, Words::tr("Tensor Core throughput")}};
    QList<std::pair<QString, QList<double>>> figures;
    for (const ComparisonRow& row : comparison.rows) {
        QList<double> values;
        for (const ComparisonCell& cell : row.cells) {
            if (cell.reading.outcome && cell.reading.outcome->number() > 0)
                values << *cell.reading.outcome->number();
        }
        if (names.contains(row.info.key) && values.size() == row.cells.size())
            figures.emplace_back(names[row.info.key], values);
    }
    return figures;
}

QString howTheOtherCompares(const Comparison& comparison)
{
    const qsizetype other = 1 - comparison.baseline;
    QStringList parts;
    for (const auto& [name, values] : headlineFigures(comparison)) {
        const QString ratio = QString::number(values[other] / values[comparison.baseline], 'f', 2);
        parts << (ratio == u"1.00" ? Words::tr("the same %1").arg(name) : Words::tr("%1× the %2").arg(ratio, name));
    }
    return Words::tr("Compared with the %1, the %2 has %3.")
        .arg(shortName(comparison.columns[comparison.baseline].name()), shortName(comparison.columns[other].name()),
             inWords(parts));
}

QString whichAreBest(const Comparison& comparison)
{
    QMap<QStringList, QStringList> figuresByModel;
    for (const auto& [name, values] : headlineFigures(comparison)) {
        QStringList best;
        for (qsizetype i = 0; i < values.size(); ++i) {
            if (values[i] == std::ranges::max(values))
                best << shortName(comparison.columns[i].name());
        }
        best.removeDuplicates();
        figuresByModel[best] << name;
    }
    QStringList sentences;
    for (const auto& [models, names] : figuresByModel.asKeyValueRange())
        sentences << (models.size() == 1 ? Words::tr("The %1 has the most %2.") : Words::tr("The %1 have the most %2."))
                         .arg(inWords(models), inWords(names));
    return sentences.join(u' ');
}

/// A row's label as part of a sentence: without its remark in brackets, and in lower case unless it is an acronym.
QString withinASentence(const QString& label)
{
    const QString words = label.section(" (", 0, 0);
    return words.size() > 1 && words[1].isLower() ? words[0].toLower() + words.mid(1) : words;
}

QString howTwinsDiffer(const Comparison& comparison)
{
    QStringList labels;
    for (const ComparisonRow& row : comparison.rows) {
        if (row.leads)
            labels << withinASentence(row.info.label);
    }
    return labels.isEmpty()
        ? Words::tr("These cards are the same model, and no known difference would affect their speed.")
        : Words::tr("These cards are the same model, but differ in %1.").arg(firstFewInWords(labels));
}

} // namespace

QString counted(qsizetype count, const QString& one, const QString& several)
{
    return count == 1 ? one : several.arg(count);
}

Conclusion healthConclusion(const QList<health::Checkup>& checkups)
{
    using health::Severity;
    if (checkups.isEmpty() || checkups.first().findings.isEmpty())
        return {Words::tr("The health checks are running…")};
    const qsizetype failures = countOf(checkups, Severity::Failure);
    const qsizetype warnings = countOf(checkups, Severity::Warning);
    QStringList counts;
    if (failures > 0)
        counts << counted(failures, Words::tr("1 failure"), Words::tr("%1 failures"));
    if (warnings > 0)
        counts << counted(warnings, Words::tr("1 warning"), Words::tr("%1 warnings"));
    if (!counts.isEmpty())
        return {QString("%1: %2.").arg(whoNeedsAttention(checkups), inWords(counts)),
                failures > 0 ? Concern::Serious : Concern::Notable};
    return {std::ranges::all_of(checkups, health::couldCheckLittle)
                ? Words::tr("Little could be checked, so a fault may not show.")
                : Words::tr("The health checks found no problem.")};
}

Conclusion machineConclusion(const health::Checkup& checkup)
{
    const QList<const Device*> gpus = checkup.snapshot.devicesOf(DeviceKind::Gpu);
    const Conclusion health = healthConclusion({checkup});
    if (!gpus.isEmpty())
        return {useOfGpus(gpus) + u' ' + health.text, health.concern};
    if (checkup.findings.isEmpty())
        return {Words::tr("Looking for GPUs…")};
    const QString none = Words::tr("No GPU was found.");
    return {health.concern == Concern::None ? none : none + u' ' + health.text, health.concern};
}

Conclusion benchmarkConclusion(const QList<BenchmarkResult>& results, const health::Findings& findings)
{
    if (results.isEmpty())
        return {};
    if (const auto failure = commonFailureOf(results))
        return {Words::tr("Nothing was measured. %1").arg(failure->detail)};
    const auto testsThat = [&](auto holds) {
        QStringList labels;
        for (const BenchmarkResult& result : results) {
            if (holds(result))
                labels << benchmarkLabel(result.id);
        }
        labels.removeDuplicates();
        return labels;
    };
    const auto judged = [&](Verdict verdict) {
        return testsThat([=](const BenchmarkResult& each) { return each.verdict() == verdict; });
    };
    const Concern concern = concernOver(findings, results.first().device, {"speed.peak", "speed.clock"});
    const QStringList wrong = testsThat([](const auto& each) { return each.outcome && !each.outcome->verified; });
    const QStringList unfinished
        = testsThat([](const auto& each) { return !each.outcome && each.outcome.error().reason == Absence::Failed; });
    if (!wrong.isEmpty())
        return {Words::tr("The device computed wrong results in %1.").arg(firstFewInWords(wrong)), Concern::Serious};
    if (const QStringList low = judged(Verdict::Low); !low.isEmpty())
        return {Words::tr("The device is slower than it should be in %1.").arg(firstFewInWords(low)), concern};
    if (!unfinished.isEmpty())
        return {Words::tr("Not every test finished: %1. The table says why.").arg(firstFewInWords(unfinished)),
                concern};
    if (const QStringList above = judged(Verdict::AboveLimit); !above.isEmpty())
        return {Words::tr("The results of %1 are above the theoretical peak, so they or the peak are wrong.")
                    .arg(firstFewInWords(above))};
    if (const qsizetype normal = judged(Verdict::Normal).size(); normal > 0)
        return {counted(normal, Words::tr("The device is as fast as it should be in the one test that has a verdict."),
                        Words::tr("The device is as fast as it should be in all %1 tests that have a verdict."))};
    if (std::ranges::none_of(results, &BenchmarkResult::isTrustworthy))
        return {Words::tr("Nothing was measured. The table says why.")};
    return {std::ranges::any_of(results, &BenchmarkResult::wasInUse)
                ? Words::tr("The device was in use while it was measured, so the results have no verdict.")
                : Words::tr("The results have no verdict, because no reference is known for them.")};
}

Conclusion comparisonConclusion(const Comparison& comparison)
{
    if (comparison.isOfOneModel())
        return {howTwinsDiffer(comparison)};
    if (!headlineFigures(comparison).isEmpty())
        return {comparison.columns.size() == 2 ? howTheOtherCompares(comparison) : whichAreBest(comparison)};
    const qsizetype differences = std::ranges::count(comparison.rows, true, &ComparisonRow::differs);
    return {differences == 0 ? Words::tr("They do not differ.")
                             : counted(differences, Words::tr("They differ in 1 property."),
                                       Words::tr("They differ in %1 properties."))};
}

Conclusion compatConclusion(const QList<compat::CardAnswer>& answers)
{
    using compat::Fit;
    const auto count = [&](Fit fit) {
        return std::ranges::count(answers, fit, [](const compat::CardAnswer& card) { return card.answer.fit; });
    };
    if (answers.isEmpty())
        return {Words::tr("There is no GPU to check it against. Open a snapshot or the example cards.")};
    const auto some = [&](qsizetype cards) {
        if (cards < answers.size())
            return Words::tr("%1 of the %2 GPUs").arg(cards).arg(answers.size());
        return cards == 2 ? Words::tr("both GPUs") : counted(cards, Words::tr("the GPU"), Words::tr("all %1 GPUs"));
    };
    if (count(Fit::No) > 0)
        return {Words::tr("It fails to run on %1.").arg(some(count(Fit::No))), Concern::Serious};
    if (count(Fit::Unknown) > 0)
        return {Words::tr("Whether it runs is unknown for %1.").arg(some(count(Fit::Unknown)))};
    return {Words::tr("It runs on %1.").arg(some(answers.size()))};
}

Conclusion softwareConclusion(const Snapshot& snapshot)
{
    QStringList parts;
    for (const Device* gpu : snapshot.devicesOf(DeviceKind::Gpu)) {
        const auto vendor = gpu->properties.text("vendor"_key);
        const auto driver = gpu->properties.text("driver.version"_key);
        const auto cuda = gpu->properties.text("driver.cuda_version"_key);
        if (vendor && driver)
            parts << Words::tr("%1 driver %2").arg(*vendor, *driver)
                    + (cuda ? Words::tr(" (up to CUDA %1)").arg(*cuda) : QString());
    }
    for (const Software& software : snapshot.stack) {
        if ((software.kind == SoftwareKind::Toolkit || isFramework(software)) && !software.copies.isEmpty())
            parts << (software.name + u' ' + software.copies.first().version.value_or(QString())).trimmed();
    }
    parts.removeDuplicates();
    if (parts.isEmpty())
        return {snapshot.stack.isEmpty() ? QString() : Words::tr("No GPU toolkit or framework was found.")};
    return {Words::tr("This machine has %1.").arg(inWords(parts))};
}

Conclusion topologyConclusion(const Snapshot& snapshot)
{
    const QList<const Device*> gpus = snapshot.devicesOf(DeviceKind::Gpu);
    if (gpus.isEmpty())
        return {Words::tr("No GPU was found.")};
    if (gpus.size() == 1) {
        const QString link = pcieLinkOf(gpus.first()->properties);
        return {link.isEmpty() ? Words::tr("The GPU reports no PCIe link.")
                               : Words::tr("The GPU is connected by %1.").arg(link)};
    }
    QStringList technologies;
    for (const DirectLink& link : directLinks(snapshot))
        technologies << link.technology;
    technologies.removeDuplicates();
    QStringList narrow;
    for (const Device* gpu : gpus) {
        if (runsBelowFullWidth(gpu->properties))
            narrow << gpu->number;
    }
    const QString links = technologies.isEmpty()
        ? Words::tr("No direct link, such as NVLink, was found between the %1 GPUs.").arg(gpus.size())
        : Words::tr("GPUs of this machine are linked directly by %1.").arg(inWords(technologies));
    if (narrow.isEmpty())
        return {links};
    return {links + u' ' + Words::tr("The PCIe link of GPU %1 is below its full width.").arg(numberList(narrow))};
}

} // namespace dieshot
