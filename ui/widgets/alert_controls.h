#pragma once

#include "core/monitor/alerts.h"

#include <QWidget>

class QCheckBox;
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

    Limit addLimit(const QString& settingsKey, const QString& title, const QString& suffix, int usual, int most);

    Limit m_memory{};
    Limit m_heat{};
};

} // namespace dieshot
