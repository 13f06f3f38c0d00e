#pragma once

#include <QDialog>

class QListWidget;

namespace dieshot {

class ManualBrowser;

/// The manual, which is built into the program: its pages on the left, and the chosen one on the right.
class ManualWindow : public QDialog
{
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    /// Takes a path from the project's root, such as "docs/guide.md#compare-two-cards".
    void showPage(const QString& path);

private:
    void listPages();
    void follow(const QUrl& url);
    void findNext(const QString& text);

    QListWidget* m_pages;
    ManualBrowser* m_browser;
};

} // namespace dieshot
