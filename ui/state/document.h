#pragma once

#include "core/health/finding.h"
#include "core/machine/machine.h"

#include <memory>

namespace dieshot {

class MachineSession;
struct Recording;

namespace health {
struct MachineRecord;
}

namespace compat {
struct Build;
}

/// Names something that the window has open. The default is this machine.
struct DocumentId
{
    enum class Kind {
        LiveMachine, ///< The name is the host's as ssh takes it, or empty for this machine.
        File, ///< The name is its absolute path.
        Example, ///< The name is such as "example:h100".
        Pasted, ///< The name counts the pastes.
        Build, ///< The name is the absolute path of a program, library or wheel.
        Scan, ///< The name is the id of one dated scan in the inventory.
        Inventory,
        InventoryHost, ///< The name is the host's, and the document is its latest scan.
        LiveLab, ///< All the live machines together.
    };

    Kind kind = Kind::LiveMachine;
    QString name = {};
    /// Tells the machines of a report or a recording apart.
    qsizetype part = 0;

    /// For a file or an example, as a command line names it.
    static DocumentId ofPath(const QString& path);

    /// Whether the name is the path of a file that has been read.
    bool hasFile() const { return kind == Kind::File || kind == Kind::Build; }
    /// Whether it stands for one machine, which a whole lab and a build do not.
    bool isMachine() const { return kind != Kind::Inventory && kind != Kind::LiveLab && kind != Kind::Build; }
    bool isOtherHost() const { return kind == Kind::LiveMachine && !name.isEmpty(); }
    bool canBeClosed() const
    {
        return kind != Kind::LiveMachine && kind != Kind::LiveLab && kind != Kind::Inventory
            && kind != Kind::InventoryHost;
    }
    /// A text that differs for different ids, for keys of maps and rows.
    QString key() const;

    bool operator==(const DocumentId&) const = default;
};

inline const DocumentId inventoryId{DocumentId::Kind::Inventory};
inline const DocumentId liveLabId{DocumentId::Kind::LiveLab};

/// A live machine, an opened file, an example, a pasted snapshot, one from the inventory, or a build.
struct Document
{
    DocumentId id = {};
    Snapshot snapshot = {};
    /// A name to show in place of the name that the id gives.
    QString title = {};
    health::Findings findings = {};
    /// Set for a live machine. The workspace owns it.
    MachineSession* session = nullptr;
    /// Set for a build, which has no snapshot.
    std::shared_ptr<const compat::Build> build = {};
    /// The samples, where the file is a recording.
    std::shared_ptr<const Recording> recording = {};
    /// It changes with the snapshot or the findings, so that views can keep what they have made of them. It is 0 where
    /// nobody keeps count.
    qint64 revision = 0;
    /// The inventory's asset data on each card, by the device's id and the field's name.
    QMap<QString, QMap<QString, QString>> assets = {};

    /// Takes what the inventory knows of the cards.
    void setAssets(const health::MachineRecord& record);
    bool isLive() const { return session != nullptr; }
    /// Anything but a live machine counts as being reached.
    Link link() const;
    /// See Machine::whyOnlyWatched.
    QString whyOnlyWatched() const;
    QString name() const;
};

/// A document's machine, or one of its devices.
struct Selection
{
    DocumentId document = {};
    /// Empty for the machine itself.
    QString deviceId = {};

    bool isInventory() const { return document == inventoryId; }
    bool isLiveLab() const { return document == liveLabId; }
    bool isBuild() const { return document.kind == DocumentId::Kind::Build; }
    bool operator==(const Selection&) const = default;
};

} // namespace dieshot
