#include "core/importers/import.h"
#include "tests/support/testing.h"
#include "tests/ui/session.h"
#include "ui/shell/detail_pane.h"

using namespace dieshot;
using namespace dieshot::test;

class LargeMachine : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    /// DIESHOT_PICTURES names a folder for a picture of each page.
    void everyPageWorksWith64CardsAnd448Partitions()
    {
        FakeMachine machine(64);
        machine.sliceAll(7);
        QCOMPARE(machine.cli({"inventory", "add", "--db", machine.path("store")}).status, 0);
        QSettings settings(QString(), QSettings::IniFormat);
        Workspace workspace(machine.options());
        workspace.lab().open(inventory::Address::parse(machine.path("store")));
        MainWindow window(workspace, settings);
        window.show();
        workspace.refresh(false);
        QTRY_VERIFY_WITH_TIMEOUT(!workspace.thisMachine().machine().isProbing()
                                     && workspace.thisMachine().monitoring().history().latest() > 0,
                                 120000);
        const Snapshot snapshot = workspace.thisMachine().machine().snapshot();
        QCOMPARE(snapshot.devicesOf(DeviceKind::Gpu).size(), 64);
        QCOMPARE(snapshot.devicesOf(DeviceKind::Partition).size(), 448);

        QList<Selection> sixteen;
        for (const Device* card : snapshot.devicesOf(DeviceKind::Gpu).last(16))
            sixteen << Selection{{}, card->id};
        const QMap<QString, QList<Selection>> subjects{
            {"machine", {{}}},
            {"card", {sixteen.last()}},
            {"slice", {{{}, snapshot.devicesOf(DeviceKind::Partition).last()->id}}},
            {"cards", sixteen},
            {"inventory", {{inventoryId}}},
            {"lab", {{liveLabId}}}};
        QStringList shown;
        for (const auto& [subject, selections] : subjects.asKeyValueRange()) {
            window.selectAll(selections);
            for (const QString& page : window.details().pageNames()) {
                QElapsedTimer clock;
                clock.start();
                if (page.contains(u'/') || !window.details().showPage(page))
                    continue;
                QTRY_VERIFY_WITH_TIMEOUT(!workspace.lab().isBusy(), 60000);
                QApplication::processEvents();
                const QPixmap picture = window.grab();
                QVERIFY2(window.size() == QSize(1280, 720), qPrintable(subject + u' ' + page));
                shown << page;
                if (const QString folder = qEnvironmentVariable("DIESHOT_PICTURES"); !folder.isEmpty()) {
                    qInfo("%s %s: %lld ms", qPrintable(subject), qPrintable(page), clock.elapsed());
                    picture.save(folder + u'/' + subject + u'-' + page + ".png");
                }
            }
        }
        for (const QString& page : window.details().pageNames())
            QVERIFY2(page.contains(u'/') || page == "compatibility" || shown.contains(page), qPrintable(page));
        QCOMPARE(importSnapshot(machine.cli({"report"}).bytes)->devices.size(), 64 + 448 + 1);
    }
};

DIESHOT_TEST(LargeMachine)
#include "large_machine.moc"
