#pragma once

#include "core/model/context_limits.h"
#include "core/model/json_node.h"
#include "core/model/snapshot.h"

/// What a supervisor and its worker say to each other, one JSON object a line. The supervisor sends one
/// request at a time; the worker sends any number of answers and then `Done`.
namespace dieshot::protocol {

/// The window and dieshot-cli are separate files, and may come from different releases.
constexpr int version = 2;

/// When NVIDIA's activity counters, which DCGM and profilers use too, may be sampled.
enum class CounterUse { UnlessInUse, Always, Never };

/// This machine's own sysfs, as opposed to a copy that the user has named.
inline const QString realSysfs = QStringLiteral("/sys");

struct BackendOptions
{
    QString sysfs = realSysfs;
    bool deep = false;
    /// The bare UUIDs and addresses of the devices whose free memory another backend has read.
    QStringList freeMemoryKnown = {};
    /// How long the supervisor lets the worker stay silent.
    std::chrono::milliseconds timeout = std::chrono::seconds(30);
    /// Whether `stack` loads the libraries that programs get even where their files tell the version.
    bool triesLibraries = false;

    /// Whether a process also gets its command line.
    bool readsCommands = false;
    /// Whether the checksums of a board's own data are checked, which takes a while.
    bool validatesFirmware = false;
    /// Whether only the processes are wanted. Their loads are then measured within the first reading.
    bool isForProcesses = false;
    CounterUse counterUse = CounterUse::UnlessInUse;

    bool readsProcessLoads() const { return readsCommands || isForProcesses; }
    bool operator==(const BackendOptions&) const = default;
};

/// Starts a backend. Answered by `Opened`.
struct Open
{
    QString backend;
    BackendOptions options;
};

/// What a sample takes beside the readings that every sample takes; see cadence.h.
struct Extras
{
    bool slow = true;
    bool expensive = false;
    /// The activity counters are cheap, but they are sampled only while someone wants them.
    bool activity = false;
};

/// Reads one of the backend's cards: everything at first, then only what changes. Answered by `Report`s.
struct Read
{
    int ordinal = 0;
    Extras extras = {};
};

/// Reads how a card that has been read reaches the others. Answered by `Report`s.
struct ReadPeers
{
    int ordinal = 0;
};

/// Creates a context, reads its limits and tries new ones. Answered by `LimitsTried`.
struct TryLimits
{
    QString backend;
    /// The device's identity, as in `Measure`.
    QString device;
    LimitRequests requests;
};

/// Runs one benchmark. Answered by `Progress` and one `Measured`.
struct Measure
{
    QString backend;
    /// What the backend knows the device by; see Route.
    QString device;
    QString benchmark;
    /// Whether to measure the size sweeps and the whole ladder.
    bool isFull = false;
    /// How long a burn-in lasts.
    double seconds = 0;
    /// What other backends know of the device and its runtime may not, such as its caches and its card's address.
    Properties facts = {};
    /// The other cards to copy to: what the backend knows each by, under its name in the results.
    QMap<QString, QString> peers = {};
    QString sysfs = realSysfs;
    /// Whether this worker will be asked for transfers, whose memory it can pin while the device warms up.
    bool hasTransfers = false;
};

struct Opened
{
    BackendStatus status;
    /// How many cards can be read. Their ordinals mean nothing outside this backend.
    int count = 0;
};

/// The id, within its reports, of the card that is being read.
inline const QString cardId = QStringLiteral("card");

/// A part of what a backend knows. Device ids hold only within one card's reports, and a later report
/// adds to the device with the same id.
struct Report
{
    QList<Device> devices = {};
    Properties host = {};
    Environment environment = {};
    /// Each of these two, unless it is empty, takes the place of an earlier one.
    QList<NumaNode> numaNodes = {};
    QList<Software> stack = {};

    void add(const Report& later);
};

struct Progress
{
    double fraction = 0;
    /// The next point of a burn-in.
    std::optional<TimelinePoint> point = {};
};

struct Measured
{
    Maybe<Measurement> outcome;
    /// The reason is that no context could be made, and so holds for every benchmark.
    bool hasNoContext = false;
};

struct LimitsTried
{
    LimitFindings findings;
};

struct Done
{
};

using Request = std::variant<Open, Read, ReadPeers, TryLimits, Measure>;
using Answer = std::variant<Opened, Report, Progress, Measured, LimitsTried, Done>;

QByteArray encode(const Request& request);
QByteArray encode(const Answer& answer);
std::expected<Request, QString> decodeRequest(const QByteArray& line);
std::expected<Answer, QString> decodeAnswer(const QByteArray& line);

} // namespace dieshot::protocol

template<>
struct dieshot::Names<dieshot::protocol::CounterUse>
{
    static constexpr std::array all{"auto", "always", "never"};
};
