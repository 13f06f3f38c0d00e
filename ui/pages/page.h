#pragma once

#include "ui/workspace.h"

#include <QWidget>

class QVBoxLayout;

namespace dieshot {

/// What a page shows. The references hold only during the call that passes it.
struct Subject
{
    const Document& document;
    /// Null for the machine itself.
    const Device* device;
};

/// One tab of the window's right side. Only the page in view is kept up to date.
class Page : public QWidget
{
    Q_OBJECT

public:
    enum class Scope { Machine, Device, Both };

    /// `name` is for the command line and is never translated.
    Page(QString name, QString title, Scope scope) : m_name(std::move(name)), m_title(std::move(title)), m_scope(scope)
    {
    }

    const QString& name() const { return m_name; }
    const QString& title() const { return m_title; }
    bool suits(const Selection& selection) const
    {
        return m_scope != (selection.deviceId.isEmpty() ? Scope::Device : Scope::Machine);
    }

    virtual void present(const Subject& subject) = 0;

    /// The names of its views, for a page that has several. On the command line one follows the page's name after a
    /// slash.
    virtual QStringList viewNames() const { return {}; }
    virtual void showView(const QString& /*name*/) {}

protected:
    QVBoxLayout* makeColumn();
    QVBoxLayout* makeScrollingColumn();

private:
    QString m_name;
    QString m_title;
    Scope m_scope;
};

} // namespace dieshot
