#include "ui/state/document.h"

#include "core/health/record.h"
#include "core/importers/examples.h"
#include "core/model/words.h"
#include "ui/state/machine_session.h"

#include <QFileInfo>

namespace dieshot {

DocumentId DocumentId::ofPath(const QString& path)
{
    if (examplePaths().contains(path))
        return {Kind::Example, path};
    return {Kind::File, QFileInfo(path).absoluteFilePath()};
}

QString DocumentId::key() const
{
    return QString("%1 %2 ").arg(std::to_underlying(kind)).arg(part) + name;
}

void Document::setAssets(const health::MachineRecord& record)
{
    assets.clear();
    for (const auto& [deviceId, card] : record.cards.asKeyValueRange())
        assets.insert(deviceId, card.assets);
}

Link Document::link() const
{
    return session ? session->machine().link() : Link();
}

QString Document::whyOnlyWatched() const
{
    return session ? session->machine().whyOnlyWatched() : QString();
}

QString Document::name() const
{
    using enum DocumentId::Kind;
    if (!title.isEmpty())
        return title;
    switch (id.kind) {
    case LiveMachine:
        return id.name.isEmpty() ? Words::tr("This machine") : id.name;
    case File:
    case Build:
        return QFileInfo(id.name).fileName();
    case Example:
        return Words::tr("Example: %1").arg(id.name.mid(examplePrefix.size()).toUpper());
    case Pasted:
        return Words::tr("Pasted %1").arg(id.name);
    case Inventory:
        return Words::tr("Inventory");
    case LiveLab:
        return Words::tr("Lab");
    case Scan:
    case InventoryHost:
        break;
    }
    return id.name;
}

} // namespace dieshot
