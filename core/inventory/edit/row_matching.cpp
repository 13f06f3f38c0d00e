#include "core/inventory/edit/row_matching.h"

#include "core/inventory/edit/asset_values.h"
#include "core/inventory/identity/identity.h"
#include "core/inventory/query/questions.h"
#include "core/model/pci_address.h"
#include "core/text/host_list.h"
#include "core/text/plain_text.h"

#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

/// What tells one product from another in a name as people write it, such as "ASUS RTX4070Ti 12 GB (on order)".
struct ModelName
{
    QSet<QString> numbers;
    QSet<QString> variants;
    QSet<QString> words;
    QString memory;

    explicit ModelName(const QString& name)
    {
        static const QRegularExpression remark(R"(\([^)]*\))");
        static const QRegularExpression joint(R"((?<=rtx|gtx|rx)(?=\d)|(?<=\d{4}|ti)(?=ti|super|xt|gre|ada))");
        static const QRegularExpression size(R"(\b(\d{1,3}) ?g(?:i?b)?\b)");
        static const QRegularExpression word("[a-z0-9]+");
        static const QRegularExpression number(R"(^(?!hbm|sxm|gddr|pcie|gen)[a-z]*\d\d)");
        static const QSet<QString> variantWords{"ti",  "super",  "xt", "xtx", "gre",
                                                "ada", "laptop", "d",  "nvl", "blackwell"};
        static const QSet<QString> makers{"nvidia", "geforce", "amd", "radeon", "intel"};
        QString text = name.toLower().remove(remark).replace(joint, " ");
        memory = size.match(text).captured(1);
        for (const auto& match : word.globalMatch(text.remove(size))) {
            const QString each = match.captured();
            if (each.contains(number))
                numbers << each;
            else if (variantWords.contains(each))
                variants << each;
            else if (!makers.contains(each))
                words << each;
        }
    }

    bool fits(const ModelName& other) const
    {
        const bool isSameMemory = memory.isEmpty() || other.memory.isEmpty() || memory == other.memory;
        return isSameMemory && numbers == other.numbers && variants == other.variants
            && (!numbers.isEmpty() || (!words.isEmpty() && words == other.words));
    }
};

/// Whether the card itself reports another, so that the row is about a different card.
bool hasAnotherUuid(const Card& card, const Assets& row)
{
    if (!row.contains("uuid") || uuidMark(card.properties.text("uuid"_key)) == uuidMark(row["uuid"]))
        return false;
    const Identity own = identityOf(card.properties.parsed());
    return !own.uuid.isEmpty() && own.uuid != uuidMark(row["uuid"]);
}

/// For a row whose ids have found no card: whether this card has an id of the same kind, which must then be another.
bool hasOtherIds(const Card& card, const Assets& row)
{
    if ((row.contains("tag") && card.assets.contains("tag")) || hasAnotherUuid(card, row))
        return true;
    return row.contains("serial")
        && (card.assets.contains("serial") || !identityOf(card.properties.parsed()).serial.isEmpty());
}

bool isInAnotherSlot(const Card& card, const Assets& row)
{
    const auto wanted = PciAddress::parse(row.value(slotKey));
    const auto own = PciAddress::parse(card.properties.text("pci.address"_key));
    return wanted && own && wanted != own;
}

/// What the cards that fit the row's host and model make of `missed`, the outcome of its ids.
RowMatch amongPlaced(const QList<const Card*>& cards, const Assets& row, const RowMatch& missed)
{
    const QString place = QString("%1 in %2").arg(row[modelKey], row[hostKey]);
    if (cards.size() == 1)
        return {cards.first(), "host and model"};
    if (cards.size() > 1)
        return {nullptr,
                QString("%1 fit the %2; add a column with the PCI address or the UUID, or set each card's tag")
                    .arg(counted(cards.size(), "card"), place)};
    const QString none = "no card fits the " + place;
    return {nullptr, missed.mayWait ? QString(missed.reason + ", and " + none) : none, true};
}

/// Whether a spreadsheet has rounded the serial, as in 1.65492E+12.
bool isRoundedSerial(const QString& serial)
{
    static const QRegularExpression rounded(R"(^\d([.,]\d+[Ee]\+?|[Ee]\+)\d+$)");
    return serial.contains(u'e', Qt::CaseInsensitive) && serial.contains(rounded);
}

} // namespace

QStringList marksOfRow(const Assets& row)
{
    QStringList marks;
    if (const QString uuid = row.value(QStringLiteral("uuid")); !uuid.isEmpty())
        marks << uuidMark(uuid);
    if (const QString serial = row.value(QStringLiteral("serial")); !serial.isEmpty() && !isRoundedSerial(serial))
        marks << serialMark(serial);
    if (const QString tag = row.value(QStringLiteral("tag")); !tag.isEmpty())
        marks << tagMark(tag);
    return marks;
}

QString hostMark(const QString& host)
{
    return "host:" + host.left(host.indexOf(u'.')).toCaseFolded();
}

bool hasHostAndModel(const Assets& row)
{
    return row.contains(hostKey) && row.contains(modelKey);
}

Assets newsFor(const Card& card, Assets row)
{
    // A serial is kept only where it adds to what the card reports.
    if (const QString serial = row.value("serial");
        serialMark(serial) == serialMark(card.properties.text("serial"_key)) || isRoundedSerial(serial))
        row.remove("serial");
    // "$" is no news to a card whose currency is USD.
    if (const QString own = card.assets.value("currency"); agreedCurrency(own, row.value("currency")) == own)
        row.remove("currency");
    row.removeIf([&](Assets::iterator cell) {
        // Our own CSV flattens line breaks.
        return cell.key().startsWith(u'#') || cell.key() == u"uuid"
            || card.assets.value(cell.key()).simplified() == cell.value().simplified();
    });
    return row;
}

