#include "core/present/limit_section.h"

#include "core/model/units.h"
#include "core/model/words.h"

namespace dieshot {
namespace {

QStringList limitCells(const LimitFinding& finding)
{
    QStringList reasons;
    const auto size = [&](const Maybe<qint64>& bytes) {
        if (bytes) { // Rounding would hide what the driver changed.
            const QString text = formatNumber(static_cast<double>(*bytes), Unit::Bytes);
            return parseSize(text) == *bytes || *bytes >= units::mebi ? text : QString("%1 B").arg(*bytes);
        }
        reasons << bytes.error().detail;
        return formatAbsence(bytes.error().reason);
    };
    QStringList cells{limitLabel(finding.limit), size(finding.initial), {}, {}, {}};
    if (const auto& trial = finding.trial) {
        cells[2] = size(trial->requested);
        if (!trial->granted) {
            cells[3] = Words::tr("refused");
            reasons << trial->granted.error().detail;
        } else {
            const QString changed
                = (*trial->granted < trial->requested ? Words::tr("capped at ") : Words::tr("granted as "))
                + size(trial->granted);
            cells[3] = *trial->granted == trial->requested ? Words::tr("granted") : changed;
            cells[4] = size(trial->cost);
        }
    }
    reasons.removeDuplicates();
    return cells << reasons.join("; ");
}

} // namespace

QString limitLabel(ContextLimit limit)
{
    if (limit == ContextLimit::Stack)
        return Words::tr("Stack per thread");
    return limit == ContextLimit::Heap ? Words::tr("malloc heap") : Words::tr("printf buffer");
}

Section limitSection(const QList<LimitFinding>& findings)
{
    Section section{Words::tr("Context limits"),
                    {{Words::tr("Limit")},
                     {Words::tr("Default"), ColumnKind::Quantity},
                     {Words::tr("Requested"), ColumnKind::Quantity},
                     {Words::tr("Result")},
                     {Words::tr("GPU memory used"), ColumnKind::Quantity},
                     {Words::tr("Remarks"), ColumnKind::Remark}}};
    for (const LimitFinding& finding : findings)
        section.addRow(limitCells(finding));
    const bool hasTrials
        = std::ranges::any_of(findings, [](const LimitFinding& each) { return each.trial.has_value(); });
    if (!hasTrials) {
        constexpr qsizetype firstOfTrial = 2;
        constexpr qsizetype columnsOfTrial = 3;
        section.columns.remove(firstOfTrial, columnsOfTrial);
        for (Section::Row& row : section.rows)
            row.cells.remove(firstOfTrial, columnsOfTrial);
    }
    return section;
}

} // namespace dieshot
