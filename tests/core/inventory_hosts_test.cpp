// Which host is which, and how fresh what is known of it is.
#include "core/health/doctor.h"
#include "core/inventory/edit/adding.h"
#include "core/inventory/edit/attempts.h"
#include "core/inventory/edit/health_records.h"
#include "core/inventory/edit/hosts.h"
#include "core/inventory/query/past.h"
#include "core/present/findings.h"
#include "tests/support/lab_scans.h"
#include "tests/support/store_fixture.h"
#include "tests/support/testing.h"

using namespace dieshot;
using namespace dieshot::inventory;
using namespace dieshot::test;

class InventoryHostsTest : public StoreFixture
{
    Q_OBJECT

    static constexpr Time hour = 3600;
    static constexpr Time day = 24 * hour;

    static Snapshot machine(const QString& name, int dayOfYear, int card, const QString& machineId,
                            const QString& hardwareId = {})
    {
        Snapshot scan = scanOf(name, dayOfYear, {nvidiaCard(card, 1)});
        const Recorder out(scan.host, "host");
        if (!machineId.isEmpty())
            out.value("host.machine_id"_key, machineId);
        if (!hardwareId.isEmpty())
            out.value("host.hardware_id"_key, hardwareId);
        return scan;
    }

    void collectAs(const QString& address, const Snapshot& scan)
    {
        add(*m_store, {.snapshot = scan, .host = address, .isCollected = true});
    }

    void putAged(const QString& host, Time age, const Device& card)
    {
        Snapshot scan = scanOf(host, 1, {card});
        scan.takenAt = QDateTime::fromSecsSinceEpoch(now() - age, Qt::UTC);
        put(scan);
    }

    Receipt putText(const QByteArray& text, int dayOfYear)
    {
        NewScan scan = readNewScans(text, dayOf(dayOfYear)).first();
        scan.host = "ws1";
        return add(*m_store, scan);
    }

    QString hosts()
    {
        QStringList names;
        for (const Host& host : allHosts(*m_store))
            names << (QStringList{host.name} + host.aliases).join(u'=');
        return names.join(u' ');
    }

    qsizetype changesOfKind(ChangeKind kind)
    {
        return std::ranges::count(changesIn(*m_store, {}), kind, &Change::kind);
    }

    QString freeHosts()
    {
        QStringList names;
        for (const Card& card : findCards(*m_store, {Filter({"use=free"})}))
            names << card.host();
        return names.join(u' ');
    }

    /// The severities of `machine.contact`, host by host.
    QString contacts(Origin origin = Origin::LatestInStore)
    {
        QStringList severities;
        for (const Snapshot& each : labAt(*m_store, Span().last)) {
            for (const health::Finding& finding : health::examineMachine(each, recordOf(*m_store, each, origin))) {
                if (finding.rule == "machine.contact")
                    severities << nameOf(finding.severity);
            }
        }
        return severities.join(u' ');
    }

private Q_SLOTS:
    void clonesOfOneNameInTwoDomainsAreTwoHosts()
    {
        collectAs("node1.cs.example", machine("node1", 1, 1, "clone"));
        collectAs("node1.ee.example", machine("node1", 1, 2, "clone"));
        put(machine("node1", 2, 1, "clone")); // Each has a timer too.
        put(machine("node1", 2, 2, "clone"));
        QCOMPARE(hosts(), "node1=node1.cs.example node1.ee.example");
        QCOMPARE(changesOfKind(ChangeKind::Removed) + changesOfKind(ChangeKind::Moved), 0);
        QCOMPARE(m_store->integer("SELECT count(*) FROM host_ids WHERE machine = 'clone'"), 0);
    }

    void anSshAliasAndTheTimerAreOneHost_data()
    {
        QTest::addColumn<QString>("machineId");
        QTest::newRow("with a machine id") << "m1";
        QTest::newRow("without") << "";
    }

    void anSshAliasAndTheTimerAreOneHost()
    {
        QFETCH(QString, machineId);
        for (int dayOfYear = 1; dayOfYear < 6; dayOfYear += 2) {
            put(machine("ws07", dayOfYear, 1, machineId));
            collectAs("gpubox", machine("ws07", dayOfYear + 1, 1, machineId));
        }
        QCOMPARE(hosts(), "ws07=gpubox");
        QCOMPARE(changesOfKind(ChangeKind::Moved), 0);
    }

