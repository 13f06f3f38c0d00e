#pragma once

#include <QDialog>

class QFormLayout;
class QSettings;

namespace dieshot {

class Appearance;
class Workspace;

/// The user's lasting choices. It applies the saved ones when it is made, and saves and applies each change at once.
class PreferencesDialog : public QDialog
{
    Q_OBJECT

public:
    PreferencesDialog(Workspace& workspace, Appearance& appearance, QSettings& settings, QWidget* parent);

    /// Whether the user has left the history on disk switched on.
    static bool keepsHistory(const QSettings& settings);

private:
    void addSampling();
    void addHistory();
    void addAlerts();
    void addAppearance(Appearance& appearance);
    void askToErase();

    Workspace* m_workspace;
    QSettings* m_settings;
    QFormLayout* m_form;
};

} // namespace dieshot
