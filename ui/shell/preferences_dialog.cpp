#include "ui/shell/preferences_dialog.h"

#include "core/monitor/history.h"
#include "ui/base/appearance.h"
#include "ui/base/theme.h"
#include "ui/state/workspace.h"
#include "ui/widgets/alert_controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace dieshot {
namespace {

const QString intervalKey = QStringLiteral("monitor/interval");
const QString keepsHistoryKey = QStringLiteral("history/keep");
const QString appearanceKey = QStringLiteral("window/appearance");

} // namespace

PreferencesDialog::PreferencesDialog(Workspace& workspace, Appearance& appearance, QSettings& settings, QWidget* parent)
    : QDialog(parent), m_workspace(&workspace), m_settings(&settings), m_form(new QFormLayout(this))
{
    setWindowTitle(tr("Preferences"));
    m_form->setContentsMargins(18, 18, 18, 12);
    m_form->setSpacing(14);
    m_form->setFieldGrowthPolicy(QFormLayout::FieldsStayAtSizeHint);
    addSampling();
    addHistory();
    addAlerts();
    addAppearance(appearance);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    m_form->addRow(buttons);
}

bool PreferencesDialog::keepsHistory(const QSettings& settings)
{
    return settings.value(keepsHistoryKey, true).toBool();
}

void PreferencesDialog::addSampling()
{
    auto* intervals = new QComboBox;
    intervals->setAccessibleName(tr("Sampling interval"));
    for (const int milliseconds : {500, 1000, 2000, static_cast<int>(History::slowestInterval.count())})
        intervals->addItem(tr("%1 s").arg(milliseconds / 1000.0), milliseconds);
    intervals->setCurrentIndex(intervals->findData(1000));
    connect(intervals, &QComboBox::currentIndexChanged, this, [=, this] {
        m_workspace->setSampleInterval(std::chrono::milliseconds(intervals->currentData().toInt()));
        m_settings->setValue(intervalKey, intervals->currentData());
    });
    if (const int saved = intervals->findData(m_settings->value(intervalKey).toInt()); saved >= 0)
        intervals->setCurrentIndex(saved);
    m_form->addRow(tr("&Sampling interval"), intervals);
}

void PreferencesDialog::addHistory()
{
    history::Keeper* keeper = &m_workspace->history();
    if (!keepsHistory(*m_settings))
        keeper->setOn(false);
    auto* keeps = new QCheckBox(tr("&Keep 90 days of readings, jobs and users on this computer"));
    keeps->setToolTip(theme::toolTip(keeper->path()));
    keeps->setChecked(keeper->isOn());
    auto* erase = new QPushButton(tr("E&rase the history…"));
    erase->setAutoDefault(false);
    connect(keeps, &QCheckBox::toggled, keeper, &history::Keeper::setOn);
    connect(keeper, &history::Keeper::switched, this,
            [this](bool isOn) { m_settings->setValue(keepsHistoryKey, isOn); });
    connect(erase, &QPushButton::clicked, this, &PreferencesDialog::askToErase);

    auto* column = new QVBoxLayout;
    column->setSpacing(6);
    column->addWidget(keeps);
    column->addWidget(erase, 0, Qt::AlignLeft);
    m_form->addRow(tr("History"), column);
}

void PreferencesDialog::addAlerts()
{
    auto* alerts = new AlertControls;
    const auto apply = [=, this] {
        m_workspace->setThresholds(alerts->thresholds());
        m_workspace->setNotifiedKinds(alerts->notifiedKinds());
    };
    alerts->restore(*m_settings);
    apply();
    connect(alerts, &AlertControls::changed, this, [=, this] {
        apply();
        alerts->remember(*m_settings);
    });
    m_form->addRow(tr("Notify me when"), alerts);
}

void PreferencesDialog::addAppearance(Appearance& appearance)
{
    auto* themes = new QComboBox;
    themes->setAccessibleName(tr("Appearance"));
    themes->addItem(tr("Follow the system"), "system");
    themes->addItem(tr("Light"), "light");
    themes->addItem(tr("Dark"), "dark");
    appearance.choose(m_settings->value(appearanceKey).toString());
    themes->setCurrentIndex(themes->findData(appearance.choice()));
    connect(themes, &QComboBox::activated, this, [themes, this, &appearance] {
        appearance.choose(themes->currentData().toString());
        m_settings->setValue(appearanceKey, appearance.choice());
    });
    m_form->addRow(tr("&Appearance"), themes);
}

void PreferencesDialog::askToErase()
{
    auto* box = new QMessageBox(
        QMessageBox::Question, tr("Erase the history"),
        tr("This deletes all kept readings, usage, benchmark results and alerts. It cannot be undone."),
        QMessageBox::Cancel, this);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setDefaultButton(QMessageBox::Cancel);
    connect(box->addButton(tr("Erase"), QMessageBox::DestructiveRole), &QPushButton::clicked, &m_workspace->history(),
            &history::Keeper::erase);
    box->open();
}

} // namespace dieshot
