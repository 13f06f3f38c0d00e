// The errors that the card's memory has had.
//
// memory.ecc follows DCGM's health watch, and memory.retired_pages follows DCGM's hardware limits. memory.remapped_rows
// follows NVIDIA's GPU Memory Error Management, and memory.bad_pages follows the RAS code of Linux's amdgpu driver.
#include "core/health/advice.h"
#include "core/health/rule.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

using enum Severity;

const QString fewAreNormal = QStringLiteral("A few are normal over a card's life");
const QString adviceToReport = QStringLiteral("Stop using the card, and send the vendor a report of it");
const QString adviceToReturn
    = QStringLiteral("Stop using the card; it qualifies for an RMA once NVIDIA's field diagnostic confirms this");
const QString adviceToResetWhenIdle
    = QStringLiteral("Reset the card or reboot when the card is idle; until then the bad memory stays in use");

/// A counter that has moved is a new event, though the message may read the same.
Judgement withCounts(Judgement judgement, const CheckedDevice& checked, const QList<Key>& counters)
{
    for (const Key& key : judgement ? counters : QList<Key>()) {
        if (checked.number(key) > 0)
            judgement->events << key + u'=' + checked.shown(key);
    }
    return judgement;
}

Judgement eccErrors(const CheckedDevice& checked)
{
    if (checked.flag("ecc.sram_threshold_exceeded"_key) == true)
        return Outcome{Failure,
                       "The SRAM threshold is exceeded: the on-chip memory has had too many uncorrectable errors",
                       adviceToReturn}
            .restingOn({"SRAM threshold"});
    if (checked.flag("ecc.unrepairable"_key) == true)
        return Outcome{Failure, "The memory has a fault that cannot be repaired", adviceToReturn}.restingOn(
            {"unrepairable"});
    const auto count = std::max(checked.number("ecc.uncorrected"_key), checked.number("amd.ras_uncorrected"_key));
    if (count > 0)
        return withCounts(
            Outcome{
                Failure,
                QString("Uncorrectable errors since the driver was loaded: %1").arg(formatNumber(*count, Unit::Count)),
                "Do not trust results computed since then, and reset the card or reboot. If the errors return, replace "
                "the card"}
                .restingOn({checked.inThisBoot(formatNumber(*count, Unit::Count) + " uncorrectable")}),
            checked, {"ecc.uncorrected_lifetime"_key});
    if (checked.number("amd.ras_deferred"_key) > 0)
        return Outcome{Warning,
                       "Uncorrectable errors whose data was marked as bad: " + checked.shown("amd.ras_deferred"_key),
                       "A program that used that data has been stopped. If the count keeps rising, replace the card"}
            .restingOn({checked.inThisBoot(checked.shown("amd.ras_deferred"_key) + " deferred")});
    if (checked.flag("ecc.repair_pending"_key) == true)
        return Outcome{Warning, "A bad memory channel or group of SMs is waiting to be replaced by a spare",
                       adviceToResetWhenIdle}
            .restingOn({checked.inThisBoot("repair")});
    if (checked.flag("ecc.enabled"_key) == false)
        return skipped("ECC is off, so errors are not counted",
                       "The test under load (`doctor --load`) checks the memory directly");
    if (!count)
        return unknown(checked, "ecc.uncorrected"_key);
    QStringList history;
    if (checked.number("ecc.uncorrected_lifetime"_key) > 0)
        history << "uncorrectable in its lifetime: " + checked.shown("ecc.uncorrected_lifetime"_key);
    if (checked.number("ecc.corrected"_key) > 0)
        history << "corrected: " + checked.shown("ecc.corrected"_key);
    const QString none = "No uncorrectable error since the driver was loaded";
    return history.isEmpty() ? ok(none) : Outcome{Info, none + "; " + history.join(", "), adviceToWatchTheCount};
}

Judgement judgeRetiredPages(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::nvidia))
        return std::nullopt;
    const auto singleBit = checked.number("retired_pages.corrected"_key);
    const auto doubleBit = checked.number("retired_pages.uncorrected"_key);
    const double total = singleBit.value_or(0) + doubleBit.value_or(0);
    const QString evidence = QString("Retired memory pages: %1, of which %2 after double-bit errors")
                                 .arg(total)
                                 .arg(doubleBit.value_or(0));
    constexpr double most = 63;
    constexpr double mostDoubleBit = 15;
    if (total >= most)
        return Outcome{Failure, evidence + QString("; the card can retire at most %1").arg(most), adviceToReport};
    if (doubleBit > mostDoubleBit) {
        const auto states = checked.record ? checked.record->states : decltype(CardRecord::states)();
        const bool isGrowing = std::ranges::any_of(states, [&](const auto& state) {
            return state.first.daysTo(checked.snapshot.takenAt) <= 7
                && *doubleBit - state.second.number("retired_pages.uncorrected"_key).value_or(*doubleBit) > 1;
        });
        return isGrowing ? Outcome{Failure, evidence + "; several are from the last week", adviceToReport}
                         : Outcome{Warning, evidence, "Replace the card if more than one a week is added"};
    }
    if (checked.flag("retired_pages.pending"_key) == true)
        return Outcome{Warning, "A bad memory page is waiting to be retired", adviceToResetWhenIdle};
    if (!singleBit && !doubleBit)
        return unknown(checked, "retired_pages.uncorrected"_key);
    return total > 0 ? Outcome{Info, evidence, fewAreNormal} : ok("No memory page has been retired");
}

