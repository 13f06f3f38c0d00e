#include "ui/models/device_tree_model.h"

#include "core/health/doctor.h"
#include "core/inventory/query/outages.h"
#include "core/inventory/store/times.h"
#include "core/present/badges.h"
#include "core/present/findings.h"
#include "core/present/lab_rows.h"
#include "core/present/summary.h"

namespace dieshot {
namespace {

/// A load is only shown while it is being read, since an old one would pass for the present.
QString briefState(const Device& device, bool isLive)
{
    if (const auto status = device.status(); status && *status != DeviceStatus::Ok)
        return nameOf(*status);
    return isLive && device.properties.number("load.core"_key)
        ? formatNumber(std::round(100 * device.properties.number("load.core"_key).value_or(0)) / 100, Unit::Ratio)
        : QString();
}

QString briefState(const inventory::Host& host)
{
    if (host.isRetired)
        return DeviceTreeModel::tr("retired");
    if (!host.outage)
        return QString::number(host.cards);
    return host.outage->cause == inventory::AttemptCause::Unreachable ? DeviceTreeModel::tr("offline")
                                                                      : DeviceTreeModel::tr("failed");
}

/// Adds the warnings and failures of a device, or of the whole machine, and marks the row with the worst.
void showAlarms(TreeRow::Content& row, const health::Findings& findings, const std::optional<QString>& deviceId)
{
    QStringList lines{row.toolTip};
    for (const health::Finding& finding : findings) {
        if (finding.isAlarm() && (!deviceId || finding.deviceId == deviceId))
            lines << (deviceId ? finding.message : health::ruleTitle(finding));
    }
    lines.removeDuplicates();
    row.toolTip = lines.join(u'\n');
    if (const health::Severity worst = worstOf(findings, deviceId); worst >= health::Severity::Warning)
        row.icon = nameOf(worst);
}

/// Below its card, a partition need not repeat the card's name, which would push its own out of sight.
QString nameInTree(const Snapshot& snapshot, const Device& device)
{
    const Device* card = device.parent.isEmpty() ? nullptr : snapshot.device(device.parent);
    const QString name = device.displayName();
    return card && name.startsWith(card->displayName() + u' ') ? name.mid(card->displayName().size() + 1)
                                                               : shortName(name);
}

TreeRow deviceRow(const Document& document, const Device& device, const QString& number)
{
    QStringList toolTip{device.displayName(), tagline(device)};
    for (const Badge& badge : badgesOf(device, document.findings))
        toolTip << badge.text;
    TreeRow row{device.id,
                {.cells = {number + nameInTree(document.snapshot, device), briefState(device, document.isLive())},
                 .toolTip = (toolTip + noticesBeside(document.findings, device)).join(u'\n'),
                 .icon = nameOf(device.kind),
                 .dimColumns = 0b10,
                 .hiddenText = device.displayName() + u'\n' + tagline(device) + u'\n'
                     + device.properties.text("uuid"_key).value_or(QString()),
                 .payload = QVariant::fromValue(Selection{document.id, device.id})}};
    showAlarms(row.content, document.findings, device.id);
    if (!device.parent.isEmpty())
        return row;
    for (const Device& other : document.snapshot.devices) {
        if (other.parent == device.id)
            row.children.push_back(deviceRow(document, other, {}));
    }
    return row;
}

std::vector<TreeRow> deviceRows(const Document& document)
{
    const Snapshot& snapshot = document.snapshot;
    const bool hasSeveral = snapshot.devicesOf(DeviceKind::Gpu).size() > 1;
    std::vector<TreeRow> rows;
    for (const Device& device : snapshot.devices) {
        const bool isNumbered = hasSeveral && device.kind == DeviceKind::Gpu;
        if (device.parent.isEmpty())
            rows.push_back(deviceRow(document, device, isNumbered ? device.number + ": " : QString()));
    }
    return rows;
}

TreeRow::Content documentRow(const Document& document)
{
    const Snapshot& snapshot = document.snapshot;
    const Link link = document.link();
    TreeRow::Content row{.cells = {document.name(), document.id.isOtherHost() ? linkText(link) : QString()},
                         .toolTip = document.id.hasFile() ? document.id.name
                                                          : (snapshot.hostName() + u'\n' + link.detail).trimmed(),
                         .icon = document.isLive() ? QString("host") : QString("file"),
                         .dimColumns = link.isLive() ? 0b10U : 0b11U,
                         .isHeading = true,
                         .hiddenText = snapshot.hostName(),
                         .payload = QVariant::fromValue(Selection{document.id})};
    if (link.state == Link::State::Failed)
        row.icon = "warning";
    showAlarms(row, document.findings, {});
    return row;
}

/// A host shows its devices once it has been opened.
TreeRow inventoryRow(const Lab& lab)
{
    TreeRow row{inventoryId.key(),
                {.cells = {lab.document(inventoryId)->name()},
                 .toolTip = lab.trouble().isEmpty() ? lab.address().shown() : lab.trouble(),
                 .icon = lab.trouble().isEmpty() ? QString("inventory") : QString("warning"),
                 .isHeading = true,
                 .payload = QVariant::fromValue(Selection{inventoryId})}};
    for (const inventory::Host& host : lab.hosts()) {
        const DocumentId id{DocumentId::Kind::InventoryHost, host.name};
        const Document* document = lab.document(id);
        QStringList toolTip{DeviceTreeModel::tr("%1\nCards: %2\nLast seen %3")
                                .arg(host.name, QString::number(host.cards), inventory::ageText(host.lastSeen))};
        health::Findings findings = document ? document->findings : health::Findings();
        if (const health::Finding contact = judgeContact(contactOf(host));
            !host.isRetired && contact.severity != health::Severity::Ok) {
            toolTip << contact.message;
            findings << contact;
        }
        row.children.push_back({host.name,
                                {.cells = {host.name, briefState(host)},
                                 .toolTip = toolTip.join(u'\n'),
                                 .icon = "host",
                                 .dimColumns = host.isRetired ? 0b11U : 0b10U,
                                 .hiddenText = host.aliases.join(u'\n'),
                                 .payload = QVariant::fromValue(Selection{id})},
                                document ? deviceRows(*document) : std::vector<TreeRow>()});
        showAlarms(row.children.back().content, findings, {});
    }
    return row;
}

} // namespace

DeviceTreeModel::DeviceTreeModel(QObject* parent) : KeyedTreeModel({tr("Device"), tr("State")}, parent) {}

void DeviceTreeModel::setDocuments(const QList<Document>& documents, const Lab* lab, const QSet<QString>& closedHosts)
{
    std::vector<TreeRow> rows;
    if (std::ranges::any_of(documents, &DocumentId::isOtherHost, &Document::id))
        rows.push_back({liveLabId.key(),
                        {.cells = {Document{liveLabId}.name()},
                         .toolTip = tr("Every GPU of every live host"),
                         .icon = "lab",
                         .isHeading = true,
                         .payload = QVariant::fromValue(Selection{liveLabId})}});
    auto before = std::exchange(m_rows, {});
    for (const Document& document : documents) {
        auto& [own, ofChildren, row] = m_rows[document.id.key()] = before.take(document.id.key());
        const auto isOutdated = [&](qint64& revision) {
            return std::exchange(revision, document.revision) != document.revision || revision == 0;
        };
        row.id = document.id.key();
        if (isOutdated(own))
            row.content = documentRow(document);
        const bool isOutOfSight
            = !row.children.empty() && document.id.isOtherHost() && closedHosts.contains(document.id.name);
        if (!isOutOfSight && isOutdated(ofChildren))
            row.children = deviceRows(document);
        rows.push_back(row);
    }
    if (lab && lab->isOpen())
        rows.push_back(inventoryRow(*lab));
    setRows(rows);
}

Selection DeviceTreeModel::selectionAt(const QModelIndex& index)
{
    return index.data(PayloadRole).value<Selection>();
}

QModelIndex DeviceTreeModel::indexOf(const Selection& selection) const
{
    if (rowCount() == 0)
        return {};
    return match(index(0, 0), PayloadRole, QVariant::fromValue(selection), 1, Qt::MatchExactly | Qt::MatchRecursive)
        .value(0);
}

} // namespace dieshot
