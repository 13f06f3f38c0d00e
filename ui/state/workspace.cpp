#include "ui/state/workspace.h"

#include "core/compat/inspect.h"
#include "core/health/doctor.h"
#include "core/machine/local_machine.h"

#include <QDir>
#include <QtConcurrentRun>

namespace dieshot {

Workspace::Workspace(const ProbeOptions& options, std::chrono::milliseconds sampleInterval)
    : m_sampleInterval(sampleInterval), m_options(options)
{
    m_changedSoon.setSingleShot(true);
    connect(&m_changedSoon, &QTimer::timeout, this, &Workspace::changed);
    add({}, std::make_unique<LocalMachine>(options, sampleInterval));
    connect(&m_history, &history::Keeper::failed, this,
            [this](const QString& trouble) { Q_EMIT told(trouble.left(1).toUpper() + trouble.mid(1)); });
    connect(&m_lab, &Lab::changed, this, &Workspace::changed);
    connect(&m_lab, &Lab::failed, this, &Workspace::failed);
    connect(&m_lab, &Lab::reloaded, this, [this] {
        for (const Document& each : std::as_const(m_documents))
            fetchRecord(each);
    });
}

const Document* Workspace::document(const DocumentId& id) const
{
    if (id == liveLabId)
        return &m_liveLab;
    const auto found = std::ranges::find(m_documents, id, &Document::id);
    return found == m_documents.end() ? m_lab.document(id) : &*found;
}

Document* Workspace::openDocument(const DocumentId& id)
{
    const auto found = std::ranges::find(m_documents, id, &Document::id);
    return found == m_documents.end() ? nullptr : &*found;
}

QList<ComparedItem> Workspace::comparedItems(const QList<Selection>& selections) const
{
    const bool areMachines = std::ranges::all_of(selections, &QString::isEmpty, &Selection::deviceId);
    QList<ComparedItem> all;
    for (const Selection& selection : selections) {
        const Document* owner = document(selection.document);
        if (!owner)
            continue;
        const QString source = owner->id == DocumentId() ? tr("this machine") : owner->name();
        if (areMachines || !selection.deviceId.isEmpty()) {
            all << comparedItem(owner->snapshot, selection.deviceId, source);
            continue;
        }
        for (const Device* gpu : owner->snapshot.devicesOf(DeviceKind::Gpu)) {
            if (!selections.contains(Selection{selection.document, gpu->id}))
                all << comparedItem(owner->snapshot, gpu->id, source);
        }
    }
    return all;
}

QList<platform::FileInUse> Workspace::filesInUse() const
{
    QList<platform::FileInUse> files{{m_lab.isOpen() ? m_lab.address().file : QString(), tr("the inventory")}};
    for (const Document& each : m_documents) {
        if (each.session)
            files << platform::FileInUse{each.session->monitoring().recordingPath(), tr("the running recording")};
        else if (each.id.hasFile())
            files << platform::FileInUse{each.id.name, tr("open in this window")};
    }
    return files;
}

void Workspace::refresh(bool deep)
{
    for (const auto& session : m_sessions)
        session->refresh(deep);
}

void Workspace::setThresholds(const Thresholds& thresholds)
{
    m_thresholds = thresholds;
    for (const auto& session : m_sessions)
        session->monitoring().setThresholds(thresholds);
}

DocumentId Workspace::add(const QString& file, const QList<OpenedMachine>& machines)
{
    return keepMachines(DocumentId::ofPath(file), machines);
}

DocumentId Workspace::add(const compat::Build& build)
{
    return keepDocument({.id = {DocumentId::Kind::Build, QDir::cleanPath(QFileInfo(build.name).absoluteFilePath())},
                         .build = std::make_shared<compat::Build>(build)});
}

DocumentId Workspace::keepMachines(const DocumentId& first, const QList<OpenedMachine>& machines)
{
    {
        const QSignalBlocker untilAllAreIn(this);
        for (qsizetype part = 0; part < machines.size(); ++part) {
            const auto& [snapshot, recording] = machines[part];
            keepDocument({.id = {first.kind, first.name, part},
                          .snapshot = snapshot,
                          .title = machines.size() == 1
                              ? QString()
                              : tr("%1 in %2").arg(snapshot.hostName(), Document{first}.name()),
                          .recording = recording});
        }
    }
    Q_EMIT changed();
    return first;
}

DocumentId Workspace::keepDocument(Document document)
{
    m_records.remove(document.id.key());
    examine(document);
    fetchRecord(document);
    if (Document* known = openDocument(document.id))
        *known = document;
    else
        m_documents << document;
    if (!document.id.isOtherHost()) // Hosts are added by the hundred.
        Q_EMIT changed();
    return document.id;
}

void Workspace::examine(Document& document)
{
    document.revision = ++m_revision;
    // While a machine is being probed or cannot be reached, a backend that has yet to answer would look broken.
    if (!document.id.isMachine() || !document.link().isLive()
        || (document.session && document.session->machine().isProbing()))
        return;
    health::MachineRecord record = m_records.value(document.id.key());
    if (document.session)
        record.busyLooks = document.session->busyLooks();
    document.findings = health::examineMachine(document.snapshot, record);
    // What the inventory adds to the first look has not just appeared.
    const bool awaitsRecord
        = m_lab.isOpen() && !document.snapshot.devices.isEmpty() && !m_records.contains(document.id.key());
    if (document.session && !awaitsRecord)
        document.session->monitoring().takeFindings(document.findings);
}

void Workspace::fetchRecord(const Document& document)
{
    if (!m_lab.isOpen() || document.snapshot.devices.isEmpty())
        return;
    whenReady(m_lab.recordOf(document.snapshot), this,
              [this, id = document.id](const Lab::Answer<health::MachineRecord>& record) {
                  if (Document* stillOpen = openDocument(id)) {
                      m_records[id.key()] = record.value_or(health::MachineRecord());
                      stillOpen->setAssets(m_records[id.key()]);
                      examine(*stillOpen);
                      if (!id.isOtherHost()) // Its next sample shows that.
                          Q_EMIT changed();
                  }
              });
}

void Workspace::open(const QString& file)
{
    load(file, [this](const std::expected<DocumentId, QString>& id) {
        if (id)
            Q_EMIT opened(*id);
        else
            Q_EMIT failed(id.error());
    });
}

void Workspace::reopen(const QString& file)
{
    load(file, [](const auto& /*id*/) {});
}

void Workspace::load(const QString& file, const std::function<void(const std::expected<DocumentId, QString>&)>& then)
{
    using Content = std::variant<OpenedMachines, std::expected<compat::Build, QString>>;
    const auto read
        = [file] { return compat::looksLikeBuild(file) ? Content(compat::inspect(file)) : Content(openFile(file)); };
    const auto show = [this, file, then](const auto& content) {
        if (!content)
            then(std::unexpected(content.error()));
        else if constexpr (std::same_as<decltype(content), const OpenedMachines&>)
            then(add(file, *content));
        else
            then(add(*content));
    };
    whenReady(QtConcurrent::run(waitingPool(), read), this,
              [show](const Content& content) { std::visit(show, content); });
}

void Workspace::openPasted(const QByteArray& text)
{
    const auto read = [text] { return dieshot::openPasted(text); };
    whenReady(QtConcurrent::run(waitingPool(), read), this, [this](const OpenedMachines& machines) {
        if (machines)
            Q_EMIT opened(keepMachines({DocumentId::Kind::Pasted, QString::number(++m_pastes)}, *machines));
        else
            Q_EMIT failed(tr("The pasted text: %1").arg(machines.error()));
    });
}

void Workspace::openStored(const Lab::Pending<QList<StoredScan>>& scans)
{
    whenReady(scans, this, [this](const Lab::Answer<QList<StoredScan>>& found) {
        if (!found) {
            Q_EMIT failed(found.error().message());
            return;
        }
        QList<Selection> selections;
        for (const StoredScan& scan : *found) {
            if (const Selection selection{keepDocument(scan.document), scan.deviceId}; !selections.contains(selection))
                selections << selection;
        }
        Q_EMIT picked(selections);
    });
}

void Workspace::close(const DocumentId& id)
{
    // The id is copied, because the argument may belong to the document that is removed.
    if (id.canBeClosed() && m_documents.removeIf([id](const Document& each) { return each.id == id; }) > 0)
        Q_EMIT changed();
}

} // namespace dieshot
