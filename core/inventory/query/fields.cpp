#include "core/inventory/query/fields.h"

#include "core/cards/bottleneck.h"
#include "core/inventory/store/times.h"
#include "core/model/catalog.h"
#include "core/model/words.h"
#include "core/platform/device_files.h"

#include <QJsonObject>

namespace dieshot::inventory {
namespace {

const QMap<QString, QString>& shortFieldNames()
{
    static const QMap<QString, QString> names{{"memory", "memory.total"_key}, {"driver", "driver.version"_key},
                                              {"vbios", "vbios.version"_key}, {"model", "name"_key},
                                              {"slot", "pci.address"_key},    {"warranty", "warranty_end"}};
    return names;
}

const QStringList& recordFieldNames()
{
    static const QStringList names{"id", "host", "state", "use", "first_seen", "last_seen"};
    return names;
}

template<class Enum>
QStringList spellingsOf()
{
    QStringList names;
    for (const char* name : Names<Enum>::all)
        names << QString::fromLatin1(name);
    return names;
}

std::optional<Value> unlessEmpty(const QString& text)
{
    return text.isEmpty() ? std::nullopt : std::optional<Value>(text);
}

std::optional<Value> recordValue(const QString& name, const Card& card)
{
    if (name == u"id")
        return card.id;
    if (name == u"host")
        return unlessEmpty(card.host());
    if (name == u"state")
        return nameOf(card.state);
    if (name == u"use")
        return unlessEmpty(card.use);
    return name == u"first_seen" ? card.firstSeen : card.lastSeen;
}

/// Takes the digits off the front, and returns them without leading zeros.
QStringView takeNumber(QStringView& text)
{
    while (text.startsWith(u'0'))
        text = text.sliced(1);
    const qsizetype length = std::ranges::find_if(text, [](QChar c) { return !c.isDigit(); }) - text.begin();
    return std::exchange(text, text.sliced(length)).first(length);
}

} // namespace

Field::Field(const QString& name) : m_name(name.toLower())
{
    m_name = shortFieldNames().value(m_name, m_name);
    if (m_name.startsWith(u"asset."))
        m_name = m_name.section(u'.', 1);
    else if (recordFieldNames().contains(m_name))
        m_kind = Kind::Record;
    else if (catalogIndex(m_name))
        m_kind = Kind::Property;
}

QString Field::label() const
{
    if (m_name == "driver.version"_key)
        return Words::tr("Driver");
    if (m_name == "memory.total"_key)
        return Words::tr("Memory");
    if (m_kind == Kind::Property)
        return describe(m_name).label;
    return m_name.left(1).toUpper() + m_name.mid(1).replace(u'_', u' ');
}

bool Field::isTime() const
{
    return m_kind == Kind::Record && m_name.endsWith(u"_seen");
}

bool Field::isDate() const
{
    return m_kind == Kind::Asset && (m_name == u"purchase_date" || m_name == u"warranty_end");
}

QStringList Field::possibleValues() const
{
    static const QMap<QString, QStringList> byName{{"state", spellingsOf<CardState>()},
                                                   {"use", {"free", "busy", "faulty"}},
                                                   {"status"_key, spellingsOf<DeviceStatus>()},
                                                   {"activity.limit"_key, spellingsOf<Bottleneck>()},
                                                   {"driver.access"_key, spellingsOf<platform::NodeAccess>()},
                                                   {"vgpu.license"_key, {"licensed", "unlicensed", "grace period"}}};
    return m_kind == Kind::Asset ? QStringList() : byName.value(m_name);
}

std::optional<Value> Field::valueOf(const Card& card) const
{
    if (m_kind == Kind::Record)
        return recordValue(m_name, card);
    if (m_kind == Kind::Asset)
        return unlessEmpty(card.assets.value(m_name));
    const auto value = card.properties.value(m_name);
    // Most consumer cards tell no serial, but have one on a sticker.
    return !value && m_name == "serial"_key ? unlessEmpty(card.assets.value(m_name)) : value;
}

QString Field::textOf(const Card& card) const
{
    if (isTime())
        return ageText(m_name == u"first_seen" ? card.firstSeen : card.lastSeen);
    if (m_kind == Kind::Record && m_name == u"id")
        return QString::number(card.id);
    const auto value = valueOf(card);
    return value ? formatValue(*value, m_kind == Kind::Property ? describe(m_name).unit : Unit::Text) : QString();
}

QStringList builtInFieldNames()
{
    return recordFieldNames() + shortFieldNames().keys();
}

const QStringList& standardAssets()
{
    static const QStringList names{"tag", "owner", "room", "purchase_date", "price", "warranty_end", "notes"};
    return names;
}

QStringList assetNamesOf(const QList<Card>& cards)
{
    QStringList all;
    for (const Card& card : cards)
        all << card.assets.keys();
    all.removeDuplicates();
    all.sort();
    all = standardAssets() + all;
    all.removeDuplicates();
    return all;
}

Assets assetsIn(const QJsonObject& object)
{
    Assets assets;
    for (auto each = object.begin(); each != object.end(); ++each)
        assets.insert(each.key(), each.value().toString());
    return assets;
}

int naturalOrder(QStringView one, QStringView other)
{
    while (!one.isEmpty() && !other.isEmpty()) {
        int order = 0;
        if (one.front().isDigit() && other.front().isDigit()) {
            const QStringView mine = takeNumber(one);
            const QStringView theirs = takeNumber(other);
            order = mine.size() == theirs.size() ? mine.compare(theirs) : static_cast<int>(mine.size() - theirs.size());
        } else {
            order = one.front().toCaseFolded().unicode() - other.front().toCaseFolded().unicode();
            one = one.sliced(1);
            other = other.sliced(1);
        }
        if (order != 0)
            return order;
    }
    return static_cast<int>(one.size() - other.size());
}

} // namespace dieshot::inventory
