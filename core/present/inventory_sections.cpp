#include "core/present/inventory_sections.h"

#include "core/inventory/query/outages.h"
#include "core/inventory/query/totals.h"
#include "core/model/catalog.h"
#include "core/model/words.h"
#include "core/present/benchmark_sections.h"

namespace dieshot::inventory {
namespace {

Section totalSection(const QString& title, const QString& heading, const QList<Total>& totals)
{
    Section section{title, {{heading}, {Words::tr("Cards")}, {Words::tr("Hosts")}, {Words::tr("Memory")}}};
    for (const Total& total : totals)
        section.addRow({total.name, QString::number(total.cards), QString::number(total.hosts),
                        total.memory ? formatNumber(*total.memory, Unit::Bytes) : Words::tr("unknown")});
    return section;
}

void addEditRows(Section& section, const LoggedEdit& edit)
{
    const QString source = Words::tr("edit by %1").arg(edit.user)
        + (edit.undoneAt ? Words::tr(", undone by %1 at %2").arg(edit.undoneBy, localText(*edit.undoneAt)) : QString());
    const QString lead = edit.undoneAt ? Words::tr("Undone: ") : QString();
    if (edit.kind != u"set" || edit.values.isEmpty() || edit.hasMoreValues)
        section.addRow({localText(edit.at), "-", "-", lead + edit.summary, source});
    const auto shown = [](const QString& text) { return text.isEmpty() ? Words::tr("(none)") : text; };
    for (const EditedValue& value : edit.values)
        section.addRow(
            {localText(edit.at), "-", QString::number(value.card),
             lead + Field("asset." + value.field).label() + ": " + shown(value.from) + " → " + shown(value.to),
             source});
}

} // namespace

QList<Field> columnsFor(const Filter& filter)
{
    QList<Field> columns;
    for (const QString& name : QStringList{"id", "host", "slot", "name", "memory", "driver", "state", "use",
                                           "last_seen", "tag", "owner", "room"})
        columns << Field(name);
    for (const Field& field : filter.fields()) {
        if (std::ranges::find(columns, field.name(), &Field::name) == columns.end())
            columns << field;
    }
    return columns;
}

Section cardSection(const QList<Card>& cards, const QList<Field>& columns)
{
    Section section{Words::tr("Cards"), {}, QList<Section::Row>(cards.size())};
    for (const Field& column : columns) {
        QStringList cells;
        for (const Card& card : cards)
            cells << column.textOf(card);
        if (cells.count(QString()) == cells.size() && !cards.isEmpty())
            continue;
        section.columns << Section::Column{column.label()};
        for (qsizetype row = 0; row < cells.size(); ++row)
            section.rows[row].cells << Section::Cell{cells[row].isEmpty() ? QString("-") : cells[row]};
    }
    return section;
}

QString hostStateText(const Host& host)
{
    if (host.isRetired)
        return Words::tr("retired");
    if (!host.outage)
        return Words::tr("in service");
    return host.outage->cause == AttemptCause::Unreachable ? Words::tr("unreachable") : Words::tr("scan failed");
}

Section hostSection(const QList<Host>& hosts)
{
    Section section{Words::tr("Hosts"),
                    {{Words::tr("Host")}, {Words::tr("Cards")}, {Words::tr("State")}, {Words::tr("Last seen")}}};
    const bool hasAliases = std::ranges::any_of(hosts, [](const Host& host) { return !host.aliases.isEmpty(); });
    if (hasAliases)
        section.columns << Section::Column{Words::tr("Other names")};
    for (const Host& host : hosts) {
        const QStringList cells{host.name, QString::number(host.cards), hostStateText(host), ageText(host.lastSeen)};
        section.addRow(hasAliases ? cells + QStringList{host.aliases.join(", ")} : cells);
        if (host.outage && !host.isRetired)
            section.notes << host.name + ": " + judgeContact(contactOf(host)).message;
    }
    return section;
}

QString changeText(const Change& change)
{
    if (!change.from || !change.to)
        return change.kind == ChangeKind::Added ? Words::tr("Added") : Words::tr("Removed");
    const PropertyInfo info = describe(change.key);
    QString from = formatValue(*change.from, info.unit);
    QString to = formatValue(*change.to, info.unit);
    if (from == to && change.from->number() && change.to->number()) { // Rounding hides it.
        from = QString::number(*change.from->number(), 'f', QLocale::FloatingPointShortest);
        to = QString::number(*change.to->number(), 'f', QLocale::FloatingPointShortest);
    }
    return (change.kind == ChangeKind::Moved ? Words::tr("Moved") : info.label) + ": " + from + " → " + to;
}

Section changeSection(const QList<Change>& changes, const QList<LoggedEdit>& edits)
{
    Section section{Words::tr("Changes"),
                    {{Words::tr("When"), ColumnKind::Quantity},
                     {Words::tr("Host")},
                     {Words::tr("Card")},
                     {Words::tr("Change")},
                     {Words::tr("Source"), ColumnKind::Secondary}}};
    auto edit = edits.begin();
    for (const Change& change : changes) {
        for (; edit != edits.end() && edit->at < change.at; ++edit)
            addEditRows(section, *edit);
        section.addRow({localText(change.at), change.host,
                        change.card ? QString::number(*change.card) + ": " + change.cardName : QString("-"),
                        changeText(change), change.source});
    }
    for (; edit != edits.end(); ++edit)
        addEditRows(section, *edit);
    return section;
}

Section trendSection(const QList<Trend>& trends)
{
    Section section{Words::tr("Benchmarks"),
                    {{Words::tr("Benchmark")},
                     {Words::tr("Card")},
                     {Words::tr("Via")},
                     {Words::tr("Runs")},
                     {Words::tr("First")},
                     {Words::tr("Latest")},
                     {Words::tr("Difference")},
                     {Words::tr("Latest run")}}};
    for (const Trend& trend : trends) {
        const double first = trend.points.first().second;
        const auto [at, latest] = trend.points.last();
        section.addRow({benchmarkLabel(trend.benchmark), QString::number(trend.card), trend.via,
                        QString::number(trend.points.size()), formatNumber(first, trend.unit),
                        formatNumber(latest, trend.unit),
                        trend.points.size() > 1 ? differenceText(latest / first, 1) : QString("-"), localText(at)});
    }
    return section;
}

QList<Section> totalSections(const QList<Card>& cards)
{
    return {totalSection(Words::tr("By model"), Words::tr("Model"), totalsByModel(cards)),
            totalSection(Words::tr("By driver"), Words::tr("Driver"), totalsByDriver(cards))};
}

} // namespace dieshot::inventory
