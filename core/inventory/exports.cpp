#include "core/inventory/exports.h"

#include "core/model/words.h"

namespace dieshot::inventory {

QList<ExportFormat> exportFormats()
{
    return {{"csv", Words::tr("Spreadsheet"), "csv", asCsv},
            {"html", Words::tr("Web page"), "html", asHtml},
            {"json", Words::tr("Backup of everything"), "json", nullptr},
            {"netbox-types", Words::tr("NetBox module types"), "csv", asNetboxTypes},
            {"netbox-bays", Words::tr("NetBox module bays"), "csv", asNetboxBays},
            {"netbox", Words::tr("NetBox modules"), "csv", asNetboxModules},
            {"snipeit", Words::tr("Snipe-IT assets"), "csv", asSnipeIt},
            {"gres", Words::tr("Slurm's gres.conf"), "conf", asGresConf},
            {"prometheus", Words::tr("Prometheus metrics"), "prom", asPrometheus}};
}

ExportFormat exportFormat(const QString& name)
{
    const QList<ExportFormat> all = exportFormats();
    return all.value(std::ranges::find(all, name, &ExportFormat::name) - all.begin(), all.first());
}

QList<Card> installedOf(const QList<Card>& cards)
{
    const auto placeOf
        = [](const Card& card) { return std::pair(card.lastHost, card.properties.text("pci.address"_key)); };
    QList<Card> installed = cards;
    installed.removeIf([](const Card& card) { return !card.isInHost; });
    QMap<std::pair<QString, QString>, std::pair<Time, CardId>> latest;
    for (const Card& card : std::as_const(installed)) {
        auto& holder = latest[placeOf(card)];
        holder = std::max(holder, {card.lastSeen, card.id});
    }
    installed.removeIf(
        [&](const Card& card) { return !placeOf(card).second.isEmpty() && latest[placeOf(card)].second != card.id; });
    return installed;
}

} // namespace dieshot::inventory
