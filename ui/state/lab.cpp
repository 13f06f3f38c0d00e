#include "ui/state/lab.h"

#include "core/health/doctor.h"
#include "core/inventory/edit/health_records.h"
#include "core/inventory/exchange/backup.h"
#include "core/platform/input_file.h"
#include "ui/state/lab_requests.h"

namespace dieshot {

using namespace inventory;

Lab::Lab()
{
    m_pool.setMaxThreadCount(1);
}

void Lab::open(const Address& address)
{
    m_address = address;
    m_hostDocuments.clear();
    reload();
}

void Lab::reload()
{
    if (!isOpen())
        return;
    const auto read = [](Database& database) {
        if (!database.address().isDefault)
            database.checkExists();
        return allHosts(database);
    };
    whenReady(ask<QList<Host>>(read), this, [this](const Answer<QList<Host>>& hosts) {
        m_hosts = hosts.value_or(QList<Host>());
        m_trouble = hosts ? QString() : hosts.error().message();
        ++m_revision;
        QStringList fetched;
        for (const Host& host : std::as_const(m_hosts)) {
            if (m_hostDocuments.contains(host.name))
                fetched << host.name;
        }
        std::erase_if(m_hostDocuments, [&](const auto& each) { return !fetched.contains(each.first); });
        Q_EMIT reloaded();
        Q_EMIT changed();
        if (!fetched.isEmpty())
            loadHosts(fetched, this, [] {});
    });
}

const Document* Lab::document(const DocumentId& id) const
{
    if (id == inventoryId)
        return isOpen() ? &m_ownDocument : nullptr;
    const auto found = m_hostDocuments.find(id.name);
    return id.kind == DocumentId::Kind::InventoryHost && found != m_hostDocuments.end() ? &found->second : nullptr;
}

void Lab::fetch(const QList<Selection>& selections, QObject* context, const std::function<void()>& then)
{
    QStringList missing;
    for (const Selection& selection : selections) {
        if (isOpen() && selection.document.kind == DocumentId::Kind::InventoryHost && !document(selection.document))
            missing << selection.document.name;
    }
    if (missing.isEmpty())
        then();
    else
        loadHosts(missing, context, then);
}

void Lab::loadHosts(const QStringList& names, QObject* context, const std::function<void()>& then)
{
    const auto read = [names](Database& database) {
        QList<Document> documents;
        for (const QString& name : names) {
            const Place place = placeAt(database, {true, theHost(database, name)}, Span().last);
            const Snapshot machine = snapshotOf(database, place);
            const health::MachineRecord record = inventory::recordOf(database, machine, Origin::LatestInStore);
            documents << Document{
                {DocumentId::Kind::InventoryHost, name}, machine, place.host, health::examineMachine(machine, record)};
            documents.last().setAssets(record);
        }
        return documents;
    };
    whenReady(ask<QList<Document>>(read), context, [this, then](const Answer<QList<Document>>& documents) {
        if (!documents)
            Q_EMIT failed(documents.error().message());
        for (const Document& each : documents.value_or(QList<Document>()))
            m_hostDocuments.insert_or_assign(each.id.name, each);
        then();
        Q_EMIT changed();
    });
}

QByteArray Lab::bytesOf(const QString& path)
{
    const auto bytes = platform::readInput(path, isBackup);
    if (!bytes)
        refuse(bytes.error());
    return *bytes;
}

} // namespace dieshot
