#pragma once

#include "core/model/properties.h"

#include <span>

/// The one description of each backend. Other code asks this table, and does not branch on a backend's name.
namespace dieshot {

struct Device;

enum class BackendRole {
    Bus, ///< Lists every card, also one without a driver.
    Host, ///< Reads the machine and its CPU, and runs the CPU's benchmarks.
    Driver, ///< Reads all the cards of one vendor's driver, whatever a variable hides from programs.
    Runtime, ///< One vendor's own interface for computing.
    PortableRuntime, ///< An interface for computing on any vendor's cards.
    Software, ///< Lists what is installed.
};

struct BackendInfo
{
    QString name;
    /// The name under which people know its numbering of the cards.
    QString title = name;
    BackendRole role;
    /// The vendor whose cards it reads; empty if it reads those of any vendor.
    QString vendor = {};
    /// Where backends disagree, the reading of the one with the lower number is preferred.
    int precedence;

    /// The property that holds a device's number in this backend; empty if it numbers none.
    Key indexKey = {};
    /// The property by which a worker finds a device again, to create a context on it.
    Key identityKey = {};
    /// The variables that hide devices from it, with the one that takes effect first in front.
    QStringList hidingVariables = {};

    bool loadsVendorLibrary = false;
    /// Whether it has readings worth sampling again.
    bool isLive = false;
    /// Whether it can tell which of its cards reach each other.
    bool knowsPeers = false;
    /// Whether its contexts have limits that `limits` can read and try.
    bool hasContextLimits = false;
    /// Whether it is installed with the vendor's driver, so that its absence is worth a notice.
    bool comesWithDriver = false;
    /// Whether a partition has an index of its own, and not only its card.
    bool numbersPartitions = false;
    /// Whether a worker that has read the cards can go on to measure one, which saves starting the runtime again.
    bool measuresAfterReading = false;
    /// The backend after which it starts in a deep scan. That keeps its own context out of the other backend's
    /// readings, and tells it whether a context is needed at all.
    QString deepAfter = {};

    bool isRuntime() const { return role == BackendRole::Runtime || role == BackendRole::PortableRuntime; }
};

std::span<const BackendInfo> allBackends();
/// Null if no backend has that name, as for an imported tool.
const BackendInfo* findBackend(const QString& name);
QStringList backendNames();

QList<BackendInfo> backendsWith(BackendRole role);
/// For the roles that only one backend has.
const BackendInfo& backendWith(BackendRole role);
bool hasRole(const QString& name, BackendRole role);

/// The backend that runs kernels on the device by default: its vendor's runtime, or else the portable one.
const BackendInfo& nativeBackendOf(const Device& device);
/// The backends that can run kernels.
QStringList computeBackends();

/// Every variable by which a user, a container or a job scheduler hides devices.
QStringList visibilityVariables();

/// The precedence of a reading's source. The inventory comes before every backend, and other sources after them.
int sourceRank(const QString& source);

/// The vendor whose cards a backend or an imported tool reads; empty where it reads any vendor's.
QString vendorOfSource(const QString& source);

} // namespace dieshot
