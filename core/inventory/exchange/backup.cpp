#include "core/inventory/exchange/backup.h"

#include "core/importers/import.h"
#include "core/inventory/edit/derive.h"
#include "core/inventory/exchange/json.h"
#include "core/inventory/exchange/salvage.h"
#include "core/inventory/store/schema.h"
#include "core/inventory/store/tables.h"
#include "core/model/json_node.h"
#include "core/platform/files.h"
#include "core/platform/input_file.h"
#include "core/text/decoding.h"
#include "core/text/plain_text.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QSet>

namespace dieshot::inventory {
namespace {

QList<Table> tablesOfVersion(qint64 version)
{
    QList<Table> tables = storedTables();
    tables.removeIf([version](const Table& table) { return table.since > version; });
    return tables;
}

QByteArray lineOf(const QJsonArray& row)
{
    return QJsonDocument(row).toJson(QJsonDocument::Compact);
}

/// Sorted here, since the two databases order text differently.
QByteArrayList linesOf(Database& database, const Table& table, const QList<Row>& substitutes = {})
{
    QSet<qint64> replaced;
    for (const Row& row : substitutes)
        replaced << row.integer(0);
    QList<Row> rows = database.run("SELECT * FROM " + table.name);
    rows.removeIf([&](const Row& row) { return replaced.contains(row.integer(0)); });
    QByteArrayList lines;
    for (const Row& row : std::as_const(rows << substitutes))
        lines << lineOf(rowAsJson(row));
    std::ranges::sort(lines);
    return lines;
}

bool holds(Database& database, const JsonNode& saved)
{
    return std::ranges::all_of(storedTables(), [&](const Table& table) {
        QByteArrayList lines;
        for (const JsonNode& row : saved[table.name].items())
            lines << lineOf(row.value().toArray());
        std::ranges::sort(lines);
        return lines == linesOf(database, table);
    });
}

void fill(Database& database, const JsonNode& saved, qint64 version)
{
    database.run("DELETE FROM counters");
    for (const Table& table : tablesOfVersion(version)) {
        if (!saved[table.name].isPresent())
            saved[table.name].fail("is missing");
        QList<Row> rows;
        for (const JsonNode& row : saved[table.name].items())
            rows << rowFromJson(row, table);
        database.insert(table.name, rows);
    }
    for (const QString& name : QStringList{"hosts", "facts", "scans", "records", "attempts", "waiting_rows", "edits"}) {
        if (database.integer("SELECT max(id) FROM " + name) > database.latestId(name))
            saved["counters"].fail("is behind the table " + name);
    }
    if (database.integer("SELECT r.id FROM records r LEFT JOIN records c ON c.id = r.card AND c.card = c.id AND "
                         "c.merged_into IS NULL WHERE c.id IS NULL"))
        saved["records"].fail("names a card that is not there");
}

void putInSubstitutes(Database& database, const Damage& damage)
{
    for (const Row& row : damage.substitutes.value("facts"))
        database.run("UPDATE facts SET digest = ?, body = ? WHERE id = ?", {row.text(1), row.text(2), row.integer(0)});
    for (const Row& row : damage.substitutes.value("archives")) {
        database.run("DELETE FROM archives WHERE scan = ?", {row.integer(0)});
        database.run("INSERT INTO archives VALUES (?, NULL, ?)", {row.integer(0), row.bytes(2)});
    }
}

void deriveEverything(Database& database)
{
    deriveCards(database, database.integers("SELECT id FROM records WHERE id = card ORDER BY id"));
    for (const HostId host : database.integers("SELECT id FROM hosts"))
        deriveHost(database, host);
}

JsonNode rootOf(const QByteArray& backup)
{
    QJsonParseError error{};
    const bool isPlain = backup.startsWith('{');
    const QJsonDocument document = QJsonDocument::fromJson(isPlain ? backup : decodedText(backup).toUtf8(), &error);
    if (!document.isObject())
        refuse("the backup is cut short or damaged: " + error.errorString());
    JsonNode root(document.object());
    if (const qint64 version = root["version"].integer(); version > schemaVersion())
        refuse(QString("the backup's version, %1, is newer than this dieshot reads (%2); update dieshot")
                   .arg(version)
                   .arg(schemaVersion()));
    return root;
}

} // namespace

Export backupOf(Database& database, OnDamage onDamage)
{
    database.checkExists();
    const Transaction transaction(database, Access::Read);
    if (!database.integer("SELECT latest FROM counters LIMIT 1")) // A failed `add` or `collect` may have left it.
        database.fail("it has never held a scan, so there is nothing to back up", Error::Kind::BadInput);
    const Damage damage = damageIn(database);
    if (!damage.names.isEmpty() && onDamage == OnDamage::Refuse)
        database.fail(
            "it is damaged in " + damage.summary()
            + ". No backup was written; `inventory export --format json --salvage` saves everything that is intact");

    // The tables of an older shared store can be saved, but its cards cannot be listed.
    const qint64 version = storedVersion(database);
    const QList<Card> cards
        = version == schemaVersion() ? findCards(database, {.includesRetired = true}) : QList<Card>();
    QByteArray json = "{\"format\": \"dieshot.inventory\", \"version\": " + QByteArray::number(version)
        + ",\n\"cards\": " + cardListAsJson(cards) + ",\n\"tables\": {";
    for (const Table& table : tablesOfVersion(version))
        json += "\n\"" + table.name.toLatin1() + "\": [\n"
            + linesOf(database, table, damage.substitutes.value(table.name)).join(",\n") + "\n],";
    json.back() = '}';
    Export backup{withControlsEscaped(json += "}\n")};
    if (const auto fits = platform::labSizeLimit.check(backup.bytes.size()); !fits)
        database.fail("its backup could not be restored, since " + fits.error());
    for (const QString& name : damage.names)
        backup.remarks << "damaged, and not saved: " + name;
    return backup;
}

bool isBackup(const QByteArray& bytes)
{
    // A tool that sorts the members puts the cards first.
    static const QRegularExpression start(R"(^\s*\{\s*("format"\s*:\s*"dieshot\.inventory"|"cards"\s*:\s*\[))");
    constexpr qsizetype enough = 512;
    return decodedText(bytes.left(enough)).contains(start);
}

QString restore(Database& database, const QByteArray& backup, OnDamage onDamage)
{
    try {
        const JsonNode root = rootOf(backup);
        const JsonNode saved = root["tables"];
        if (!saved.isPresent())
            refuse("it is a list of cards, not a backup; `inventory export --format json` writes one");
        Transaction transaction(database, Access::Write);
        if (database.integer(
                "SELECT id FROM hosts UNION ALL SELECT id FROM edits UNION ALL SELECT id FROM facts LIMIT 1")) {
            if (holds(database, saved))
                return "the inventory holds this backup already";
            refuse("a backup is restored only into an empty inventory, and " + database.address().shown() + " is not");
        }
        fill(database, saved, std::max<qint64>(1, root["version"].integer()));
        const Damage damage = damageIn(database);
        if (!damage.names.isEmpty() && onDamage == OnDamage::Refuse)
            refuse("the backup is damaged in " + damage.summary()
                   + "; `inventory add --salvage` restores everything that is intact");
        putInSubstitutes(database, damage);
        deriveEverything(database);
        const auto count = [&](const QString& noun) {
            return counted(database.integer("SELECT count(*) FROM " + noun + u's').value(), noun);
        };
        const QString done = QString("restored %1, %2 and %3").arg(count("host"), count("card"), count("scan"));
        transaction.commit();
        return damage.names.isEmpty() ? done : done + ", without " + damage.summary();
    } catch (const JsonShapeError& error) {
        refuse("damaged backup: " + error.message());
    }
}

QString upgrade(Database& database, const QString& backupPath)
{
    database.checkExists();
    Transaction transaction(database, Access::Write);
    const qint64 version = storedVersion(database);
    if (version == schemaVersion())
        return QString("the inventory %1 has version %2, which is the latest")
            .arg(database.address().shown())
            .arg(version);
    QString news = QString("upgraded %1 from version %2 to %3")
                       .arg(database.address().shown(), QString::number(version), QString::number(schemaVersion()));
    if (database.integer("SELECT latest FROM counters LIMIT 1")) {
        if (QFileInfo::exists(backupPath))
            refuse(backupPath + " exists; name another file for the backup with --backup");
        if (const auto written
            = platform::writeAtomically(backupPath, backupOf(database).bytes, platform::Readers::OwnerOnly);
            !written)
            throw Error(Error::Kind::Store, written.error() + "; the inventory is as it was");
        news += "; " + backupPath + " is its backup from before";
    }
    migrate(database);
    transaction.commit();
    return news;
}

} // namespace dieshot::inventory
