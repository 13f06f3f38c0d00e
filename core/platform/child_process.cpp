#include "core/platform/child_process.h"

#include "core/platform/child_setup.h"
#include "core/platform/parent_link.h"

#include <QProcess>
#include <QSocketNotifier>
#include <QTimer>

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

namespace dieshot::platform {
namespace {

constexpr qsizetype keptOutputBytes = 2048;
constexpr qsizetype longestLine = 64 << 20;

} // namespace

ChildProcess::ChildProcess(const QString& program, QStringList arguments, QObject* parent)
    : QObject(parent), m_process(new QProcess), m_callPage(::memfd_create("dieshot-call", MFD_CLOEXEC))
{
    std::array<int, 2> ends{-1, -1};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        finishLater("could not start: " + qt_error_string(errno), false);
        return;
    }
    m_channel = Descriptor(ends[0]);
    const Descriptor childEnd(ends[1]);
    if (m_callPage.isOpen() && ::ftruncate(m_callPage.number(), ParentLink::callPageSize) != 0)
        m_callPage = Descriptor(); // A failure is then reported without the name of the call.

    m_notifier = new QSocketNotifier(m_channel.number(), QSocketNotifier::Read, this);
    connect(m_notifier, &QSocketNotifier::activated, this, &ChildProcess::readLines);
    connect(m_process, &QProcess::readyRead, this, &ChildProcess::keepOutput);
    connect(m_process, &QProcess::finished, this,
            [this](int code, QProcess::ExitStatus status) { finishLater(describeExit(code, status), true); });
    connect(m_process, &QProcess::errorOccurred, this, [this, program](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            finishLater(QString("%1 could not start: %2").arg(program, m_process->errorString()), false);
    });

    confine(*m_process, {childEnd.number(), m_callPage.number()});
    arguments << QString::number(childEnd.number()) << QString::number(m_callPage.number());
    m_process->start(program, arguments);
}

ChildProcess::~ChildProcess()
{
    kill();
}

void ChildProcess::writeLine(const QByteArray& line)
{
    // Requests are small and go one at a time, so the socket never fills. A dead child shows in `ended`.
    const QByteArray bytes = line + '\n';
    ::send(m_channel.number(), bytes.constData(), static_cast<size_t>(bytes.size()), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void ChildProcess::kill()
{
    QProcess* process = std::exchange(m_process, nullptr);
    if (!process)
        return;
    if (m_notifier)
        m_notifier->setEnabled(false);
    process->disconnect(this);
    connect(process, &QObject::destroyed, this, &ChildProcess::gone);
    killWithOffspring(*process);
    reapLater(process);
}

QString ChildProcess::currentCall() const
{
    std::array<char, ParentLink::callPageSize> page{};
    if (::pread(m_callPage.number(), page.data(), page.size() - 1, 0) <= 0)
        return {};
    return QString::fromUtf8(page.data());
}

QString ChildProcess::lastOutput() const
{
    return QString::fromUtf8(m_output).trimmed().section(u'\n', -1).simplified();
}

void ChildProcess::readLines()
{
    std::array<char, 16384> buffer{};
    ssize_t count = 0;
    while (m_process && (count = ::recv(m_channel.number(), buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0) {
        m_partialLine.append(buffer.data(), count);
        for (qsizetype end = 0; m_process && (end = m_partialLine.indexOf('\n')) >= 0;) {
            const QByteArray line = m_partialLine.left(end);
            m_partialLine.remove(0, end + 1);
            Q_EMIT lineReceived(line);
        }
        if (m_partialLine.size() > longestLine) {
            kill();
            Q_EMIT ended("sent an endless line", true);
        }
    }
    if (m_notifier && (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)))
        m_notifier->setEnabled(false);
}

void ChildProcess::keepOutput()
{
    m_output = (m_output + m_process->readAll()).right(keptOutputBytes);
}

void ChildProcess::finishLater(const QString& how, bool hadStarted)
{
    QTimer::singleShot(0, this, [this, how, hadStarted] {
        readLines(); // What it sent before it died still counts.
        if (m_process)
            Q_EMIT ended(how, hadStarted);
    });
}

} // namespace dieshot::platform
