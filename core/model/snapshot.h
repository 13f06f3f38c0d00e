#pragma once

#include "core/model/backend_list.h"
#include "core/model/benchmark.h"
#include "core/model/device.h"
#include "core/model/numa.h"
#include "core/model/software.h"

#include <QDateTime>
#include <QJsonObject>

namespace dieshot {

/// A file with more devices is refused, since some work grows with the square of their number.
constexpr int mostDevices = 4096;

enum class BackendState { Ok, Absent, Failed, Timeout, Crashed };

template<>
struct Names<BackendState>
{
    static constexpr std::array all{"ok", "absent", "failed", "timeout", "crashed"};
};

struct BackendStatus
{
    QString name;
    BackendState state = BackendState::Ok;
    QString detail = {};
    /// The version of the vendor's library, where that can be told even if it sees no device.
    QString version = {};
    Cause cause = {};

    /// Whether it should have worked and did not. A backend without its library or its cards is merely absent.
    bool isBroken() const { return state != BackendState::Ok && state != BackendState::Absent; }
    bool operator==(const BackendStatus&) const = default;
};

using Environment = QMap<QString, QString>;

/// One machine at one moment, whether it was probed or read from a file.
struct Snapshot
{
    QDateTime takenAt;
    Properties host;
    QList<BackendStatus> backends;
    /// Each GPU followed by its partitions, then the CPU.
    QList<Device> devices;
    QList<NumaNode> numaNodes;
    QList<Software> stack;
    Environment environment;
    QList<BenchmarkResult> benchmarks;
    /// Top-level members of a file that this release does not interpret. They are written back as they came.
    QJsonObject otherMembers;

    QString hostName() const;
    bool isExample() const { return host.flag("host.example"_key).value_or(false); }
    const Device* device(const QString& id) const;
    const BackendStatus* backend(const QString& name) const;
    const BackendStatus* backend(BackendRole role) const { return backend(backendWith(role).name); }
    QList<const Device*> devicesOf(DeviceKind kind) const;
    QList<BenchmarkResult> benchmarksOf(const QString& deviceId) const;
    /// A copy with only those devices, their cards and their partitions.
    Snapshot narrowedTo(const QStringList& deviceIds) const;

    /// Gives each device its number. Whatever makes a snapshot calls this last.
    void numberDevices();
    /// Numbers the GPUs on from `first`, for a list of several machines. Returns the next free number.
    int numberDevicesFrom(int first);

    /// Adds the result, in place of an earlier one for the same device, id and backend.
    void setBenchmark(const BenchmarkResult& result);

    bool operator==(const Snapshot&) const = default;
};

} // namespace dieshot
