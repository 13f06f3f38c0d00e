#pragma once

#include "core/model/device.h"

/// What the GPUs' drivers write to the kernel's log, whether it is read live or pasted.
namespace dieshot {

enum class DriverEvent {
    // These tell why a card has no working driver. A later start of the driver makes them void.
    NoBar,
    NoPowerCable,
    NeedsOpenModule,
    NeedsClosedModule,
    UnknownToDriver,
    LegacyCard,
    NoFirmware,
    InitFailed,
    TakenByAnother,
    UnsignedModule,
    NeedsForceProbe,
    KeptOff,
    VersionMismatch,
    NoAtomics,
    // The driver writes this while it starts, and goes on. So only the start after that makes it void.
    SmallBar,
    // These happen to a card that has run.
    FellOffBus,
    Hang,
    Reset,
    ResetFailed,
    Overheated,
    FatalPcieError,
    FatalNvLinkError,
    FatalSwitchError,
};

template<>
struct Names<DriverEvent>
{
    static constexpr std::array all{"no_bar",
                                    "no_power_cable",
                                    "needs_open_module",
                                    "needs_closed_module",
                                    "unknown_to_driver",
                                    "legacy_card",
                                    "no_firmware",
                                    "init_failed",
                                    "taken_by_another",
                                    "unsigned_module",
                                    "needs_force_probe",
                                    "kept_off",
                                    "version_mismatch",
                                    "no_atomics",
                                    "small_bar",
                                    "fell_off_bus",
                                    "hang",
                                    "reset",
                                    "reset_failed",
                                    "overheated",
                                    "fatal_pcie_error",
                                    "fatal_nvlink_error",
                                    "fatal_switch_error"};
};

/// The item of `driver.events` or `driver.earlier_events` for that event, which also tells when it happened.
std::optional<QString> loggedEvent(const Properties& card, DriverEvent event, const Key& list = "driver.events"_key);

/// The card that a log line is about. Some lines name no address, but only a PCI id, a vendor, or nothing.
struct LoggedCard
{
    QString vendor = {};
    std::optional<PciAddress> address = {};
    QString deviceId = {};

    bool operator==(const LoggedCard&) const = default;
};

class DriverLog
{
public:
    /// Takes a line without its time or level, and returns whether it is a GPU driver's. `time` is for people.
    bool add(const QString& message, const QString& time);
    /// What has been added so far is from before the machine started again.
    void startBoot();

    /// The cards that have something logged against them, and each vendor of which a line tells without naming a card.
    QList<LoggedCard> cards() const;
    /// Records what has been logged against that card. An empty list means that nothing has.
    void record(const Recorder& out, const LoggedCard& card) const;
    /// These two are empty unless NVIDIA's driver has logged the value.
    QString uuidOf(PciAddress card) const { return m_uuids.value(card); }
    QString nvidiaVersion() const { return m_nvidiaVersion; }

private:
    struct Entry
    {
        LoggedCard card;
        /// An event's name, or an Xid's number.
        QString name;
        std::optional<DriverEvent> event;
        QString time;
        bool isOfThisBoot = true;
        /// Whether the card's driver has finished starting since.
        bool isBeforeAStart = false;
    };

    void keep(const Entry& entry);
    void addXid(PciAddress card, const QString& number, const QString& text, const QString& time);
    void noteStart(const QString& message);
    void noteStarted(PciAddress card);

    /// Each Xid or event of a card once, in the order of its first line, with the time of its latest.
    QList<Entry> m_entries;
    QMap<PciAddress, QString> m_recoveries;
    QMap<PciAddress, QString> m_uuids;
    QString m_nvidiaVersion;
    /// NVIDIA's longer messages name their card only in their first line.
    std::optional<PciAddress> m_subject;
};

} // namespace dieshot
