#include "ui/widgets/benchmark_controls.h"

#include "core/present/benchmark_sections.h"
#include "ui/base/theme.h"
#include "ui/widgets/choice_button.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QProgressBar>
#include <QSpinBox>

namespace dieshot {
namespace {

constexpr int progressSteps = 1000;

/// The reason for which every benchmark was refused, if it is one and the same. That a vGPU refuses a context shows
/// only once it has been tried.
std::optional<QString> commonRefusal(QList<BenchmarkResult> results, const QString& via)
{
    results.removeIf([&](const BenchmarkResult& result) { return result.via != via; });
    const auto failure = results.size() == benchmarkIds().size() ? commonFailureOf(results) : std::nullopt;
    return failure && failure->reason == Absence::Unsupported ? std::optional(failure->detail) : std::nullopt;
}

} // namespace

BenchmarkControls::BenchmarkControls()
    : m_run(new QPushButton(tr("&Run benchmarks"))),
      m_cancel(new QPushButton(tr("&Cancel"))),
      m_devices(new ChoiceButton(tr("Devices"))),
      m_tests(new ChoiceButton(tr("Tests"))),
      m_mode(new QComboBox),
      m_minutes(new QSpinBox),
      m_via(new QComboBox),
      m_force(new QCheckBox(tr("&Even if in use"))),
      m_progress(new QProgressBar),
      m_activity(theme::label(theme::TextRole::Dim))
{
    QList<ChoiceButton::Choice> tests;
    for (const BenchmarkInfo& info : benchmarkCatalog())
        tests << ChoiceButton::Choice{info.id, benchmarkLabel(info.id)};
    m_tests->setChoices(tests);
    m_tests->setChosen(benchmarkIds());
    m_mode->addItems({tr("Quick"), tr("Full"), tr("Burn-in")});
    m_mode->setAccessibleName(tr("Kind of run"));
    m_mode->setToolTip(theme::toolTip(tr("Quick: one result per test. Full: also a range of sizes for transfers and "
                                         "latency. Burn-in: sustained load on all the chosen devices at once.")));
    m_minutes->setRange(1, 24 * 60);
    m_minutes->setValue(5);
    m_minutes->setSuffix(tr(" min"));
    m_minutes->setAccessibleName(tr("Length of the burn-in"));
    m_via->addItem(tr("API: automatic"));
    for (const QString& backend : computeBackends())
        m_via->addItem(backend, backend);
    m_via->setAccessibleName(tr("Backend"));
    m_progress->setRange(0, progressSteps);
    m_progress->setAccessibleName(tr("Benchmark progress"));
    m_progress->setFixedWidth(220);
    m_activity->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (QWidget* widget : std::initializer_list<QWidget*>{m_run, m_cancel, m_devices, m_tests, m_mode, m_minutes,
                                                           m_via, m_force, m_progress})
        row->addWidget(widget);
    row->addWidget(m_activity, 1);

    connect(m_run, &QPushButton::clicked, this, &BenchmarkControls::run);
    connect(m_cancel, &QPushButton::clicked, this, [this] { m_session->machine().cancelBenchmarks(); });
    connect(m_force, &QCheckBox::toggled, this, &BenchmarkControls::changed);
    for (const ChoiceButton* button : {m_devices, m_tests})
        connect(button, &ChoiceButton::changed, this, &BenchmarkControls::changed);
    for (const QComboBox* box : {m_mode, m_via})
        connect(box, &QComboBox::currentIndexChanged, this, &BenchmarkControls::changed);
}

void BenchmarkControls::showProgress(double fraction, const QString& activity)
{
    m_progress->setValue(qRound(fraction * progressSteps));
    m_activity->setText(activity);
}

QString BenchmarkControls::present(MachineSession& session, const Device& device)
{
    const bool isOtherMachine = std::exchange(m_session, &session) != &session;
    if (isOtherMachine) {
        disconnect(m_progressReports);
        m_progressReports
            = connect(&session.machine(), &Machine::benchmarkProgressed, this, &BenchmarkControls::showProgress);
        showProgress(0, {});
    }
    QList<ChoiceButton::Choice> devices;
    for (const Device& each : session.snapshot().devices)
        devices << ChoiceButton::Choice{each.id, each.number + ": " + each.displayName()};
    m_devices->setChoices(devices);
    if (std::exchange(m_deviceInView, device.id) != device.id || isOtherMachine)
        m_devices->setChosen({device.id});

    const bool isRunning = session.machine().isBenchmarking();
    for (QWidget* setting : std::initializer_list<QWidget*>{m_devices, m_tests, m_mode, m_via, m_force})
        setting->setHidden(isRunning);
    m_minutes->setVisible(!isRunning && m_mode->currentIndex() == BurnIn);
    m_progress->setVisible(isRunning);
    m_cancel->setVisible(isRunning);
    if (!isRunning)
        m_activity->clear();
    const QString why = isRunning ? QString() : obstacle(); // During a run the card's user is our own worker.
    m_run->setEnabled(!isRunning && why.isEmpty());
    return why;
}

BenchmarkOptions BenchmarkControls::options() const
{
    const QStringList tests = m_tests->chosen();
    return {.ids = tests == benchmarkIds() ? QStringList() : tests,
            .via = m_via->currentData().toString(),
            .isFull = m_mode->currentIndex() == Full,
            .force = m_force->isChecked(),
            .burnInSeconds = m_mode->currentIndex() == BurnIn ? 60.0 * m_minutes->value() : 0};
}

QString BenchmarkControls::obstacle() const
{
    const BenchmarkOptions chosen = options();
    if (m_devices->chosen().isEmpty() || m_tests->chosen().isEmpty())
        return tr("Choose at least one device and one test");
    if (!chosen.hasOneLoad())
        return tr("A burn-in runs one test. Choose one memory, compute or Tensor Core test, or leave all ticked for "
                  "the heaviest");

    const Snapshot& snapshot = m_session->snapshot();
    QString reason;
    for (const QString& id : m_devices->chosen()) {
        const BenchmarkJob job = planBenchmarks(snapshot, *snapshot.device(id), chosen);
        const auto refusal = job.routes ? commonRefusal(snapshot.benchmarksOf(id), job.via) : job.routes.error().detail;
        if (!refusal)
            return {};
        const bool canBeForced = !job.routes && job.routes.error().cause == Cause::InUse && !chosen.force;
        reason = canBeForced ? tr("%1. Tick \"Even if in use\" to measure it anyway.").arg(*refusal) : *refusal;
    }
    return reason;
}

void BenchmarkControls::run()
{
    m_progress->setValue(0);
    if (m_session->machine().startBenchmarks(m_devices->chosen(), options()))
        Q_EMIT started(m_devices->chosen(), m_mode->currentIndex() == BurnIn);
    Q_EMIT changed();
}

} // namespace dieshot
