#include "core/inventory/store/schema.h"

#include "core/inventory/store/database.h"

#include <span>

namespace dieshot::inventory {
namespace {

// What the tables hold:
// - `dieshot_store` has the version, and `counters` has the last id of each kind.
// - `hosts`, `scans` and `attempts` have a row for each host, scan and failed scan.
// - `host_names` has the aliases. `host_ids` has the hashed ids, and the address by which `collect` reached the host.
// - `archives` has each whole snapshot, compressed with Zstandard. An earlier snapshot of the same host serves as the
//   base where that halves the size.
// - `facts` has each distinct set of identifying and tracked values once.
// - `records` has the cards, merged or not, and `sightings` says which scans showed each card.
// - `results` has the benchmark results that passed their check, and `assets` has the asset data.
// - `waiting_rows` has the spreadsheet rows whose cards no scan has shown yet.
// - `edits` has each edit, and `edit_rows` has every row that the edit changed, before and after.
// - `milestones` has the first and last sighting of each stretch without changes. A card's history follows from these,
//   so adding a host's newest scan does not get slower as scans pile up.
// - `cards`, `card_summaries`, `card_properties`, `card_values`, `marks` and `changes` speed up queries. Like
//   `milestones`, they are derived from the other tables, and a backup leaves them out.
//
// A released step never changes. Version 1 called cards free that had a failure, so the second step leaves that open
// until their next scan.
constexpr std::array steps{R"(
CREATE TABLE dieshot_store (version BIGINT NOT NULL);
INSERT INTO dieshot_store VALUES (0);
CREATE TABLE counters (name TEXT PRIMARY KEY, latest BIGINT NOT NULL);

CREATE TABLE hosts (id ID, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, retired_at BIGINT);
CREATE TABLE facts (id ID, digest TEXT NOT NULL UNIQUE, body TEXT NOT NULL);
CREATE TABLE scans (id ID, host BIGINT NOT NULL REFERENCES hosts ON DELETE CASCADE, taken_at BIGINT NOT NULL,
    tools TEXT NOT NULL, listers TEXT NOT NULL, digest TEXT NOT NULL, facts BIGINT NOT NULL REFERENCES facts);
CREATE INDEX scans_by_host ON scans (host, taken_at);
CREATE TABLE archives (scan ID REFERENCES scans ON DELETE CASCADE, base BIGINT, body BYTES NOT NULL);
CREATE TABLE records (id ID, card BIGINT NOT NULL, merged_into BIGINT, retired_at BIGINT);
CREATE INDEX records_by_card ON records (card);
CREATE TABLE sightings (scan BIGINT NOT NULL REFERENCES scans ON DELETE CASCADE, device TEXT NOT NULL,
    record BIGINT NOT NULL REFERENCES records ON DELETE CASCADE, facts BIGINT NOT NULL REFERENCES facts,
    PRIMARY KEY (scan, device));
CREATE INDEX sightings_by_record ON sightings (record);
CREATE TABLE results (scan BIGINT NOT NULL REFERENCES scans ON DELETE CASCADE, device TEXT NOT NULL,
    benchmark TEXT NOT NULL, via TEXT NOT NULL, unit TEXT NOT NULL, value DOUBLE PRECISION NOT NULL);
CREATE INDEX results_by_scan ON results (scan, device);
CREATE TABLE assets (record BIGINT NOT NULL REFERENCES records ON DELETE CASCADE, name TEXT NOT NULL,
    value TEXT NOT NULL, PRIMARY KEY (record, name));

CREATE TABLE cards (id ID, host BIGINT NOT NULL, in_host BIGINT NOT NULL, first_seen BIGINT NOT NULL,
    last_seen BIGINT NOT NULL, activity TEXT NOT NULL, name TEXT NOT NULL, words TEXT NOT NULL,
    asset_words TEXT NOT NULL, assets TEXT NOT NULL);
CREATE INDEX cards_by_host ON cards (host);
CREATE TABLE card_summaries (card ID REFERENCES cards ON DELETE CASCADE, body TEXT NOT NULL);
CREATE TABLE card_properties (card ID REFERENCES cards ON DELETE CASCADE, body TEXT NOT NULL);
CREATE TABLE card_values (name TEXT NOT NULL, value TEXT NOT NULL, card BIGINT NOT NULL,
    PRIMARY KEY (name, value, card)) CLUSTERED;
CREATE TABLE marks (mark TEXT NOT NULL, card BIGINT NOT NULL REFERENCES cards ON DELETE CASCADE,
    PRIMARY KEY (mark, card));
CREATE INDEX marks_by_card ON marks (card);
CREATE TABLE changes (card BIGINT REFERENCES cards ON DELETE CASCADE, host BIGINT NOT NULL, left_host BIGINT,
    happened_at BIGINT NOT NULL, place BIGINT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, source TEXT NOT NULL,
    from_and_to TEXT NOT NULL);
CREATE INDEX changes_by_time ON changes (happened_at);
CREATE INDEX changes_by_card ON changes (card, host);
CREATE INDEX changes_by_host ON changes (host);
CREATE INDEX changes_by_left_host ON changes (left_host)
)",
                           R"(
CREATE TABLE host_names (folded TEXT PRIMARY KEY, name TEXT NOT NULL,
    host BIGINT NOT NULL REFERENCES hosts ON DELETE CASCADE);
CREATE INDEX host_names_by_host ON host_names (host);
CREATE TABLE host_ids (host ID REFERENCES hosts ON DELETE CASCADE, machine TEXT NOT NULL, hardware TEXT NOT NULL,
    boot TEXT NOT NULL, own_name TEXT NOT NULL, destination TEXT NOT NULL);
CREATE TABLE attempts (id ID, host BIGINT NOT NULL REFERENCES hosts ON DELETE CASCADE, made_at BIGINT NOT NULL,
    after_scan BIGINT NOT NULL, cause TEXT NOT NULL, message TEXT NOT NULL);
CREATE INDEX attempts_by_host ON attempts (host, made_at);
CREATE TABLE waiting_rows (id ID, body TEXT NOT NULL);
CREATE TABLE edits (id ID, made_at BIGINT NOT NULL, made_by TEXT NOT NULL, kind TEXT NOT NULL, summary TEXT NOT NULL,
    latest_record BIGINT NOT NULL, latest_scan BIGINT NOT NULL, undone_at BIGINT, undone_by TEXT NOT NULL);
CREATE TABLE edit_rows (edit BIGINT NOT NULL REFERENCES edits, place BIGINT NOT NULL, name TEXT NOT NULL,
    record BIGINT, host BIGINT, body TEXT NOT NULL, PRIMARY KEY (edit, place)) CLUSTERED;
CREATE INDEX edit_rows_by_record ON edit_rows (record) WHERE record IS NOT NULL;
CREATE INDEX edit_rows_by_host ON edit_rows (host) WHERE host IS NOT NULL;

CREATE INDEX scans_by_tools ON scans (host, tools, taken_at);
CREATE INDEX scans_by_listers ON scans (host, listers, taken_at);
CREATE TABLE milestones (card BIGINT NOT NULL, scan BIGINT NOT NULL, device TEXT NOT NULL, host BIGINT NOT NULL,
    follows_repeats BIGINT NOT NULL, PRIMARY KEY (card, scan, device)) CLUSTERED;
CREATE INDEX milestones_by_host ON milestones (host);
INSERT INTO milestones SELECT r.card, s.id, g.device, s.host, 0 FROM sightings g JOIN records r ON r.id = g.record
    JOIN scans s ON s.id = g.scan;
DELETE FROM card_values WHERE substr(name, 1, 2) IN ('w.', 'x.');
UPDATE cards SET activity = '' WHERE activity = 'free'
)"};

} // namespace

