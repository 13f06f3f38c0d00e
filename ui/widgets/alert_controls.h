#pragma once

#include "core/monitor/alerts.h"

#include <QWidget>

class QCheckBox;
class QGridLayout;
class QSettings;
class QSpinBox;

namespace dieshot {

/// Chooses when the desktop is notified.
class AlertControls : public QWidget
{
    Q_OBJECT

public:
    AlertControls();

    Thresholds thresholds() const;
    /// The kinds of event, beside the thresholds, that the desktop is told of.
    QList<Alert::Kind> notifiedKinds() const;
    void restore(const QSettings& settings);
    void remember(QSettings& settings) const;

Q_SIGNALS:
    void changed();

private:
    struct Limit
    {
        QString settingsKey;
        QCheckBox* isOn;
        QSpinBox* value;
    };

    Limit addLimit(QGridLayout& grid, const QString& settingsKey, const QString& title, const QString& suffix,
                   int usual, int most);

    Limit m_memory{};
    Limit m_heat{};
    QMap<Alert::Kind, QCheckBox*> m_kinds;
};

} // namespace dieshot
