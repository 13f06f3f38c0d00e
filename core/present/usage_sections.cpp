#include "core/present/usage_sections.h"

#include "core/model/words.h"

#include <ranges>

namespace dieshot {
namespace {

using history::Usage;
using history::Use;

QString hoursText(double seconds)
{
    constexpr double hour = 3600;
    if (std::round(seconds) == 0)
        return "0 h";
    return seconds < hour ? durationText(std::round(seconds)) : QString::number(seconds / hour, 'f', 1) + " h";
}

QString energyText(double joules)
{
    const double wattHours = joules / 3600;
    return wattHours < 1000 ? QString::number(wattHours, 'f', 1) + " Wh"
                            : QString::number(wattHours / 1000, 'f', 1) + " kWh";
}

/// It is never rounded up to the whole period, nor down to none of it.
QString observedText(double share)
{
    constexpr double little = 0.01;
    return formatNumber(share < little ? share : std::floor(1000 * share + 1e-6) / 1000, Unit::Ratio);
}

Section::Row usageRow(const QString& name, const Use::Share& share)
{
    return {{{name},
             {hoursText(share.busySeconds), std::round(share.busySeconds)},
             {hoursText(share.heldSeconds), std::round(share.heldSeconds)},
             share.energy ? Section::Cell{energyText(*share.energy), std::round(*share.energy)}
                          : Section::Cell{Words::tr("no power reading")}}};
}

Use::Share totalOf(const Usage& usage)
{
    Use::Share all;
    for (const Usage::Card& card : usage.cards)
        all.add(card.total);
    return all;
}

QString userText(const QString& user)
{
    if (user == Use::nobody)
        return Words::tr("(free)");
    return user == Use::someone ? Words::tr("(unknown)") : user;
}

QString localTimeText(qint64 time)
{
    return QDateTime::fromSecsSinceEpoch(time).toString("yyyy-MM-dd HH:mm");
}

} // namespace

Section usageSection(const Usage& usage, UsageBy by)
{
    Section section{by == UsageBy::User ? Words::tr("Usage by user") : Words::tr("Usage by card"),
                    {{by == UsageBy::User ? Words::tr("User") : Words::tr("Card")},
                     {Words::tr("Busy"), ColumnKind::Quantity},
                     {Words::tr("Held idle"), ColumnKind::Quantity},
                     {Words::tr("Energy"), ColumnKind::Quantity}}};
    if (by == UsageBy::User) {
        for (const Use::Share& share : usage.users)
            section.rows << usageRow(userText(share.user), share);
        return section;
    }
    section.columns << Section::Column{Words::tr("Observed"), ColumnKind::Quantity};
    const bool hasOneHost = std::ranges::all_of(
        usage.cards, [&](const Usage::Card& card) { return card.host == usage.cards.first().host; });
    for (const Usage::Card& card : usage.cards) {
        section.rows << usageRow(hasOneHost ? card.title : card.host + ", " + card.title, card.total);
        section.rows.last().cells << Section::Cell{observedText(card.observed), std::round(1e6 * card.observed) / 1e6};
    }
    return section;
}

QString usageSummary(const Usage& usage)
{
    if (usage.cards.isEmpty())
        return Words::tr("The history has nothing on a GPU since %1. It is recorded while the window or `dieshot-cli "
                         "monitor --keep` runs.")
            .arg(localTimeText(usage.from));
    const Use::Share all = totalOf(usage);
    return Words::tr("GPU time since %1: %2 busy and %3 held idle.")
               .arg(localTimeText(usage.from), hoursText(all.busySeconds), hoursText(all.heldSeconds))
        + (all.energy ? u' ' + Words::tr("Energy: %1.").arg(energyText(*all.energy)) : QString()) + u' '
        + Words::tr("Observed: %1 of the period.").arg(observedText(usage.observed));
}

QList<Gauge> usageGauges(const Usage& usage)
{
    const double observed = usage.observed * static_cast<double>((usage.to - usage.from) * usage.cards.size());
    if (observed <= 0)
        return {};
    const Use::Share all = totalOf(usage);
    const auto gauge = [&](const QString& label, double seconds) {
        const double share = std::clamp(seconds / observed, 0.0, 1.0);
        return Gauge{label, chartValueText(share, Unit::Ratio), hoursText(std::max(0.0, seconds)), share};
    };
    return {gauge(Words::tr("Busy"), all.busySeconds),
            gauge(Words::tr("Held idle"), all.heldSeconds),
            gauge(Words::tr("Free"), observed - all.busySeconds - all.heldSeconds),
            {Words::tr("Observed"), observedText(usage.observed), Words::tr("of the period"), usage.observed}};
}

QList<Section> usageSections(const Usage& usage)
{
    if (usage.cards.isEmpty())
        return {};
    QList<Section> sections{usageSection(usage, UsageBy::User), usageSection(usage, UsageBy::Card)};
    sections.last().notes << usageSummary(usage);
    return sections;
}

QString chartValueText(double value, Unit unit)
{
    if (unit == Unit::Ratio)
        return formatNumber(std::round(100 * value) / 100, unit);
    return formatNumber(unit == Unit::RevolutionsPerMinute || unit == Unit::Bytes ? std::round(value) : value, unit);
}

Section statisticsSection(const TimePlot& plot)
{
    Section section{Words::tr("The span in view"),
                    {{Words::tr("Reading")},
                     {Words::tr("Now"), ColumnKind::Quantity},
                     {Words::tr("Minimum"), ColumnKind::Quantity},
                     {Words::tr("Mean"), ColumnKind::Quantity},
                     {Words::tr("Maximum"), ColumnKind::Quantity}}};
    for (const TimePanel& panel : plot.panels) {
        const auto cellOf = [&](std::optional<double> value) {
            return value && !std::isnan(*value) ? Section::Cell{chartValueText(*value, panel.unit), *value}
                                                : Section::Cell{"-"};
        };
        for (const TimeCurve& curve : panel.curves) {
            if (curve.kind == TimeCurve::Kind::Limit)
                continue;
            const Statistic all = curve.over(plot.view);
            // Only the peak of a process is kept exactly.
            const bool isPart = curve.kind == TimeCurve::Kind::Part;
            const QString name = panel.title + ": " + curve.name;
            section.rows << Section::Row{{{name},
                                          cellOf(curve.current),
                                          cellOf(isPart ? qQNaN() : all.low),
                                          cellOf(isPart ? qQNaN() : all.mean),
                                          cellOf(all.high)},
                                         name};
        }
    }
    return section;
}

Section alertSection(const QList<Alert>& log)
{
    Section section{Words::tr("Alerts"), {{Words::tr("Time")}, {Words::tr("Event")}}};
    for (const Alert& alert : log | std::views::reverse) {
        const QString time
            = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(alert.time)).toString("yyyy-MM-dd HH:mm:ss");
        Section::Row& row = section.addRow({time, alert.text});
        row.id = time + alert.text;
        row.tone = alert.kind == Alert::Kind::Finding ? Section::Row::Tone::Warning : Section::Row::Tone::Normal;
    }
    return section;
}

} // namespace dieshot
