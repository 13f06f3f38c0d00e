#include "core/inventory/identity/facts.h"

#include "core/model/json.h"

#include <QCryptographicHash>
#include <QJsonDocument>

namespace dieshot::inventory {
namespace {

Properties valuesOf(const Properties& all, const QList<Key>& keys)
{
    Properties chosen;
    for (const Key& key : keys) {
        for (const Reading& reading : all.readings(key)) {
            if (reading.outcome && reading.cause() != Cause::CutShort)
                chosen.set(key, {reading.outcome, reading.source});
        }
    }
    return chosen;
}

} // namespace

const QList<Key>& trackedKeys()
{
    static const QList<Key> keys{"name"_key,
                                 "pci.address"_key,
                                 "driver.kernel"_key,
                                 "driver.version"_key,
                                 "driver.cuda_version"_key,
                                 "driver.persistence"_key,
                                 "driver.virtualization"_key,
                                 "vbios.version"_key,
                                 "nvml.inforom_version"_key,
                                 "memory.total"_key,
                                 "memory.max_clock"_key,
                                 "memory.bar1_total"_key,
                                 "compute.units"_key,
                                 "compute.max_clock"_key,
                                 "compute.mode"_key,
                                 "power.limit"_key,
                                 "pcie.max_generation"_key,
                                 "pcie.max_width"_key,
                                 "ecc.enabled"_key,
                                 "mig.enabled"_key,
                                 "amd.compute_partitioning"_key,
                                 "amd.memory_partitioning"_key,
                                 "amd.performance_level"_key,
                                 "amd.bad_pages"_key,
                                 "ecc.uncorrected_lifetime"_key,
                                 "retired_pages.uncorrected"_key,
                                 "remapped_rows.uncorrected"_key,
                                 "remapped_rows.failed"_key,
                                 "host.os"_key,
                                 "host.kernel"_key,
                                 "host.firmware"_key,
                                 "host.board"_key,
                                 "host.cpu"_key};
    return keys;
}

QList<Properties> factsOfCards(const QList<const Device*>& cards)
{
    const QList<Key> keys
        = trackedKeys() + QList{"vendor"_key, "uuid"_key, "serial"_key, "pci.device_id"_key, "compute.target"_key};
    QList<Properties> all;
    QStringList marks;
    for (const Device* card : cards) {
        all << valuesOf(card->properties, keys);
        marks << identityOf(all.last()).marks();
    }
    for (Properties& facts : all) {
        const Identity identity = identityOf(facts);
        if (marks.count(identity.uuid) > 1)
            facts.remove("uuid"_key);
        if (marks.count(identity.serial) > 1)
            facts.remove("serial"_key);
    }
    return all;
}

QList<Identity> identitiesOf(const QList<const Device*>& cards)
{
    QList<Identity> identities;
    for (const Properties& facts : factsOfCards(cards))
        identities << identityOf(facts);
    return identities;
}

Properties factsOfHost(const Snapshot& snapshot)
{
    return valuesOf(snapshot.host, trackedKeys());
}

qint64 keepFacts(Database& database, const Properties& facts)
{
    const QByteArray body = QJsonDocument(toJson(facts)).toJson(QJsonDocument::Compact);
    const QString digest = digestOf(body);
    if (const auto known = database.integer("SELECT id FROM facts WHERE digest = ?", {digest}))
        return *known;
    const qint64 id = database.newId("facts");
    database.run("INSERT INTO facts VALUES (?, ?, ?)", {id, digest, QString::fromUtf8(body)});
    return id;
}

std::optional<Properties> factsIn(const QString& body)
{
    const QJsonDocument json = QJsonDocument::fromJson(body.toUtf8());
    try {
        return json.isObject() ? std::optional(readProperties(JsonNode(json.object()))) : std::nullopt;
    } catch (const JsonShapeError&) {
        return std::nullopt;
    }
}

Properties loadFacts(Database& database, qint64 id)
{
    const auto facts = factsIn(database.text("SELECT body FROM facts WHERE id = ?", {id}));
    if (!facts)
        database.fail(QString("the facts numbered %1 are damaged").arg(id));
    return *facts;
}

QString digestOf(const QByteArray& bytes)
{
    constexpr qsizetype keptBytes = 18;
    return QString::fromLatin1(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).first(keptBytes).toBase64());
}

} // namespace dieshot::inventory