qint64 schemaVersion()
{
    return steps.size();
}

qint64 storedVersion(Database& database)
{
    QStringList tables;
    for (const Row& row : database.run(
             database.isServer() ? QString("SELECT tablename::text FROM pg_tables WHERE schemaname = 'dieshot'")
                                 : QString("SELECT name FROM sqlite_master")))
        tables << row.text(0);
    if (tables.isEmpty())
        return 0;

    const qint64 version
        = tables.contains("dieshot_store") ? database.integer("SELECT version FROM dieshot_store").value_or(0) : 0;
    if (version < 1)
        database.fail("it is another program's database", Error::Kind::BadInput);
    if (version > schemaVersion())
        database.fail(QString("its version, %1, is newer than this dieshot reads (%2); update dieshot")
                          .arg(version)
                          .arg(schemaVersion()),
                      Error::Kind::BadInput);
    return version;
}

void migrate(Database& database)
{
    const bool isServer = database.isServer();
    Transaction transaction(database, Access::Write);
    if (isServer && database.run("SELECT 1 FROM pg_namespace WHERE nspname = 'dieshot'").isEmpty())
        database.run("CREATE SCHEMA dieshot");
    // Asked again, since another writer may have been first.
    for (const char* step : std::span(steps).subspan(storedVersion(database))) {
        QString sql = QString::fromLatin1(step);
        sql.replace(" ID", isServer ? QString(" BIGINT PRIMARY KEY") : QString(" INTEGER PRIMARY KEY"));
        sql.replace(" BYTES", isServer ? QString(" BYTEA") : QString(" BLOB"));
        sql.replace(" CLUSTERED", isServer ? QString() : QString(" WITHOUT ROWID"));
        for (const QString& statement : sql.split(u';'))
            database.run(statement.trimmed());
    }
    database.run("UPDATE dieshot_store SET version = ?", {schemaVersion()});
    transaction.commit();
}

} // namespace dieshot::inventory
