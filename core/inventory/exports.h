#pragma once

#include "core/inventory/records.h"

namespace dieshot::inventory {

struct Export
{
    QByteArray bytes;
    /// What had to be left out, and why.
    QStringList remarks = {};
};

/// Each takes cards with all their properties. docs/inventory.md has the columns.
Export asCsv(const QList<Card>& cards);
Export asHtml(const QList<Card>& cards);
Export asNetboxModules(const QList<Card>& cards);
Export asNetboxTypes(const QList<Card>& cards);
Export asNetboxBays(const QList<Card>& cards);
Export asSnipeIt(const QList<Card>& cards);
Export asGresConf(const QList<Card>& cards);
Export asPrometheus(const QList<Card>& cards);

struct ExportFormat
{
    QString name;
    QString description;
    QString suffix;
    /// Null for the backup, which needs the whole store.
    Export (*write)(const QList<Card>& cards);
};

QList<ExportFormat> exportFormats();
/// CSV for a name that is none of them.
ExportFormat exportFormat(const QString& name);

/// Where scans that were not complete have left two cards in one slot, only the later one is kept.
QList<Card> installedOf(const QList<Card>& cards);

} // namespace dieshot::inventory
