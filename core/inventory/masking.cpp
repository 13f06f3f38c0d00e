#include "core/inventory/masking.h"

#include "core/model/redact.h"

namespace dieshot::inventory {
namespace {

const QString masked = QStringLiteral("redacted");

} // namespace

void mask(Card& card)
{
    Snapshot holder;
    holder.devices << Device{.id = {}, .properties = card.properties.parsed()};
    card.properties = PropertyLines(redacted(holder).devices.first().properties);
    card.lastHost = masked;
    for (const auto& [name, value] : card.assets.asKeyValueRange()) {
        if (name != "price" && !Field("asset." + name).isDate())
            value = masked;
    }
}

void mask(Host& host)
{
    host.name = masked;
}

void mask(Change& change)
{
    change.host = masked;
    if (change.key == "host")
        change.from = change.to = masked;
}

void mask(Chronicle& chronicle)
{
    if (chronicle.card)
        mask(*chronicle.card);
    chronicle.host = masked;
    for (Place& place : chronicle.scans)
        place.host = masked;
    mask(chronicle.changes);
}

} // namespace dieshot::inventory
