#include "core/inventory/query/questions.h"

#include "core/inventory/identity/present_state.h"
#include "core/inventory/identity/sightings.h"
#include "core/inventory/query/outages.h"
#include "core/inventory/query/value_index.h"
#include "core/inventory/store/times.h"
#include "core/model/catalog.h"
#include "core/text/spelling.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

QString escapedForLike(QString text)
{
    return text.replace(u'!', "!!").replace(u'%', "!%").replace(u'_', "!_");
}

Card cardFrom(const Row& row, const QHash<HostId, Outage>& outages)
{
    Card card;
    card.id = row.integer(0);
    card.lastHost = row.text(1);
    card.isInHost = row.integer(2) != 0;
    card.firstSeen = row.integer(3);
    card.lastSeen = row.integer(4);
    card.use = card.isInHost ? row.text(5) : QString();
    if (card.use == u"free" && (std::abs(now() - card.lastSeen) > longestFresh || outages.contains(row.integer(10))))
        card.use.clear();
    card.properties = PropertyLines(row.bytes(7));
    if (!row.isNull(8) || (card.isInHost && !row.isNull(9)))
        card.state = CardState::Retired;
    else if (!card.isInHost)
        card.state = CardState::Removed;
    card.assets = assetsIn(QJsonDocument::fromJson(row.text(6).toUtf8()).object());
    return card;
}

QList<Card> cardsWhere(Database& database, bool needsAll, const QString& where, const QList<Cell>& parameters)
{
    // The body is fetched as bytes, which spares two conversions of megabytes.
    const QString body = database.isServer() ? QString("convert_to(p.body, 'UTF8')") : QString("CAST(p.body AS BLOB)");
    const QList<Row> rows = database.run(
        QString("SELECT c.id, h.name, c.in_host, c.first_seen, c.last_seen, c.activity, c.assets, %1, r.retired_at, "
                "h.retired_at, h.id FROM cards c CROSS JOIN hosts h CROSS JOIN records r CROSS JOIN %2 p "
                "WHERE h.id = c.host AND r.id = c.id AND p.card = c.id")
                .arg(body, needsAll ? QString("card_properties") : QString("card_summaries"))
            + where,
        parameters);
    if (rows.isEmpty())
        return {};
    const auto outages = outagesIn(database, rows.size() == 1 ? std::optional(rows.first().integer(10)) : std::nullopt);
    QList<Card> cards;
    for (const Row& row : rows)
        cards << cardFrom(row, outages);
    return cards;
}

QList<Host> hostsWhere(Database& database, std::optional<HostId> only)
{
    const auto rows = [&](const QString& query, const QString& column, const QString& order) {
        return only ? database.run(query + " WHERE " + column + " = ?" + order, {*only}) : database.run(query + order);
    };
    QHash<HostId, QStringList> aliases;
    for (const Row& row : rows("SELECT host, name FROM host_names", "host", " ORDER BY folded"))
        aliases[row.integer(0)] << row.text(1);
    const auto outages = outagesIn(database, only);
    QList<Host> hosts;
    for (const Row& row :
         rows("SELECT id, name, (SELECT max(taken_at) FROM scans WHERE host = h.id), "
              "(SELECT count(*) FROM cards WHERE host = h.id AND in_host = 1), retired_at FROM hosts h",
              "id", {})) {
        const HostId id = row.integer(0);
        hosts << Host{id,
                      row.text(1),
                      row.integer(2),
                      row.integer(3),
                      !row.isNull(4),
                      aliases.value(id),
                      outages.contains(id) ? std::optional(outages[id]) : std::nullopt};
    }
    return hosts;
}

QStringList allFieldNames(Database& database)
{
    QStringList names = builtInFieldNames() + standardAssets();
    for (const Row& row : database.run("SELECT DISTINCT name FROM assets ORDER BY name"))
        names << row.text(0);
    for (const PropertyInfo& info : catalog())
        names << info.key;
    return names;
}

/// A misspelt key must not pass for a question that no card answers.
void checkFields(Database& database, const QList<Field>& fields)
{
    for (const Field& field : fields) {
        if (field.kind() == Field::Kind::Asset && !standardAssets().contains(field.name())
            && !database.integer("SELECT record FROM assets WHERE name = ? LIMIT 1", {field.name()}))
            refuse(QString("\"%1\" is neither a property's key nor an asset field of this inventory").arg(field.name())
                   + didYouMean(closestWord(field.name(), allFieldNames(database))));
    }
}

QList<CardId> cardsNamed(Database& database, const QString& name)
{
    static const QRegularExpression prefixed("^(?:card:)?(?:(id|uuid|serial|tag):)?(.*)$",
                                             QRegularExpression::DotMatchesEverythingOption);
    const auto parts = prefixed.match(name);
    const QString text = parts.captured(2);
    const auto mayBe
        = [&](const char* kind) { return parts.captured(1).isEmpty() || parts.captured(1) == QLatin1StringView(kind); };

    QList<CardId> cards;
    // The id of a merged record still leads to its card.
    if (const qint64 number = text.toLongLong(); mayBe("id") && QString::number(number) == text)
        cards << database.integers("SELECT card FROM records WHERE id = ?", {number});
    if (mayBe("tag"))
        cards << cardsMarked(database, tagMark(text));
    if (mayBe("uuid"))
        cards << cardsMarked(database, uuidMark(text));
    if (mayBe("serial"))
        cards << cardsMarked(database, serialMark(text)) << cardsMarked(database, stickerMark(text));

    // Even what identifies nothing in a scan, such as Intel's UUID, names a card.
    constexpr qsizetype shortestStart = 6;
    const QString start = bareUuid(text);
    for (const Card& card : start.size() < shortestStart ? QList<Card>()
                                                         : cardsWhere(database, false, " AND c.words LIKE ? ESCAPE '!'",
                                                                      {QString(u'%' + escapedForLike(start) + u'%')})) {
        if ((mayBe("uuid") && bareUuid(card.properties.text("uuid"_key)).startsWith(start))
            || (mayBe("serial") && card.properties.text("serial"_key).toLower() == start))
            cards << card.id;
    }
    std::ranges::sort(cards);
    cards.erase(std::ranges::unique(cards).begin(), cards.end());
    return cards;
}

} // namespace

