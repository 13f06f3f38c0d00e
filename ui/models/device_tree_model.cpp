#include "ui/models/device_tree_model.h"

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

} // namespace

DeviceTreeModel::DeviceTreeModel(QObject* parent) : KeyedTreeModel({tr("Device"), tr("State")}, parent) {}

void DeviceTreeModel::setDocuments(const QList<Document>& documents)
{
    std::vector<TreeRow> rows;
    for (const Document& document : documents) {
        const Snapshot& snapshot = document.snapshot;
        TreeRow row{document.path,
                    {.cells = {document.name()},
                     .toolTip = document.isLive() ? snapshot.hostName() : document.path,
                     .icon = document.isLive() ? QString("host") : QString("file"),
                     .isHeading = true,
                     .hiddenText = snapshot.hostName()}};
        const bool hasSeveral = snapshot.devicesOf(DeviceKind::Gpu).size() > 1;
        for (const Device& device : snapshot.devices) {
            const bool isNumbered = hasSeveral && device.kind == DeviceKind::Gpu;
            if (device.parent.isEmpty())
                row.children.push_back(
                    deviceRow(snapshot, device, isNumbered ? QString("%1: ").arg(row.children.size()) : QString()));
        }
        rows.push_back(std::move(row));
    }
    setRows(rows);
}

Selection DeviceTreeModel::selectionAt(const QModelIndex& index)
{
    QModelIndex top = index;
    while (top.parent().isValid())
        top = top.parent();
    return {top.data(IdRole).toString(), top == index ? QString() : index.data(IdRole).toString()};
}

QModelIndex DeviceTreeModel::indexOf(const Selection& selection) const
{
    for (int row = 0; row < rowCount(); ++row) {
        const QModelIndex top = index(row, 0);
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
