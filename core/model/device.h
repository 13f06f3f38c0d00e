#pragma once

#include "core/model/pci_address.h"
#include "core/model/properties.h"

namespace dieshot {

enum class DeviceKind { Gpu, Cpu, Partition };

template<>
struct Names<DeviceKind>
{
    static constexpr std::array all{"gpu", "cpu", "partition"};
};

/// The values of the `status` property. The reading's note and cause say why.
enum class DeviceStatus {
    Ok,
    Asleep, ///< in runtime suspend, and left so
    Lost, ///< the driver knows the card, but the card no longer answers
    Unresponsive, ///< a call for this card hung or crashed
    Unreachable, ///< a layer between the bus and the library is missing or broken
    Unread, ///< on the bus, but no backend for its vendor was asked
};

template<>
struct Names<DeviceStatus>
{
    static constexpr std::array all{"ok", "asleep", "lost", "unresponsive", "unreachable", "unread"};
};

struct Process
{
    /// The process id as the driver gives it, so in the host's numbering also inside a container.
    qint64 pid = 0;
    Properties properties;

    /// Its job's name, or else its program's; empty where neither is known.
    QString job() const;
    /// Empty where that is not known.
    QString user() const;
    /// Whether it computes and does nothing else. Desktops and browsers show up as both computing and drawing.
    bool onlyComputes() const;

    bool operator==(const Process&) const = default;
};

struct Device
{
    /// Unique within its snapshot.
    QString id;
    DeviceKind kind = DeviceKind::Gpu;
    /// The id of a partition's card; otherwise empty.
    QString parent = {};
    Properties properties = {};
    QList<Process> processes = {};
    /// What people call it: "0" for the first GPU, "0.1" for that GPU's second partition, or "cpu". It is given when
    /// the snapshot is made or read, and stays in masked and narrowed copies.
    QString number = {};

    /// The device's name, or the best stand-in where no source gave one.
    QString displayName() const;
    /// The chip's maker, spelt as in vendors.h for the vendors named there; empty where it is not known.
    QString vendor() const;
    /// Whether it is known to be part of the processor.
    bool isIntegrated() const;
    /// Whether a tool has cut the name off, so that it may be that of several models.
    bool hasCutName() const;
    /// Such as "GPU 0: NVIDIA H200".
    QString title() const;
    std::optional<PciAddress> pciAddress() const;
    /// Lower case and without a `GPU-` or `MIG-` prefix, so that sources can be compared; empty if unknown.
    QString bareUuid() const;
    std::optional<DeviceStatus> status() const;
    /// The reason to give for a reading that no source has reported, which follows from the device's status.
    Missing whySilent() const;

    bool operator==(const Device&) const = default;
};

/// Whether it is a GPU that programs can compute on. A server's console graphics is not.
bool isComputeCard(const Device& device);

/// A processor's NPU is on the bus as an accelerator. It is no GPU, and neither the tables nor the rules are made for
/// it.
bool isNpu(const Device& device);

QString bareUuid(const QString& uuid);
void recordStatus(const Recorder& out, DeviceStatus status, const QString& detail = {}, Cause cause = {});

void recordAsleep(const Recorder& out);

} // namespace dieshot
