#include "tests/support/testing.h"

#include <QApplication>

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    return dieshot::test::runTests(QApplication::arguments());
}
