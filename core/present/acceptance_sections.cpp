#include "core/present/acceptance_sections.h"

#include "core/model/json.h"
#include "core/model/words.h"
#include "core/present/benchmark_sections.h"

namespace dieshot {
namespace {

using CardStanding = AcceptedCard::Standing;

/// The tests whose figures get a column: the headline ones that were run, or else the first.
QStringList shownTests(const AcceptedModel& model, const QList<Snapshot>& machines)
{
    QStringList measured;
    for (const AcceptedCard& card : model.cards) {
        for (const BenchmarkResult& result : machines[card.device.machine].benchmarksOf(card.device.id)) {
            if (result.isTrustworthy() && !measured.contains(result.id))
                measured << result.id;
        }
    }
    QStringList headlines = headlineBenchmarks();
    headlines.removeIf([&](const QString& id) { return !measured.contains(id); });
    return headlines.isEmpty() ? measured.mid(0, 4) : headlines;
}

QString modelTitle(const AcceptedModel& model)
{
    const auto countOf
        = [&](CardStanding standing) { return std::ranges::count(model.cards, standing, &AcceptedCard::standing); };
    QStringList parts;
    for (const auto& [standing, words] : {std::pair{CardStanding::Broken, Words::tr("%1 broken")},
                                          {CardStanding::Outlier, Words::tr("%1 slow")},
                                          {CardStanding::Usual, Words::tr("%1 alike")},
                                          {CardStanding::NotMeasured, Words::tr("%1 not measured")}}) {
        if (countOf(standing) > 0)
            parts << words.arg(countOf(standing));
    }
    const bool isCompared
        = std::ranges::any_of(model.cards, [](const AcceptedCard& card) { return card.share.has_value(); });
    return model.name + ": "
        + (isCompared || countOf(CardStanding::Usual) == 0 ? parts.join(", ")
                                                           : Words::tr("no other card to compare with"));
}

Section cardTable(const AcceptedModel& model, const QList<Snapshot>& machines)
{
    const QStringList tests = shownTests(model, machines);
    Section table{modelTitle(model), {{Words::tr("Host")}, {Words::tr("GPU")}}};
    for (const QString& test : tests)
        table.columns << Section::Column{benchmarkLabel(test), ColumnKind::Quantity};
    table.columns << Section::Column{Words::tr("Against the median")} << Section::Column{Words::tr("Likely cause")};
    for (const AcceptedCard& card : model.cards) {
        const Snapshot& machine = machines[card.device.machine];
        const QList<BenchmarkResult> results = machine.benchmarksOf(card.device.id);
        QStringList cells{machine.hostName(), machine.device(card.device.id)->number};
        for (const QString& test : tests) {
            const auto result = std::ranges::find(results, test, &BenchmarkResult::id);
            cells << (result != results.end() && result->isTrustworthy()
                          ? formatNumber(result->outcome->value, result->unit)
                          : QString("-"));
        }
        const QString where = card.worstTest.isEmpty() ? QString("-") : benchmarkLabel(card.worstTest);
        cells << (card.share ? Words::tr("%1 in %2").arg(differenceText(*card.share, 1), where) : where) << card.cause;
        table.addRow(cells).tone
            = card.standing <= CardStanding::Outlier ? Section::Row::Tone::Warning : Section::Row::Tone::Normal;
    }
    return table;
}

/// A bar for each percent that has cards, by their worst test.
Section spreadChart(const AcceptedModel& model)
{
    QMap<int, int> cardsByPercent;
    for (const AcceptedCard& card : model.cards) {
        if (card.share)
            ++cardsByPercent[qRound(100 * std::min(*card.share, 10.0))];
    }
    Section chart{.columns = {{Words::tr("Worst test"), ColumnKind::Quantity}, {Words::tr("Cards")}}};
    constexpr double longestBar = 40;
    for (const auto& [percent, cards] : std::as_const(cardsByPercent).asKeyValueRange()) {
        const auto length
            = static_cast<qsizetype>(std::ceil(longestBar * cards / std::ranges::max(std::as_const(cardsByPercent))));
        chart.addRow({differenceText(percent / 100.0, 0), QString(length, u'█') + u' ' + QString::number(cards)});
    }
    return chart;
}

} // namespace

QList<Section> acceptanceSections(const QList<Snapshot>& machines)
{
    QList<Section> sections;
    for (const AcceptedModel& model : acceptanceOf(machines))
        sections << cardTable(model, machines) << spreadChart(model);
    return sections;
}

QJsonArray acceptanceAsJson(const QList<Snapshot>& machines)
{
    QJsonArray models;
    for (const AcceptedModel& model : acceptanceOf(machines)) {
        QJsonArray cards;
        for (const AcceptedCard& card : model.cards) {
            const Snapshot& machine = machines[card.device.machine];
            QJsonObject line{{"host", machine.hostName()},
                             {"device", card.device.id},
                             {"number", machine.device(card.device.id)->number},
                             {"standing", nameOf(card.standing)},
                             {"share", numberOrNull(card.share)}};
            insertIfAny(line, "test", card.worstTest);
            insertIfAny(line, "cause", card.cause);
            cards << line;
        }
        models << QJsonObject{{"name", model.name}, {"cards", cards}};
    }
    return models;
}

} // namespace dieshot
