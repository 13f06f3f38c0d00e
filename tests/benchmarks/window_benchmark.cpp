// Measures the window on stand-in cards under a real X server: its first paint, its response while a driver hangs, and
// its memory and redraws after a week of samples. A folder as the argument also gets a picture of each page.
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"
#include "tests/support/x_server.h"
#include "ui/shell/detail_pane.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/time_controls.h"

#include <QApplication>
#include <QSettings>
#include <QThread>

#include "tests/benchmarks/figures.h"

#include <random>

using namespace dieshot;
using namespace dieshot::test;
using namespace std::chrono_literals;

namespace {

constexpr int cards = 8;
constexpr int day = 24 * 3600;

void measureFirstPaint(const XServer& display)
{
    FakeMachine machine;
    machine.set("nvml/calls/nvmlInit_v2", act("hang"));
    machine.set("cuda/calls/cuInit", act("hang"));
    QList<double> times;
    for (int run = 0; run < 11; ++run) {
        QProcess program;
        QElapsedTimer clock;
        clock.start();
        program.start(buildPath("bin/dieshot"), machine.pointedHere({}));
        while (!display.showsAWindow() && !clock.hasExpired(10000))
            QThread::msleep(1);
        times << millisecondsOf(clock);
        program.kill();
        program.waitForFinished();
        while (display.showsAWindow())
            QThread::msleep(10);
    }
    report("from start to first paint, drivers hanging", summaryOf(times));
}

void measureResponse()
{
    FakeMachine machine(cards);
    machine.reply(3, "nvmlDeviceGetPowerUsage", act("hang"));
    machine.set("cuda/calls/cuInit", act("hang"));
    ProbeOptions options = machine.options();
    options.workers.timeout = 3s;
    QSettings settings(QString(), QSettings::IniFormat);
    Workspace workspace(options);
    MainWindow window(workspace, settings);
    window.show();
    std::ignore = QTest::qWaitForWindowExposed(&window);

    QList<double> waits;
    QElapsedTimer sinceTurn;
    QTimer turn;
    QObject::connect(&turn, &QTimer::timeout, [&] {
        waits << millisecondsOf(sinceTurn);
        sinceTurn.start();
    });
    turn.start(1ms);
    sinceTurn.start();
    workspace.refresh(false);
    QEventLoop loop;
    QTimer::singleShot(8s, &loop, &QEventLoop::quit);
    loop.exec();
    report("between two turns of the event loop, drivers hanging", summaryOf(waits));
}

/// Noise on slow waves, which no drawing can simplify, with a spell of throttling now and then.
void wobble(Snapshot& snapshot, int second, std::minstd_rand& random)
{
    for (int card = 0; card < cards; ++card) {
        const Recorder out(snapshot.devices[card].properties, "nvml");
        const auto share = [&] {
            return 0.45 + 0.2 * std::sin(second / 9000.0 + card) + 0.15 * std::sin(second / 20.0 + card)
                + std::uniform_real_distribution(-0.1, 0.1)(random);
        };
        for (const auto& [key, most] : {std::pair{"memory.used"_key, 150e9},
                                        {"load.core"_key, 1},
                                        {"load.memory"_key, 1},
                                        {"power.draw"_key, 700},
                                        {"temperature.core"_key, 90},
                                        {"temperature.memory"_key, 95},
                                        {"compute.clock"_key, 2e9},
                                        {"memory.clock"_key, 3e9},
                                        {"pcie.sent"_key, 20e9},
                                        {"pcie.received"_key, 50e9}})
            out.value(key, most * share());
        out.value("throttle.reasons"_key,
                  card == 2 && (second + 40) % 7200 < 20 ? QStringList{"power cap"} : QStringList());
    }
}

/// What a sample costs the window: the tree, the page, the plot and the paint.
double redraw(Workspace& workspace)
{
    QElapsedTimer clock;
    clock.start();
    Q_EMIT workspace.changed();
    for (int round = 0; round < 3; ++round)
        QApplication::processEvents();
    return millisecondsOf(clock);
}

void savePictures(MainWindow& window, const QString& folder)
{
    const QList<QList<Selection>> choices{{{}}, {{{}, "0000:03:00.0"}}, {{{}, "0000:01:00.0"}, {{}, "0000:03:00.0"}}};
    for (const QString& theme : QStringList{"light", "dark"}) {
        window.appearance().choose(theme);
        for (qsizetype i = 0; i < choices.size(); ++i) {
            window.selectAll(choices[i]);
            for (const QString& page : window.details().pageNames()) {
                if (page.contains(u'/') || !window.details().showPage(page))
                    continue;
                QTest::qWait(50);
                window.grab().save(QString("%1/%2-%3-%4.png").arg(folder, theme, QString::number(i), page));
            }
        }
    }
}

void measureAWeek(const QString& pictureFolder)
{
    FakeMachine machine(cards);
    machine.reply(2, "nvmlDeviceGetComputeRunningProcesses_v2",
                  oneProcess(QCoreApplication::applicationPid(), 10 * units::gibi));
    machine.reply(2, "nvmlDeviceGetCurrentClocksEventReasons", value(0x20));
    machine.reply(2, "nvmlDeviceGetEnforcedPowerLimit", value(500000));
    QSettings settings(QString(), QSettings::IniFormat);
    Workspace workspace(machine.options(), 24h);
    MainWindow window(workspace, settings);
    window.show();
    workspace.refresh(false);
    std::ignore = QTest::qWaitFor([&] { return workspace.thisMachine().monitoring().history().latest() > 0; }, 30000);
    window.details().showPage("monitor");

    Snapshot snapshot = workspace.thisMachine().machine().snapshot();
    const double start = workspace.thisMachine().monitoring().history().latest();
    std::minstd_rand random(1);
    for (int second = 1; second <= 7 * day; ++second) {
        wobble(snapshot, second, random);
        workspace.thisMachine().monitoring().take(snapshot, start + second);
        if (second % 600 == 0)
            redraw(workspace);
        if (second % day == 0)
            report(QString("resident memory after day %1, eight cards").arg(second / day), memoryText("VmRSS:"));
    }
    for (const Selection& selection : {Selection{}, Selection{{}, "0000:03:00.0"}}) {
        window.select(selection);
        for (const int range : {day, 3600, 300, 60}) {
            window.findChild<TimeControls*>()->setRange(range);
            redraw(workspace);
            QList<double> times(51);
            std::ranges::generate(times, [&] { return redraw(workspace); });
            report(QString("redraw of %1 over %2 s")
                       .arg(selection.deviceId.isEmpty() ? QString("eight cards") : QString("one card"))
                       .arg(range),
                   summaryOf(times));
        }
    }
    report("peak resident memory", memoryText("VmHWM:"));
    if (!pictureFolder.isEmpty())
        savePictures(window, pictureFolder);
}

} // namespace

int main(int argc, char** argv)
{
    std::optional<XServer> display;
    {
        const QCoreApplication application(argc, argv);
        measureFirstPaint(display.emplace());
    }
    const QApplication application(argc, argv);
    measureResponse();
    measureAWeek(QApplication::arguments().value(1));
    return 0;
}
