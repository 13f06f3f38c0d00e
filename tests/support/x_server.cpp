#include "tests/support/x_server.h"

#include <QFile>

namespace dieshot::test {

XServer::XServer()
{
    m_server.start(
        "Xvfb",
        {"-displayfd", "1", "-screen", "0", "1280x720x24", "-fbdir", m_folder.path(), "-nolisten", "tcp", "-noreset"});
    if (!m_server.waitForReadyRead(30000))
        qFatal("Xvfb did not start: %s", m_server.readAllStandardError().constData());
    m_environment.set("DISPLAY", u':' + QString::fromLatin1(m_server.readLine()).trimmed());
    m_environment.set("QT_QPA_PLATFORM", "xcb");
    m_environment.set("XDG_CONFIG_HOME", m_folder.path());
    m_environment.set("DBUS_SESSION_BUS_ADDRESS", "disabled:");
}

XServer::~XServer()
{
    m_server.terminate();
    m_server.waitForFinished();
}

bool XServer::showsAWindow() const
{
    constexpr qint64 rowBytes = 1280 * 4;
    QFile screen(path("Xvfb_screen0"));
    return screen.open(QIODevice::ReadOnly) && screen.seek(screen.size() / 2)
        && screen.read(rowBytes).count('\0') < rowBytes / 2;
}

} // namespace dieshot::test