    void aCardThatMovesBetweenClonesHasMoved()
    {
        put(machine("a", 1, 1, "clone"));
        put(machine("b", 1, 2, "clone"));
        put(machine("b", 2, 1, "clone"));
        put(machine("c", 1, 3, "clone", "board of c"));
        put(machine("d", 2, 3, "clone", "board of d"));
        QCOMPARE(hosts(), "a b c d");
        QCOMPARE(changesOfKind(ChangeKind::Moved), 2);
        // The hosts that they have left have not been scanned since, and yet no card shows twice.
        qsizetype shown = 0;
        for (const Snapshot& each : labAt(*m_store, Span().last))
            shown += each.devices.size();
        QCOMPARE(shown, 2);
    }

    void aHostKeepsItsHistoryThroughANewNameAndANewSystem()
    {
        put(machine("old", 1, 1, "m1"));
        put(machine("new", 2, 1, "m1"));
        put(machine("new", 3, 1, "installed anew"));
        QCOMPARE(hosts(), "new=old");
        rename(*m_store, theHost(*m_store, "old"), "vision1");
        put(machine("new", 4, 1, "installed anew"));
        QCOMPARE(hosts(), "vision1=new=old");
        QCOMPARE(snapshotOf(*m_store, placeAt(*m_store, {false, 1}, dayOf(1).toSecsSinceEpoch())).hostName(),
                 "vision1");
        QCOMPARE(findCards(*m_store, {Filter({"host=vision1"})}).size(), 1);
        put(machine("old", 5, 2, "m2"));
        QCOMPARE(hosts(), "old vision1=new");
        QCOMPARE(changesOfKind(ChangeKind::Moved) + changesOfKind(ChangeKind::Removed), 0);
    }

    void twoMachinesThatCallThemselvesAlikeStayTwo()
    {
        for (int dayOfYear = 1; dayOfYear <= 2; ++dayOfYear) {
            put(machine("ubuntu", dayOfYear, 1, "m1"));
            put(machine("ubuntu", dayOfYear, 1 + dayOfYear, "m2"));
        }
        QCOMPARE(hosts(), "ubuntu ubuntu~2");
        QCOMPARE(loadCard(*m_store, 1).state, CardState::Present);
    }

    void onlyAFreshAndSoundCardInAWorkingHostIsFree()
    {
        putAged("fresh", 5 * hour, nvidiaCard(1, 1));
        putAged("old", 49 * hour, nvidiaCard(2, 1));
        putAged("sick", hour, nvidiaCard(3, 1, {{"remapped_rows.failed"_key, true}}));
        putAged("off", hour, nvidiaCard(4, 1));
        addFailedAttempt(*m_store, "off", now(), AttemptCause::Unreachable, "No route to host");
        QCOMPARE(freeHosts(), "fresh");
        QCOMPARE(Field("use").textOf(loadCard(*m_store, 1)), "free");
        QCOMPARE(Field("last_seen").textOf(loadCard(*m_store, 1)), "5 hours ago");
        QCOMPARE(loadCard(*m_store, 3).use, "faulty");
        putAged("off", 0, nvidiaCard(4, 1));
        QCOMPARE(freeHosts(), "fresh off");
    }

    void aFailedScanIsNews()
    {
        const QList<Time> ages{day, day, 8 * day, 29 * day, 31 * day};
        for (int i = 0; i < ages.size(); ++i)
            putAged(QString("ws%1").arg(i), ages[i], nvidiaCard(i + 1, 1));
        addFailedAttempt(*m_store, "ws0", now(), AttemptCause::Refused, "Host key verification failed");
        for (const QString& name : QStringList{"ws1", "ws2", "a slip"})
            addFailedAttempt(*m_store, name, now(), AttemptCause::Unreachable, "No route to host");
        QCOMPARE(contacts(), "warning info warning ok warning");
        QCOMPARE(contacts(Origin::Elsewhere), QString());
    }

