#include "tests/support/fake_lab.h"
#include "tests/ui/session.h"
#include "ui/shell/detail_pane.h"
#include "ui/shell/host_actions.h"

#include <QLineEdit>
#include <QListWidget>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTreeView>

using namespace dieshot;
using namespace dieshot::test;

class LabPageTest : public QObject
{
    Q_OBJECT

    static DocumentId host(const QString& name) { return {DocumentId::Kind::LiveMachine, name}; }

    /// Each row's host, number and state.
    static QString states(Session& session)
    {
        const QAbstractItemModel* model = session.named<QTreeView>("The lab's GPUs")->model();
        QStringList rows;
        for (int row = 0; row < model->rowCount(); ++row)
            rows << QStringList{model->index(row, 0).data().toString(), model->index(row, 1).data().toString(),
                                model->index(row, 3).data().toString()}
                        .join(u' ')
                        .simplified();
        return rows.join("; ");
    }

private Q_SLOTS:
    void addedHostsAreShownFilteredAndRemembered()
    {
        FakeLab lab;
        lab.addWithDieshot("ws1", 1);
        lab.addWithNvidiaSmi("ws2", 1);
        lab.setLogin("new", "echo 'Host key verification failed.' >&2; exit 255");
        writeFile(lab.path("config"), "Host ws1 ws*\n  User me\nInclude " + lab.path("more").toUtf8() + '\n');
        writeFile(lab.path("more"), "Host=ws2\n");
        const FakeMachine laptop(0);
        {
            Session session(laptop);
            QVERIFY(session.becomesReady());
            session.window().hosts().setSshConfig(lab.path("config"));
            session.chooseFromMenus({"Hosts", "Add host…"});
            QCOMPARE(session.named<QListWidget>("Known hosts")->count(), 2);
            session.named<QLineEdit>("Hosts")->setText("new");
            session.click("Tick all");
            session.click("Add");
            QCOMPARE(session.window().details().currentPageName(), "lab");
            QTRY_COMPARE_WITH_TIMEOUT(states(session), "new failed; ws1 0 free; ws2 0 busy; ws2 1 free", 20000);
            VERIFY_CONTAINS(session.visibleText(), "3 GPUs on 3 hosts: 2 free and 1 in use. 1 host does not answer.");

            session.click("Only free cards");
            QCOMPARE(states(session), "ws1 0 free; ws2 1 free");
            session.named<QSpinBox>("Least free memory")->setValue(40);
            QCOMPARE(states(session), "ws1 0 free");
            auto* table = session.named<QTreeView>("The lab's GPUs");
            Q_EMIT table->activated(table->model()->index(0, 0));
            QCOMPARE(session.selection(), (Selection{host("ws1"), "0000:01:00.0"}));

            session.window().select({host("new")});
            VERIFY_CONTAINS(session.visibleText(), "Log in once with ssh in a terminal");
            session.chooseFromMenus({"Hosts", "Remove the selected host"});
            QCOMPARE(session.selection(), Selection());
        }
        QTRY_COMPARE(lab.processes(), QList<qint64>());

        Session again(laptop);
        again.window().hosts().connectRemembered();
        again.window().select({liveLabId});
        QTRY_COMPARE_WITH_TIMEOUT(states(again), "ws1 0 free; ws2 0 busy; ws2 1 free", 20000);
    }

    void everyPageWorksOnAHostOrSaysWhatItNeeds()
    {
        FakeLab lab;
        lab.addWithDieshot("ws1", 2);
        lab.addWithNvidiaSmi("ws2", 1);
        const FakeMachine laptop(0);
        Session session(laptop);
        QVERIFY(session.becomesReady());
        Workspace& workspace = session.workspace();
        workspace.lab().open(inventory::Address::parse(laptop.path("store")));
        workspace.addHosts({"ws1", "ws2"}, {});
        const auto isSampled = [&](const QString& name) {
            return workspace.document(host(name))->session->monitoring().history().latest() > 0;
        };
        QTRY_VERIFY_WITH_TIMEOUT(isSampled("ws1") && isSampled("ws2"), 20000);

        DetailPane& pages = session.window().details();
        const auto textOf = [&](const Selection& selection, const QString& page) {
            session.window().select(selection);
            return pages.showPage(page) ? session.visibleText() : "there is no page " + page;
        };
        const Selection card{host("ws1"), "0000:02:00.0"};
        for (const QString& page :
             QStringList{"overview", "properties", "monitor", "software", "topology", "health", "usage"})
            VERIFY_CONTAINS(textOf({host("ws1")}, page), "live on ws1");
        for (const QString& page : QStringList{"benchmarks", "limits"})
            VERIFY_CONTAINS(textOf({host("ws2"), card.deviceId}, page), "Unpack dieshot's archive there");
        VERIFY_CONTAINS(textOf({host("ws2")}, "software"), "Unpack dieshot's archive there");

        VERIFY_CONTAINS(textOf(card, "benchmarks"), "live on ws1");
        QVERIFY(workspace.document(host("ws1"))
                    ->session->machine()
                    .startBenchmarks({card.deviceId}, {.ids = {"memory.read"}}));
        QTRY_COMPARE_WITH_TIMEOUT(workspace.document(host("ws1"))->snapshot.benchmarksOf(card.deviceId).size(), 1,
                                  30000);
        session.chooseFromMenus({"Inventory", "Add the selected machine"});
        QTRY_COMPARE(workspace.lab().hosts().size(), 1);
        QCOMPARE(workspace.lab().hosts().first().cards, 2);

        session.window().select({liveLabId});
        session.chooseFromMenus({"File", "Export report…"});
        session.click("Save as…");
        session.answerDialog(lab.path("lab.html"));
        QTRY_VERIFY(readFileIfAny(lab.path("lab.html")).contains("RTX 4090"));
    }

    void aHostThatIsCutOffShowsNoOldReadingAndRaisesNoAlarm()
    {
        FakeLab lab;
        FakeMachine& machine = lab.addWithDieshot("ws1", 1);
        machine.reply(0, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(100));
        const FakeMachine laptop(0);
        Session session(laptop);
        QVERIFY(session.becomesReady());
        session.workspace().setNotifiedKinds({Alert::Kind::Finding});
        session.workspace().addHosts({"ws1"}, {});
        session.window().select({liveLabId});
        QTRY_COMPARE_WITH_TIMEOUT(states(session), "ws1 0 held", 20000);
        const QSignalSpy alerts(&session.workspace(), &Workspace::alerted);
        const QSignalSpy news(&session.workspace(), &Workspace::told);
        session.click("Tell me when one is free");

        lab.cutOff("ws1");
        QTRY_COMPARE(states(session), "ws1 0 failed");
        QVERIFY(
            !session.workspace().document(host("ws1"))->snapshot.devices.first().properties.number("memory.used"_key));
        machine.reply(0, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(0));
        lab.setLogin("ws1", {});
        QTRY_COMPARE_WITH_TIMEOUT(states(session), "ws1 0 free", 30000);
        QTRY_COMPARE_WITH_TIMEOUT(alerts.size(), 1, 30000);
        QCOMPARE(alerts.first().first(), "ws1: GPU 0 (NVIDIA H200) is free");
        QVERIFY(news.isEmpty());
        QVERIFY(!session.workspace().awaitsFreeCard());
    }
};

DIESHOT_TEST(LabPageTest)
#include "lab_page_test.moc"
