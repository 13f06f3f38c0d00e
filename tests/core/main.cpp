#include "tests/support/testing.h"

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    return dieshot::test::runTests(QCoreApplication::arguments());
}