Judgement retiredPages(const CheckedDevice& checked)
{
    return withCounts(judgeRetiredPages(checked), checked,
                      {"retired_pages.corrected"_key, "retired_pages.uncorrected"_key});
}

Judgement judgeRemappedRows(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::nvidia))
        return std::nullopt;
    constexpr double most = 512;
    const auto uncorrected = checked.number("remapped_rows.uncorrected"_key);
    if (checked.flag("remapped_rows.failed"_key) == true)
        return Outcome{Failure, "A bad memory row could not be replaced by a spare", adviceToReturn};
    if (uncorrected >= most)
        return Outcome{Failure,
                       QString("%1 memory rows have been replaced after uncorrectable errors").arg(*uncorrected),
                       adviceToReport};
    if (checked.flag("remapped_rows.pending"_key) == true)
        return Outcome{Warning, "A bad memory row is waiting to be replaced by a spare", adviceToResetWhenIdle};
    if (!uncorrected)
        return unknown(checked, "remapped_rows.uncorrected"_key);
    const double total = *uncorrected + checked.number("remapped_rows.corrected"_key).value_or(0);
    return total > 0 ? Outcome{Info, QString("Memory rows replaced by spares: %1").arg(total), fewAreNormal}
                     : ok("No memory row has been replaced");
}

Judgement remappedRows(const CheckedDevice& checked)
{
    return withCounts(judgeRemappedRows(checked), checked,
                      {"remapped_rows.corrected"_key, "remapped_rows.uncorrected"_key});
}

Judgement judgeBadPages(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::amd))
        return std::nullopt;
    const auto pages = checked.number("amd.bad_pages"_key);
    if (!pages)
        return unknown(checked, "amd.bad_pages"_key);
    QString evidence = "Bad memory pages: " + checked.shown("amd.bad_pages"_key);
    const double most = std::floor(checked.number("memory.total"_key).value_or(0) / (100 * units::mebi));
    if (most > 0)
        evidence += QString(", of %1 that the driver allows").arg(most);
    if (checked.number("amd.bad_pages_unretired"_key) > 0)
        return Outcome{Failure, evidence + "; some could not be taken out of use", adviceToReport};
    if (most > 0 && *pages >= most)
        return Outcome{Failure, evidence, adviceToReport};
    if (checked.flag("retired_pages.pending"_key) == true)
        return Outcome{Warning, evidence + "; one is waiting to be retired", adviceToResetWhenIdle};
    return *pages > 0 ? Outcome{Info, evidence, fewAreNormal} : ok("No bad memory page");
}

Judgement badPages(const CheckedDevice& checked)
{
    return withCounts(judgeBadPages(checked), checked, {"amd.bad_pages"_key, "amd.bad_pages_unretired"_key});
}

Judgement memoryTest(const CheckedDevice& checked)
{
    const QList<BenchmarkResult> results = checked.results();
    const auto test = std::ranges::find(results, memoryCheckId, &BenchmarkResult::id);
    if (test == results.end())
        return skipped("The memory has not been tested", adviceToTestUnderLoad);
    if (!test->outcome)
        return skipped(test->outcome.error().detail);
    if (test->outcome->verified)
        return ok(test->outcome->method + "; no errors");
    const QString message = "The memory does not keep what is written: " + test->outcome->remarks.join("; ");
    return Outcome{Failure, message, "Undo any overclocking and test again. If the problem persists, replace the card"}
        .restingOn({message});
}

} // namespace

std::span<const Rule> errorRules()
{
    static constexpr std::array all{
        Rule{"memory.ecc", "ECC errors", eccErrors},
        Rule{"memory.retired_pages", "Retired pages", retiredPages},
        Rule{"memory.remapped_rows", "Remapped rows", remappedRows},
        Rule{"memory.bad_pages", "Bad pages", badPages},
        Rule{"memory.patterns", "Memory test", memoryTest, "The memory test found errors"},
    };
    return all;
}

} // namespace dieshot::health