    void aBrokenDriverIsAFailedScan()
    {
        putAged("ws1", hour, nvidiaCard(1, 1));
        NewScan scan = readNewScans("Failed to initialize NVML: Driver/library version mismatch\n",
                                    QDateTime::currentDateTimeUtc())
                           .first();
        scan.host = "ws1";
        add(*m_store, scan);
        QCOMPARE(allHosts(*m_store).first().outage.value().cause, AttemptCause::Broken);
        QCOMPARE(freeHosts(), QString());
        QCOMPARE(loadCard(*m_store, 1).state, CardState::Present);
        const Snapshot latest = labAt(*m_store, Span().last).first();
        QCOMPARE(health::worstOf(health::examineMachine(latest, {})), health::Severity::Failure);
    }

    void aScanFailsOnlyWhereABrokenBackendHasReadNoCard_data()
    {
        QTest::addColumn<QString>("firstCard");
        QTest::addColumn<QString>("secondCard");
        QTest::addColumn<QString>("brokenBackend");
        QTest::addColumn<bool>("hasFailed");
        QTest::newRow("a lost card beside a sound one") << "lost" << "ok" << "opencl" << false;
        QTest::newRow("a lost card that stops CUDA") << "lost" << "ok" << "cuda" << false;
        QTest::newRow("a lost card beside another vendor's") << "lost" << "Intel's" << "nvml" << false;
        QTest::newRow("only lost cards") << "lost" << "lost" << "nvml" << true;
        QTest::newRow("a broken driver beside another vendor's card") << "unreachable" << "Intel's" << "nvml" << true;
    }

    void aScanFailsOnlyWhereABrokenBackendHasReadNoCard()
    {
        QFETCH(QString, firstCard);
        QFETCH(QString, secondCard);
        QFETCH(QString, brokenBackend);
        QFETCH(bool, hasFailed);
        Snapshot scan = scanOf("ws1", 1,
                               {nvidiaCard(1, 1, {{"status"_key, firstCard}}),
                                secondCard == "Intel's" ? arcCard(2) : nvidiaCard(2, 2, {{"status"_key, secondCard}})});
        scan.backends.removeIf([&](const BackendStatus& backend) { return backend.name == brokenBackend; });
        scan.backends << BackendStatus{brokenBackend, BackendState::Failed, "it did not start"};
        put(scan);
        QCOMPARE(allHosts(*m_store).first().outage.has_value(), hasFailed);
    }

    void aTextThatMayBeOfOneChosenCardRemovesNoOther()
    {
        putText(smiCsv({1, 2}), 1);
        putText(smiCsv({1}), 2);
        QCOMPARE(changesOfKind(ChangeKind::Removed), 0);
        NewScan whole = readNewScans(smiCsv({1}, "560.1"), dayOf(3)).first();
        whole.host = "ws1";
        whole.isComplete = true;
        add(*m_store, whole);
        QCOMPARE(changesOfKind(ChangeKind::Removed), 1);
    }

    void contentThatReturnsIsNews()
    {
        QVERIFY(putText(smiCsv({1}, "550.1"), 1).isNew);
        QVERIFY(!putText(smiCsv({1}, "550.1"), 2).isNew);
        QVERIFY(putText(smiCsv({1}, "560.1"), 3).isNew);
        QVERIFY(!putText(smiCsv({1}, "550.1"), 1).isNew);
        QVERIFY(putText(smiCsv({1}, "550.1"), 4).isNew);
        QCOMPARE(loadCard(*m_store, 1).properties.text("driver.version"_key), "550.1");
    }

    void aTimeInTheFutureMustBeGivenByAPerson()
    {
        VERIFY_CONTAINS(refusalOf([&] { putAged("ws1", -hour, nvidiaCard(1, 1)); }), "is in the future");
        QCOMPARE(hosts(), QString());
        Snapshot scan = scanOf("ws1", 1, {});
        scan.takenAt = QDateTime::currentDateTimeUtc().addDays(3);
        QVERIFY(add(*m_store, {.snapshot = scan, .isTimeGiven = true}).isNew);
    }
};

DIESHOT_TEST(InventoryHostsTest)
#include "inventory_hosts_test.moc"
