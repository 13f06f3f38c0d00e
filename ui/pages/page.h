#pragma once

#include "ui/base/search.h"
#include "ui/state/workspace.h"

#include <QWidget>

class QSettings;
class QVBoxLayout;

namespace dieshot {

class Headline;
struct Conclusion;

/// What a page shows. The references hold only during the call that passes it.
struct PageContext
{
    const Document& document;
    /// Null for the machine itself.
    const Device* device;
    /// All that is selected. The document and the device are those of the first selection.
    QList<Selection> selections = {};

    /// The live machine's session; null for anything else.
    MachineSession* session() const { return document.session; }
};

/// One tab of the window's right side. Only the page in view is kept up to date.
class Page : public QWidget
{
    Q_OBJECT

public:
    enum class Scope { Machine, Device, Both, Several, Inventory };

    /// `name` is for the command line and is never translated.
    Page(QString name, QString title, Scope scope);

    const QString& name() const { return m_name; }
    const QString& title() const { return m_title; }
    virtual bool suits(const QList<Selection>& selections) const;

    virtual void present(const PageContext& context) = 0;

    /// The names of its views, for a page that has several. On the command line one follows the page's name after a
    /// slash.
    virtual QStringList viewNames() const { return {}; }
    virtual void showView(const QString& /*name*/) {}

    /// Narrows the page to the text. False for a page that cannot be searched.
    virtual bool search(const QString& /*text*/, WithoutMatch /*otherwise*/) { return false; }

    /// For the choices that outlast the window.
    virtual void restore(const QSettings& /*settings*/) {}
    virtual void remember(QSettings& /*settings*/) const {}

Q_SIGNALS:
    /// The user asks for another page of the same selection.
    void pageWanted(const QString& name);

protected:
    /// A page calls one of these. Each column starts with the page's conclusion.
    QVBoxLayout* makeColumn();
    QVBoxLayout* makeScrollingColumn();
    void setConclusion(const Conclusion& conclusion);

private:
    QString m_name;
    QString m_title;
    Scope m_scope;
    Headline* m_headline;
};

} // namespace dieshot
