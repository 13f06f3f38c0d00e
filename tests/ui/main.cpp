#include "tests/support/testing.h"

#include <QApplication>
#include <QStandardPaths>

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QStandardPaths::setTestModeEnabled(true);
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); // The developer's own desktop gets no notifications.
    const QApplication application(argc, argv);
    return dieshot::test::runTests(QApplication::arguments());
}
