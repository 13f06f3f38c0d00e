#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/edit/assets.h"
#include "core/inventory/query/fields.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventorySetCommand : public ChangingCommand
{
public:
    InventorySetCommand()
        : ChangingCommand("set", "Set a card's owner, room or other asset data",
                          "set 12 owner=Ada room=B204 warranty_end=2028-03-31")
    {
        options().argument("CARD", m_name, cardHelp);
        options()
            .list("FIELD", m_fields, {},
                  "KEY=VALUE, where KEY is tag, owner, room, purchase_date, price, warranty_end, notes or a name of "
                  "your own. An empty VALUE clears the field")
            .isRequired
            = true;
        m_dates.addTo(options());
    }

private:
    ExitStatus run() override
    {
        Assets typed;
        for (const QString& field : std::as_const(m_fields)) {
            if (!field.contains(u'='))
                reject(QString("\"%1\" should be KEY=VALUE").arg(field));
            if (const Field named(field.section(u'=', 0, 0).trimmed());
                named.kind() != Field::Kind::Asset && named.name() != "serial")
                reject(QString("%1 comes from the scans, so it cannot be set; asset.%1 is a field of your own")
                           .arg(field.section(u'=', 0, 0)));
            typed.insert(field.section(u'=', 0, 0), field.section(u'=', 1));
        }
        return edit([&](Database& database) {
            const CardId card = theCard(database, m_name);
            setAssets(database, card, typed, m_dates.order());
            const Assets stored = loadCard(database, card).assets;
            QStringList fields;
            QStringList names;
            for (const QString& key : typed.keys())
                names << assetName(key);
            if (names.contains("price") && stored.contains("currency") && !names.contains("currency"))
                names << "currency";
            for (const QString& name : std::as_const(names))
                fields << name + u'=' + stored.value(name);
            return QString("card %1: ").arg(card) + fields.join(", ");
        });
    }

    QString m_name;
    QStringList m_fields;
    DateOrderOption m_dates;
};

} // namespace

std::unique_ptr<Command> makeInventorySetCommand()
{
    return std::make_unique<InventorySetCommand>();
}

} // namespace dieshot::cli
