#pragma once

#include "core/probe/protocol.h"

#include <functional>
#include <memory>

namespace dieshot {

class ComputeDevice;

using protocol::BackendOptions;
using protocol::Report;

/// Passes a report to the supervisor at once, so that it survives a later hang or crash.
using Send = std::function<void(const Report&)>;

/// Why a backend cannot work on this machine.
struct Unavailable
{
    BackendState state = BackendState::Failed;
    QString detail;
    Cause cause = {};
    QString version = {};

    /// The reason for work that needed the backend, such as a benchmark.
    Missing asFailure() const { return {Absence::Failed, detail, cause}; }
};

/// For a backend that cannot start because a call has failed.
inline std::unexpected<Unavailable> unavailable(BackendState state, const Missing& failure, const QString& version = {})
{
    return std::unexpected(Unavailable{state, failure.detail, failure.cause, version});
}

struct CardCount
{
    int count = 0;
    /// Such as why some cards are left out.
    QString remark = {};
    QString version = {};
};

/// For a runtime that wakes every card when it starts.
CardCount notStartedWhileACardSleeps(const QString& runtime);
std::unexpected<Missing> needsAContext(const QString& runtime);
/// The start of a report on an AMD partition or an Intel tile of the card that is being read.
Device partitionView(quint32 index, const QString& source);

/// The indices from 0 to `count`, other than `own`, of which `canAccess` is not 0; or the first failure.
Maybe<QStringList> accessiblePeers(int own, int count, const std::function<Maybe<int>(int peer)>& canAccess);

/// One source of readings. It lives in a worker process and may block or crash.
class Backend
{
public:
    virtual ~Backend() = default;

    virtual std::expected<CardCount, Unavailable> open() = 0;

    /// Reports who the card is first, then the rest. After the first time, fixed facts may be left out, and so may the
    /// extras that are not asked for; any other live reading or counter that is left out counts as missing.
    virtual void read(const protocol::Read& request, const Send& send) = 0;

    /// Reports which of the other cards it can reach. Every card has been read by then, though maybe by another worker.
    virtual void readPeers(int /*ordinal*/, const Send& /*send*/) {}
};

/// Adds a card's clocks, power, heat and link to the device. Empty where the card has no such sensors.
using CardSensors = std::function<void(Device&)>;

/// Null for an unknown name.
std::unique_ptr<Backend> makeBackend(const QString& name, const BackendOptions& options);

/// Creates a context on the device that the backend knows by this identity; see Route. Throws ComputeError.
std::unique_ptr<ComputeDevice> openComputeDevice(const QString& backend, const QString& device);

/// Opens the sensors of the vendor's card at that address, through the backend that reads its driver.
CardSensors openCardSensors(const QString& vendor, PciAddress address, const QString& sysfs);

/// Reads the limits of a new context on such a device, and tries the requested ones. Throws ComputeError.
QList<LimitFinding> tryContextLimits(const protocol::TryLimits& trial);

} // namespace dieshot
