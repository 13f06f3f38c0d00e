#pragma once

#include "core/platform/descriptor.h"

#include <QObject>
#include <QStringList>

class QProcess;
class QSocketNotifier;

namespace dieshot::platform {

/// The parent's end of a worker process; `ParentLink` is the other end.
///
/// The two exchange lines on a socket of their own, so nothing that a library prints can pass for a
/// message. The child runs in the C locale and is killed by the kernel when this process ends.
/// Create it on the main thread: the kernel ties that kill to the creating thread.
class ChildProcess : public QObject
{
    Q_OBJECT

public:
    ChildProcess(const QString& program, QStringList arguments, QObject* parent);
    ~ChildProcess() override;

    void writeLine(const QByteArray& line);
    /// Kills the child without waiting, since one that is stuck in a driver may take minutes to go.
    /// Only `gone` is emitted afterwards.
    void kill();

    /// The vendor call that the child is in, or was in when it died; empty between calls.
    QString currentCall() const;
    /// The last line that the child printed.
    QString lastOutput() const;

Q_SIGNALS:
    void lineReceived(const QByteArray& line);
    /// The child could not start or ended by itself. `how` completes "the worker …".
    void ended(const QString& how, bool hadStarted);
    /// A killed child has ended, and so has released its memory and devices.
    void gone();

private:
    void readLines();
    void keepOutput();
    void finishLater(const QString& how, bool hadStarted);

    QProcess* m_process = nullptr;
    QSocketNotifier* m_notifier = nullptr;
    Descriptor m_channel;
    Descriptor m_callPage;
    QByteArray m_partialLine;
    QByteArray m_output;
};

} // namespace dieshot::platform