RowMatcher::RowMatcher(Database& database) : m_database(&database)
{
    for (const Row& row : database.run("SELECT mark, card FROM marks"))
        m_marked[row.text(0)] << row.integer(1);
    for (const Host& host : allHosts(database))
        m_namesOfHost.insert(host.name, QStringList{host.name} + host.aliases);
    for (const Card& card : findCards(database, {.includesRetired = true})) {
        m_cards.emplace(card.id, card);
        if (const QString uuid = card.properties.text("uuid"_key); !uuid.isEmpty())
            m_looselyMarked[uuidMark(uuid)] << card.id;
        if (const QString serial = card.properties.text("serial"_key); serialMark(serial) != serialMark({}))
            m_looselyMarked[serialMark(serial)] << card.id;
        for (const QString& name : m_namesOfHost.value(card.lastHost)) {
            if (QList<CardId>& cards = m_looselyMarked[hostMark(name)];
                card.state == CardState::Present && !cards.endsWith(card.id))
                cards << card.id;
        }
    }
}

QList<CardId> RowMatcher::cardsBy(const QString& field, const QString& text) const
{
    if (field == idKey)
        return m_database->integers("SELECT card FROM records WHERE id = ?", {text.toLongLong()});
    if (field == u"tag")
        return m_marked.value(tagMark(text));
    const QString mark = field == u"uuid" ? uuidMark(text) : serialMark(text);
    QList<CardId> cards = m_marked.value(mark);
    if (field == u"serial")
        cards << m_marked.value(stickerMark(text));
    if (cards.isEmpty())
        cards = m_looselyMarked.value(mark);
    std::ranges::sort(cards);
    cards.erase(std::unique(cards.begin(), cards.end()), cards.end());
    return cards;
}

RowMatch RowMatcher::byIds(const Assets& row) const
{
    static const QStringList fields{"uuid", "serial", "tag", idKey};
    QList<CardId> fitting;
    QStringList tried;
    QString foundBy;
    for (const QString& field : fields) {
        // An id means nothing in another inventory, so it only settles what the rest leaves open.
        const bool isSettled
            = fitting.isEmpty() ? !tried.isEmpty() && !tried.first().startsWith(u"tag") : fitting.size() == 1;
        if (!row.contains(field) || (field == idKey && isSettled))
            continue;
        const QString name = QString(field).remove(u'#');
        tried << name + u' ' + row[field];
        QList<CardId> cards = cardsBy(field, row[field]);
        if (cards.isEmpty())
            continue;
        cards.removeIf([&](CardId card) { return !fitting.isEmpty() && !fitting.contains(card); });
        if (cards.isEmpty())
            return {nullptr, tried.join(" and ") + " are those of different cards"};
        if (fitting.size() != 1)
            foundBy = name;
        fitting = cards;
    }
    if (fitting.size() > 1)
        return {nullptr, counted(fitting.size(), "card") + " have " + tried.join(" and ")};
    if (tried.isEmpty())
        return {nullptr, "it has no serial, UUID or tag"};
    if (fitting.isEmpty() && isRoundedSerial(row.value("serial")))
        return {nullptr, "no card has " + tried.join(" or ") + "; the spreadsheet has rounded that serial"};
    if (fitting.isEmpty() || !m_cards.contains(fitting.first()))
        return {nullptr, "no card has " + tried.join(" or "), !marksOfRow(row).isEmpty()};
    const Card& card = m_cards.at(fitting.first());
    if (hasAnotherUuid(card, row))
        return {nullptr, QString("it fits card %1, but that has another UUID").arg(card.id)};
    return {&card, foundBy};
}

QList<const Card*> RowMatcher::byPlace(const Assets& row) const
{
    QList<const Card*> cards;
    std::optional<ModelName> wanted;
    for (const CardId id : m_looselyMarked.value(hostMark(row[hostKey]))) {
        const Card& card = m_cards.at(id);
        const auto isMeant = [&](const QString& name) { return isSameHost(name, row[hostKey]); };
        if (std::ranges::none_of(m_namesOfHost.value(card.lastHost), isMeant) || hasOtherIds(card, row)
            || isInAnotherSlot(card, row))
            continue;
        if (!wanted)
            wanted.emplace(row[modelKey]);
        if (wanted->fits(ModelName(card.properties.text("name"_key))))
            cards << &card;
    }
    return cards;
}

QList<RowMatch> RowMatcher::match(const QList<Assets>& rows, bool (*isOpen)(const Card&)) const
{
    QList<RowMatch> matches;
    QSet<const Card*> named;
    for (const Assets& row : rows) {
        matches << byIds(row);
        named << matches.last().card;
    }
    QHash<const Card*, QList<qsizetype>> placed;
    for (qsizetype index = 0; index < rows.size(); ++index) {
        RowMatch& each = matches[index];
        const Assets& row = rows[index];
        if (each.card || !hasHostAndModel(row) || (!each.mayWait && !marksOfRow(row).isEmpty()))
            continue;
        QList<const Card*> cards = byPlace(row);
        cards.removeIf([&](const Card* card) { return named.contains(card) || (isOpen && !isOpen(*card)); });
        each = amongPlaced(cards, row, each);
        if (each.card)
            placed[each.card] << index;
    }
    for (const auto& [card, indices] : placed.asKeyValueRange()) {
        for (const qsizetype index : indices.size() > 1 ? indices : QList<qsizetype>())
            matches[index] = {nullptr,
                              QString("%1 fit card %2 by host and model; set its tag or serial to say which is meant")
                                  .arg(counted(indices.size(), "row"), QString::number(card->id))};
    }
    return matches;
}

} // namespace dieshot::inventory