QList<Card> findCards(Database& database, const CardQuery& query)
{
    const Transaction transaction(database, Access::Read);
    const QList<Field> fields = query.filter.fields();
    checkFields(database, fields + query.neededFields);
    const bool includesRetired
        = query.includesRetired || std::ranges::count(fields, QString("state"), &Field::name) > 0;
    const bool needsAll
        = query.needsAllProperties || std::ranges::any_of(fields + query.neededFields, &Field::needsAllProperties);

    QString where;
    QList<Cell> patterns;
    for (const QString& word : query.filter.words()) {
        where += " AND (c.words LIKE ? ESCAPE '!' OR c.asset_words LIKE ? ESCAPE '!')";
        patterns << QList<Cell>(2, QString(u'%' + escapedForLike(word) + u'%'));
    }

    if (const auto candidates = candidatesFor(database, query.filter)) {
        where += " AND c.id IN (0";
        for (const CardId card : *candidates)
            where += u',' + QString::number(card);
        where += u')';
    }
    QList<std::pair<QString, Card>> placed;
    for (const Card& card : cardsWhere(database, needsAll, where, patterns)) {
        if ((includesRetired || card.state != CardState::Retired) && query.filter.admits(card))
            placed.emplace_back(card.properties.text("pci.address"_key), card);
    }
    std::ranges::sort(placed, [](const auto& one, const auto& other) {
        if (one.second.isInHost != other.second.isInHost)
            return one.second.isInHost;
        if (const int order = naturalOrder(one.second.lastHost, other.second.lastHost))
            return order < 0;
        return std::tie(one.second.lastHost, one.first, one.second.id)
            < std::tie(other.second.lastHost, other.first, other.second.id);
    });
    QList<Card> cards;
    for (const auto& [slot, card] : std::as_const(placed))
        cards << card;
    return cards;
}

Card loadCard(Database& database, CardId id)
{
    const QList<Card> cards = cardsWhere(database, false, " AND c.id = ?", {id});
    if (cards.isEmpty())
        refuse(QString("the inventory has no card %1").arg(id));
    return cards.first();
}

CardId theCard(Database& database, const QString& name)
{
    const QList<CardId> cards = cardsNamed(database, name);
    if (cards.isEmpty())
        refuse(QString("no card of the inventory has the id, UUID, serial or tag \"%1\"").arg(name));
    if (cards.size() == 1)
        return cards.first();
    QStringList descriptions;
    for (const CardId id : cards) {
        const Card card = loadCard(database, id);
        descriptions << QString("id:%1 (%2 in %3%4)")
                            .arg(QString::number(id), card.properties.text("name"_key), card.lastHost,
                                 card.assets.contains("tag") ? ", tag:" + card.assets["tag"] : QString());
    }
    refuse(QString("\"%1\" fits several cards: %2; say which is meant with id:, tag:, serial: or uuid:")
               .arg(name, descriptions.join(" and ")));
}

QList<Host> allHosts(Database& database)
{
    const Transaction transaction(database, Access::Read);
    QList<Host> hosts = hostsWhere(database, {});
    std::ranges::sort(hosts, [](const Host& one, const Host& other) {
        const int order = naturalOrder(one.name, other.name);
        return order != 0 ? order < 0 : one.name < other.name;
    });
    return hosts;
}

Host loadHost(Database& database, HostId id)
{
    const QList<Host> hosts = hostsWhere(database, id);
    if (hosts.isEmpty())
        refuse("the inventory no longer has that host");
    return hosts.first();
}

HostId theHost(Database& database, const QString& name)
{
    const auto host = hostNamed(database, name);
    if (!host)
        refuse(QString("the inventory has no host \"%1\"").arg(name));
    return *host;
}

CardOrHost theCardOrHost(Database& database, const QString& name)
{
    if (name.startsWith(u"host:"))
        return {true, theHost(database, name.section(u':', 1))};
    if (name.startsWith(u"card:"))
        return {false, theCard(database, name)};
    const auto host = hostNamed(database, name);
    const bool isCard = !cardsNamed(database, name).isEmpty();
    if (host && isCard)
        refuse(QString("\"%1\" is both a host and a card; write host:%1 or card:%1").arg(name));
    if (!host && !isCard)
        refuse(
            QString("the inventory has neither a host \"%1\" nor a card with that id, UUID, serial or tag").arg(name));
    return host ? CardOrHost{true, *host} : CardOrHost{false, theCard(database, name)};
}

} // namespace dieshot::inventory
