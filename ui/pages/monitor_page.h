#pragma once

#include "ui/pages/page.h"

#include <QPointer>

class QLabel;
class QPushButton;
class QSplitter;

namespace dieshot {

class Banner;
class MonitorTables;
class TimeChart;
class TimeControls;

/// The readings of a device, or of all a machine's GPUs, over time; what limits their work; and who is using them.
class MonitorPage : public Page
{
    Q_OBJECT

public:
    explicit MonitorPage(Workspace& workspace);

    void present(const PageContext& context) override;
    QStringList viewNames() const override;
    void showView(const QString& name) override;
    bool search(const QString& text, WithoutMatch otherwise) override;
    void restore(const QSettings& settings) override;
    void remember(QSettings& settings) const override;

Q_SIGNALS:
    void preferencesWanted();

protected:
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeTools();
    void updateChart();
    void updateBottlenecks(const PageContext& context);
    void toggleRecording();
    void updateRecordButton();
    void setSession(MachineSession* session);

    /// The session of the machine in view; null unless that is live.
    QPointer<MachineSession> m_session;
    /// Empty for the machine.
    QString m_deviceId;
    Banner* m_notices;
    TimeControls* m_time;
    QPushButton* m_record;
    QPushButton* m_showAlerts;
    TimeChart* m_chart;
    QLabel* m_bottlenecks;
    MonitorTables* m_tables;
    QSplitter* m_splitter;
    QWidget* m_tools;
};

} // namespace dieshot
