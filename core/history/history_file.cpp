#include "core/history/history_file.h"

#include "core/inventory/identity/identity.h"
#include "core/platform/files.h"

#include <QDir>
#include <ranges>

namespace dieshot::history {
namespace {

/// "dsHi", which tells the file from any other SQLite database.
constexpr qint64 applicationId = 0x64734869;
constexpr qint64 version = 1;

QString fileToOpen(const QString& path, HistoryFile::Access access)
{
    if (access == HistoryFile::Access::Read)
        return QFileInfo(path).size() > 0 ? path : QString(":memory:");
    if (const auto created = platform::createPrivate(path); !created)
        throw sql::Error(sql::Error::Kind::Other, created.error());
    return path;
}

} // namespace

CardName CardName::of(const Device& device, const Snapshot& machine)
{
    const inventory::Identity identity = inventory::identityOf(device.properties);
    return {.uuid = identity.uuid,
            .place = QStringList{machine.hostName(), device.id, identity.deviceId}.join(u' '),
            .host = machine.hostName(),
            .title = device.title(),
            .kind = device.kind};
}

QString defaultPath()
{
    const QString named = qEnvironmentVariable("XDG_STATE_HOME"); // Qt knows this folder only from 6.7 on.
    return (named.startsWith(u'/') ? named : QDir::homePath() + "/.local/state") + "/dieshot/history.sqlite";
}

QString damagedPath(const QString& path)
{
    return path + ".damaged";
}

QString whyUnreadable(const QString& path, const sql::Error& error)
{
    return QString("the history %1 cannot be read: %2").arg(path, error.cause());
}

std::expected<void, QString> erase(const QString& path)
{
    for (const QString& name : {path, QString(path + "-journal"), damagedPath(path)}) {
        if (QFile file(name); file.exists() && !file.remove())
            return std::unexpected(QString("cannot delete %1: %2").arg(name, file.errorString()));
    }
    return {};
}

HistoryFile::HistoryFile(const QString& path, Access access)
    : m_connection(fileToOpen(path, access), std::chrono::seconds(10))
{
    // The rollback journal stays: a write-ahead log does not work in a home folder on NFS.
    run(access == Access::Write ? QString("BEGIN IMMEDIATE") : QString("BEGIN"));
    const auto pragma = [this](const QString& name) { return run("PRAGMA " + name).first().integer(0); };
    if (run("SELECT 1 FROM sqlite_master LIMIT 1").isEmpty())
        createTables();
    else if (pragma("application_id") != applicationId)
        throw sql::Error(sql::Error::Kind::NoDatabase, "it is another program's database");
    else if (pragma("user_version") != version)
        throw sql::Error(sql::Error::Kind::Other, "a later release of dieshot has written it");

    for (const sql::Row& row : run("SELECT seconds, kept_from FROM levels")) {
        if (const auto* level = std::ranges::find(levels, row.integer(0), &Level::seconds); level != levels.end())
            m_keptFrom.at(static_cast<size_t>(level - levels.begin())) = row.integer(1);
    }
}

void HistoryFile::createTables()
{
    run(QString("PRAGMA application_id = %1").arg(applicationId));
    run(QString("PRAGMA user_version = %1").arg(version));
    run("CREATE TABLE cards (id INTEGER PRIMARY KEY, uuid TEXT, place TEXT, host TEXT, title TEXT, kind TEXT, seen "
        "INTEGER)");
    run("CREATE INDEX cards_by_uuid ON cards (uuid)");
    run("CREATE INDEX cards_by_place ON cards (place, seen)");
    run("CREATE TABLE levels (seconds INTEGER PRIMARY KEY, kept_from INTEGER)");
    // In a row of the finest level, `counted` has a bit for each second that has been counted.
    run("CREATE TABLE spans (level INTEGER, card INTEGER, start INTEGER, counted INTEGER, use BLOB, readings BLOB,"
        " PRIMARY KEY (level, card, start)) WITHOUT ROWID");
    run("CREATE TABLE results (card INTEGER, test TEXT, time INTEGER, json BLOB, PRIMARY KEY (card, test))");
    run("CREATE TABLE alerts (host TEXT, kind TEXT, time REAL, text TEXT)");
}

std::optional<qint64> HistoryFile::findCard(const CardName& name)
{
    QList<sql::Row> rows;
    if (!name.uuid.isEmpty())
        rows = run("SELECT id FROM cards WHERE uuid = ?", {name.uuid});
    // A card that sleeps does not tell its UUID, so it may have been first seen without one.
    if (rows.isEmpty())
        rows = run("SELECT id FROM cards WHERE place = ? AND '' IN (uuid, ?) ORDER BY seen DESC LIMIT 1",
                   {name.place, name.uuid});
    return rows.isEmpty() ? std::nullopt : std::optional(rows.first().integer(0));
}

qint64 HistoryFile::noteCard(const CardName& name, qint64 time)
{
    auto id = findCard(name);
    if (!id) {
        run("INSERT INTO cards (uuid, seen) VALUES ('', 0)");
        id = run("SELECT last_insert_rowid()").first().integer(0);
    }
    // Without its UUID, a card that had one goes by the bus's name for its chip.
    run("UPDATE cards SET uuid = max(uuid, ?), place = ?, host = ?, title = CASE WHEN uuid > ? THEN title ELSE ? END,"
        " kind = ?, seen = ? WHERE id = ?",
        {name.uuid, name.place, name.host, name.uuid, name.title, nameOf(name.kind), time, *id});
    return *id;
}

void HistoryFile::keepFrom(size_t level, qint64 time)
{
    const qint64 seconds = levels.at(level).seconds;
    m_keptFrom.at(level) = startOfRow(time, seconds);
    run("DELETE FROM spans WHERE level = ? AND card IN (SELECT id FROM cards) AND start < ?",
        {seconds, m_keptFrom.at(level)});
    run("REPLACE INTO levels VALUES (?, ?)", {seconds, m_keptFrom.at(level)});
}

qint64 HistoryFile::usedBytes()
{
    return run("SELECT (page_count - freelist_count) * page_size"
               " FROM pragma_page_count, pragma_freelist_count, pragma_page_size")
        .first()
        .integer(0);
}

/// A clock that is far ahead for a moment must not make all that is kept look too old.
bool HistoryFile::hasRecordedAnHourBefore(qint64 now)
{
    constexpr Level level = levels[2];
    constexpr qint64 rows = 3600 / level.seconds;
    return run("SELECT DISTINCT start FROM spans WHERE level = ? AND card IN (SELECT id FROM cards)"
               " AND start BETWEEN ? AND ? LIMIT ?",
               {level.seconds, now - level.keptFor, now, rows})
               .size()
        == rows;
}

void HistoryFile::trim(qint64 now, qint64 bytes)
{
    constexpr qint64 slack = 3600; // Deleting at every write would double the pages that it changes.
    for (size_t level = 0; level < levels.size(); ++level) {
        const qint64 oldest = now - levels.at(level).keptFor;
        const bool isDue = startOfRow(oldest, levels.at(level).seconds) >= m_keptFrom.at(level) + slack;
        // A level that starts in the future was trimmed while the clock was far ahead.
        if ((isDue && hasRecordedAnHourBefore(now)) || m_keptFrom.at(level) > now)
            keepFrom(level, oldest);
    }
    const qint64 oldest = m_keptFrom.back();
    run("DELETE FROM alerts WHERE time < ?", {oldest});
    run("DELETE FROM results WHERE time < ?", {oldest});
    run("DELETE FROM cards WHERE seen < ? AND id NOT IN (SELECT card FROM results) AND NOT EXISTS"
        " (SELECT 1 FROM spans WHERE level = ? AND card = cards.id)",
        {oldest, levels.back().seconds});

    // The level with most rows gives way, and the coarsest last of all, so that detail goes before the span does.
    const auto rowsOf = [&](size_t level) { return (now - m_keptFrom.at(level)) / levels.at(level).seconds; };
    constexpr qint64 fewestRows = 12; // Two writers must find each other's last minute.
    while (usedBytes() > bytes) {
        size_t fullest = std::ranges::max(std::views::iota(size_t{0}, levels.size() - 1), {}, rowsOf);
        if (rowsOf(fullest) <= fewestRows)
            fullest = levels.size() - 1;
        if (rowsOf(fullest) <= fewestRows)
            return;
        keepFrom(fullest, m_keptFrom.at(fullest) + (rowsOf(fullest) / 20 + 1) * levels.at(fullest).seconds);
    }
}

} // namespace dieshot::history
