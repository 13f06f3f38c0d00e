#include "tests/ui/session.h"

#include <QApplication>
#include <QCheckBox>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>
#include <QDBusVirtualObject>
#include <QProcess>

using namespace dieshot;
using namespace dieshot::test;

namespace {

/// A session bus of our own, with a notification service and a settings portal on it.
class FakeDesktop : public QDBusVirtualObject
{
public:
    FakeDesktop()
    {
        const QString address = "unix:path=" + m_folder.filePath("bus");
        writeFile(
            m_folder.filePath("bus.conf"),
            "<busconfig><type>session</type><listen>" + address.toUtf8()
                + "</listen><policy context='default'>"
                  "<allow send_destination='*'/><allow receive_sender='*'/><allow own='*'/></policy></busconfig>");
        m_daemon.start("dbus-daemon", {"--config-file", m_folder.filePath("bus.conf"), "--print-address"});
        m_daemon.waitForReadyRead();
        m_environment.set("DBUS_SESSION_BUS_ADDRESS", address);
        m_bus = QDBusConnection::connectToBus(address, "desktop");
        m_bus.registerVirtualObject("/org", this, QDBusConnection::SubPath);
        m_bus.registerService("org.freedesktop.Notifications");
        m_bus.registerService("org.freedesktop.portal.Desktop");
    }

    ~FakeDesktop() override
    {
        QDBusConnection::disconnectFromBus("desktop");
        m_daemon.terminate();
        m_daemon.waitForFinished();
    }

    void setScheme(uint scheme)
    {
        m_scheme = scheme;
        m_bus.send(QDBusMessage::createSignal("/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings",
                                              "SettingChanged"));
    }

    QStringList notifications;

private:
    QString introspect(const QString& /*path*/) const override { return {}; }
    bool handleMessage(const QDBusMessage& message, const QDBusConnection& connection) override
    {
        if (message.member() == "Notify" && message.signature() == "susssasa{sv}i")
            notifications << message.arguments().at(3).toString();
        return connection.send(
            message.createReply(QVariant::fromValue(QDBusVariant(QVariant::fromValue(QDBusVariant(m_scheme))))));
    }

    QTemporaryDir m_folder;
    QProcess m_daemon;
    ScopedEnvironment m_environment;
    QDBusConnection m_bus{QString()};
    uint m_scheme = 1;
};

} // namespace

class DesktopTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void followsTheDesktopsColoursAndNotifiesIt()
    {
        FakeDesktop desktop;
        FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        const auto isDark = [&] { return session.window().palette().base().color().lightness() < 128; };
        QTRY_VERIFY(isDark());
        desktop.setScheme(0);
        QTRY_VERIFY(!isDark());

        session.clickTab("Monitor");
        session.click("Alerts…");
        QTest::keyClick(session.named<QCheckBox>("a GPU's temperature reaches"), Qt::Key_Space);
        session.window().showMinimized();
        machine.reply(0, "nvmlDeviceGetTemperature(0)", value(91));
        QTRY_COMPARE(desktop.notifications.size(), 2);
        QCOMPARE(desktop.notifications[0], "GPU 0 (NVIDIA H200) is at 91 °C");
        QVERIFY(desktop.notifications[1].startsWith("GPU 0 (NVIDIA H200): ")); // That heat is a health finding too.
    }
};

DIESHOT_TEST(DesktopTest)
#include "desktop_test.moc"
