#include "ui/models/device_tree_model.h"

#include "core/inventory/times.h"

#include "core/analysis/condition.h"
#include "core/analysis/summary.h"

namespace dieshot {
namespace {

QString briefState(const Device& device)
{
    if (const auto status = device.status(); status && *status != DeviceStatus::Ok)
        return nameOf(*status);
    return device.properties.number("load.core"_key)
        ? formatNumber(std::round(100 * device.properties.number("load.core"_key).value_or(0)) / 100, Unit::Ratio)
        : QString();
}

TreeRow deviceRow(const Snapshot& snapshot, const Device& device, const QString& number)
{
    QStringList toolTip{device.displayName(), tagline(device)};
    bool isTroubled = false;
    for (const Badge& badge : badgesOf(device)) {
        toolTip << badge.text;
        isTroubled = isTroubled || badge.concern == Concern::Serious;
    }
    TreeRow row{device.id,
                {.cells = {number + device.displayName(), briefState(device)},
                 .toolTip = (toolTip + noticesOf(device)).join(u'\n'),
                 .icon = isTroubled ? QString("warning") : nameOf(device.kind),
                 .dimColumns = 0b10,
                 .hiddenText = tagline(device) + u'\n' + device.properties.text("uuid"_key).value_or(QString())}};
    for (const Device& other : snapshot.devices) {
        if (other.parent == device.id)
            row.children.push_back(deviceRow(snapshot, other, {}));
    }
    return row;
}

std::vector<TreeRow> deviceRows(const Snapshot& snapshot)
{
    const bool hasSeveral = snapshot.devicesOf(DeviceKind::Gpu).size() > 1;
    std::vector<TreeRow> rows;
    for (const Device& device : snapshot.devices) {
        const bool isNumbered = hasSeveral && device.kind == DeviceKind::Gpu;
        if (device.parent.isEmpty())
            rows.push_back(deviceRow(snapshot, device, isNumbered ? QString("%1: ").arg(rows.size()) : QString()));
    }
    return rows;
}

/// A host shows its devices once it has been opened.
TreeRow inventoryRow(const Lab& lab)
{
    TreeRow row{inventoryPath,
                {.cells = {lab.document(inventoryPath)->name()},
                 .toolTip = lab.trouble().isEmpty() ? lab.address().shown() : lab.trouble(),
                 .icon = lab.trouble().isEmpty() ? QString("inventory") : QString("warning"),
                 .isHeading = true}};
    for (const inventory::Host& host : lab.hosts()) {
        const QString path = inventoryPath + host.name;
        const Document* document = lab.document(path);
        row.children.push_back(
            {path,
             {.cells = {host.name, host.isRetired ? DeviceTreeModel::tr("retired") : QString::number(host.cards)},
              .toolTip = DeviceTreeModel::tr("%1\nCards: %2\nLast seen %3")
                             .arg(host.name, QString::number(host.cards), inventory::ageText(host.lastSeen)),
              .icon = "host",
              .dimColumns = host.isRetired ? 0b11U : 0b10U},
             document ? deviceRows(document->snapshot) : std::vector<TreeRow>()});
    }
    return row;
}

QString idOf(const QModelIndex& index)
{
    return index.data(KeyedTreeModel::IdRole).toString();
}

} // namespace

DeviceTreeModel::DeviceTreeModel(QObject* parent) : KeyedTreeModel({tr("Device"), tr("State")}, parent) {}

void DeviceTreeModel::setDocuments(const QList<Document>& documents, const Lab* lab)
{
    std::vector<TreeRow> rows;
    for (const Document& document : documents) {
        const Snapshot& snapshot = document.snapshot;
        TreeRow row{document.path,
                    {.cells = {document.name()},
                     .toolTip = document.isFile() ? document.path : snapshot.hostName(),
                     .icon = document.isLive() ? QString("host") : QString("file"),
                     .isHeading = true,
                     .hiddenText = snapshot.hostName()},
                    deviceRows(snapshot)};
        rows.push_back(std::move(row));
    }
    if (lab && lab->isOpen())
        rows.push_back(inventoryRow(*lab));
    setRows(rows);
}

Selection DeviceTreeModel::selectionAt(const QModelIndex& index)
{
    QModelIndex top = index;
    while (top.parent().isValid() && (top.parent().parent().isValid() || idOf(top.parent()) != inventoryPath))
        top = top.parent();
    return {idOf(top), top == index ? QString() : idOf(index)};
}

QModelIndex DeviceTreeModel::indexOf(const Selection& selection) const
{
    const bool isHost = selection.path.startsWith(inventoryPath) && !selection.isInventory();
    const QModelIndex above = isHost ? indexOf({inventoryPath}) : QModelIndex();
    for (int row = 0; row < rowCount(above); ++row) {
        const QModelIndex top = index(row, 0, above);
        if (top.data(IdRole) != selection.path)
            continue;
        if (selection.deviceId.isEmpty())
            return top;
        return rowCount(top) == 0
            ? QModelIndex()
            : match(index(0, 0, top), IdRole, selection.deviceId, 1, Qt::MatchExactly | Qt::MatchRecursive).value(0);
    }
    return {};
}

} // namespace dieshot
