#include "ui/shell/device_tree.h"

#include "core/compare/comparison.h"
#include "ui/models/device_tree_model.h"
#include "ui/widgets/inventory_dialogs.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QScopedValueRollback>

namespace dieshot {

DeviceTree::DeviceTree(Workspace& workspace) : DeviceTree(workspace, new DeviceTreeModel(nullptr)) {}

DeviceTree::DeviceTree(Workspace& workspace, DeviceTreeModel* model)
    : TreeView(model, tr("Devices")), m_workspace(&workspace), m_model(model)
{
    m_model->setParent(this);
    setHeaderHidden(true);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->setSectionResizeMode(1, QHeaderView::Fixed); // Otherwise a load that gains a digit would move every name.
    setColumnWidth(1, fontMetrics().horizontalAdvance("asleep") + 14);
    connect(this, &QTreeView::expanded, this, [this](const QModelIndex& row) {
        if (!m_isPresenting && DeviceTreeModel::selectionAt(row).document.isOtherHost())
            QTimer::singleShot(0, m_workspace, &Workspace::changed); // Its devices' rows may be old.
    });
}

bool DeviceTree::present(const QList<Selection>& chosen, const QString& searched)
{
    const QScopedValueRollback presenting(m_isPresenting, true);
    QSet<QString> closedHosts;
    for (int row = 0; searched.isEmpty() && row < model()->rowCount(); ++row) {
        if (const QModelIndex index = model()->index(row, 0); !isExpanded(index))
            closedHosts << DeviceTreeModel::selectionAt(index).document.name;
    }
    m_model->setDocuments(m_workspace->documents(), &m_workspace->lab(), closedHosts);
    const bool isFound = search(searched, WithoutMatch::ShowAll);
    QItemSelection rows;
    for (const Selection& selection : chosen) {
        if (const QModelIndex index = fromSource(m_model->indexOf(selection)); index.isValid())
            rows.select(index, index.siblingAtColumn(1));
    }
    if (std::exchange(m_chosen, chosen) != chosen && !rows.isEmpty())
        selectionModel()->setCurrentIndex(rows.last().topLeft(), QItemSelectionModel::NoUpdate);
    if (!std::ranges::is_permutation(rows.indexes(), selectionModel()->selectedIndexes()))
        selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
    return isFound;
}

void DeviceTree::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    TreeView::selectionChanged(selected, deselected);
    QList<Selection> now;
    for (const QModelIndex& row : selectionModel()->selectedRows())
        now << DeviceTreeModel::selectionAt(row);
    if (m_isPresenting || now.isEmpty())
        return;
    m_chosen.removeIf([&](const Selection& earlier) { return !now.removeOne(earlier); });
    m_chosen << now;
    Q_EMIT chosen(QList(m_chosen));
}

bool DeviceTree::opensByItself(const QModelIndex& row) const
{
    constexpr qsizetype fewHosts = 3;
    return !DeviceTreeModel::selectionAt(row).document.isOtherHost() || m_workspace->hostCount() <= fewHosts;
}

void DeviceTree::extendMenu(QMenu& menu)
{
    const Selection own = DeviceTreeModel::selectionAt(currentIndex());
    const Document* document = m_workspace->document(own.document);
    if (!document || own.isInventory() || own.isLiveLab())
        return;
    const Device* device = document->snapshot.device(own.deviceId);
    for (const Key& key : {"uuid"_key, "serial"_key, "pci.address"_key}) {
        if (const auto text = device ? device->properties.text(key) : std::nullopt)
            menu.addAction(tr("Copy: %1").arg(describe(key).label),
                           [text] { QGuiApplication::clipboard()->setText(*text); });
    }
    menu.addSeparator();
    if (!own.isBuild())
        addComparisons(*menu.addMenu(tr("Com&pare with")), own);
    if (own.document.isOtherHost() && !device)
        Q_EMIT hostMenuOpening(menu, own.document);
    if (own.document.canBeClosed())
        menu.addAction(tr("C&lose"), m_workspace, [this, own] { m_workspace->close(own.document); });
    for (const inventory::Host& host : m_workspace->lab().hosts()) {
        if (own == Selection{{DocumentId::Kind::InventoryHost, host.name}})
            addHostActions(menu, host);
    }
}

void DeviceTree::addHostActions(QMenu& menu, const inventory::Host& host)
{
    Lab* lab = &m_workspace->lab();
    const inventory::CardOrHost subject{true, host.id};
    menu.addSeparator();
    menu.addAction(host.isRetired ? tr("Re&turn to service") : tr("Re&tire"), lab,
                   [=] { lab->setRetired({subject}, !host.isRetired); });
    menu.addAction(tr("&Delete…"), this, [=, this] {
        askToDelete(this, *lab, {subject}, tr("%1 and the cards that were seen only there").arg(host.name));
    });
}

/// Other machines for a machine, and other devices for a device.
void DeviceTree::addComparisons(QMenu& menu, const Selection& own)
{
    const Device* ownDevice = m_workspace->document(own.document)->snapshot.device(own.deviceId);
    for (const Document& document : m_workspace->documents()) {
        QStringList ids;
        if (!ownDevice && document.id.isMachine())
            ids << QString(); // An empty id stands for the machine.
        // A device is offered only its own card's partitions, since there may be hundreds.
        for (const Device& device : document.snapshot.devices) {
            if (ownDevice
                && (device.parent.isEmpty() || device.parent == ownDevice->parent || device.parent == ownDevice->id))
                ids << device.id;
        }
        for (const QString& id : std::as_const(ids)) {
            const ComparedItem compared = comparedItem(document.snapshot, id, document.name());
            if (const Selection other{document.id, id}; other != own)
                menu.addAction(compared.title().replace(u'&', "&&"), this, [=, this] { Q_EMIT chosen({own, other}); });
        }
    }
    menu.setEnabled(!menu.isEmpty());
}

} // namespace dieshot
