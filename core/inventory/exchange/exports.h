#pragma once

#include "core/inventory/store/records.h"

namespace dieshot::inventory {

struct Export
{
    QByteArray bytes;
    /// What had to be left out, and why.
    QStringList remarks = {};
    /// Whether the bytes are no text.
    bool isBinary = false;
};

/// Each export takes cards with all their properties.
Export asCsv(const QList<Card>& cards);
Export asXlsx(const QList<Card>& cards);
Export asNetboxModules(const QList<Card>& cards);
Export asNetboxTypes(const QList<Card>& cards);
Export asNetboxBays(const QList<Card>& cards);
Export asSnipeIt(const QList<Card>& cards);
Export asGresConf(const QList<Card>& cards);
Export asPrometheus(const QList<Card>& cards);

/// Whether that column of our own CSV or workbook holds what scans have told, rather than asset data.
bool isScannedHeading(const QString& heading);

/// Where scans that were not complete have left two cards in one slot, only the later one is kept.
QList<Card> installedOf(const QList<Card>& cards);

} // namespace dieshot::inventory
