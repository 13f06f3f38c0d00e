#pragma once

#include "core/machine/machine.h"
#include "core/model/json_node.h"

namespace dieshot::remote {

/// Offers a machine to one viewer, in the lines of wire.h.
class Server : public QObject
{
    Q_OBJECT

public:
    /// `isSlurmsNode` says that Slurm hands out this machine's cards, and has not given them to this process.
    Server(Machine& machine, bool isSlurmsNode, QString sysfs);

    /// Sends the greeting, and the snapshot once the machine has been probed.
    void start(bool deep);
    /// Throws JsonShapeError for a line that is no request. One of an unknown type is ignored.
    void take(const QByteArray& line);

Q_SIGNALS:
    /// The line has no line break.
    void sent(const QByteArray& line);

private:
    void send(const QString& type, const QJsonObject& members = {});
    void sendChanges(const QString& type);
    void startBenchmarks(const QStringList& deviceIds, const BenchmarkOptions& options);
    void tryLimits(const JsonNode& request);
    /// Why the device must not be tested without force. A remote user cannot see whom a test would disturb.
    std::optional<Missing> whySpared(const Device& device) const;

    Machine* m_machine;
    bool m_isSlurmsNode;
    QString m_sysfs;
    /// What the viewer has. It has no time until the first has been sent.
    Snapshot m_sent;
    bool m_isBenchmarking = false;
};

} // namespace dieshot::remote
