#include "ui/shell/manual_window.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QFile>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace dieshot {
namespace {

const QUrl manualRoot(QStringLiteral("qrc:/manual/"));

/// The anchor that GitHub gives a heading, by which the pages link to each other.
QString anchorOf(const QString& heading)
{
    static const QRegularExpression dropped(R"([^\w\- ])");
    return heading.toLower().remove(dropped).replace(u' ', u'-');
}

} // namespace

/// Qt reads the Markdown, but gives it neither anchors nor room between its parts.
class ManualBrowser : public QTextBrowser
{
protected:
    void doSetSource(const QUrl& url, QTextDocument::ResourceType /*type*/) override
    {
        document()->setLayoutEnabled(false); // Otherwise each row of a table would lay the page out again.
        QTextBrowser::doSetSource(url, QTextDocument::MarkdownResource);
        document()->setDocumentMargin(18);
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame))
                rule(*table);
        }
        std::optional<QTextBlock> target;
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            space(block);
            if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == url.fragment())
                target = block;
        }
        document()->setLayoutEnabled(true);
        if (target) { // Coming from the end puts the heading at the top.
            moveCursor(QTextCursor::End);
            setTextCursor(QTextCursor(*target));
        }
    }

    QVariant loadResource(int type, const QUrl& name) override
    {
        if (type != QTextDocument::ImageResource)
            return QTextBrowser::loadResource(type, name);
        constexpr double widest = 760;
        QImage picture(u':' + source().resolved(name).path());
        if (picture.width() > widest * devicePixelRatioF())
            picture = picture.scaledToWidth(qRound(widest * devicePixelRatioF()), Qt::SmoothTransformation);
        picture.setDevicePixelRatio(std::max(1.0, picture.width() / widest));
        return picture;
    }

private:
    void rule(QTextTable& table) const
    {
        QTextTableFormat format = table.format();
        format.setBorderCollapse(true);
        format.setBorder(1);
        format.setBorderBrush(palette().mid());
        format.setCellPadding(5);
        format.setTopMargin(8);
        format.setBottomMargin(8);
        table.setFormat(format);
    }

    void space(const QTextBlock& block) const
    {
        QTextBlockFormat format = block.blockFormat();
        if (format.headingLevel() > 1)
            format.setTopMargin(20);
        if (format.headingLevel() > 0)
            format.setBottomMargin(8);
        if (format.hasProperty(QTextFormat::BlockCodeFence))
            format.setBackground(palette().alternateBase());
        QTextCursor(block).setBlockFormat(format);
    }
};

ManualWindow::ManualWindow(QWidget* parent) : QDialog(parent), m_pages(new QListWidget), m_browser(new ManualBrowser)
{
    setWindowTitle(tr("dieshot manual"));
    resize(1100, 720);
    auto* find = new QLineEdit;
    find->setPlaceholderText(tr("Find on this page"));
    find->setAccessibleName(find->placeholderText());
    m_pages->setAccessibleName(tr("Pages of the manual"));
    m_pages->setSpacing(2);
    m_browser->setAccessibleName(tr("Manual"));
    m_browser->setOpenLinks(false);
    listPages();

    auto* side = new QVBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{find, m_pages}) {
        widget->setFixedWidth(240);
        side->addWidget(widget);
    }
    auto* row = new QHBoxLayout(this);
    row->addLayout(side);
    row->addWidget(m_browser, 1);

    connect(m_pages, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* page) { m_browser->setSource(page->data(Qt::UserRole).toUrl()); });
    connect(m_browser, &QTextBrowser::anchorClicked, this, &ManualWindow::follow);
    connect(m_browser, &QTextBrowser::sourceChanged, this, [this](const QUrl& url) {
        const QSignalBlocker quiet(m_pages);
        for (int place = 0; place < m_pages->count(); ++place) {
            if (m_pages->item(place)->data(Qt::UserRole) == url.adjusted(QUrl::RemoveFragment))
                m_pages->setCurrentRow(place);
        }
    });
    connect(find, &QLineEdit::returnPressed, this, [=, this] { findNext(find->text()); });
    new QShortcut(QKeySequence::Find, this, find, qOverload<>(&QWidget::setFocus));
    new QShortcut(QKeySequence::Back, this, m_browser, &QTextBrowser::backward);
    showPage("docs/guide.md");
    m_browser->setFocus();
}

void ManualWindow::showPage(const QString& path)
{
    m_browser->setSource(manualRoot.resolved(QUrl(path)));
}

/// The README's table of the manual gives the pages, their titles and their order.
void ManualWindow::listPages()
{
    QFile readme(":/manual/README.md");
    const QString text = readme.open(QIODevice::ReadOnly) ? QString::fromUtf8(readme.readAll()) : QString();
    static const QRegularExpression link(R"(^\| \[([^\]]+)\]\(([^)#]+\.md)\))", QRegularExpression::MultilineOption);
    const auto add = [this](const QString& title, const QString& path) {
        (new QListWidgetItem(title, m_pages))->setData(Qt::UserRole, manualRoot.resolved(QUrl(path)));
    };
    add(tr("Introduction"), "README.md");
    for (const QRegularExpressionMatch& page : link.globalMatch(text))
        add(page.captured(1), page.captured(2));
}

void ManualWindow::follow(const QUrl& url)
{
    const QUrl target = m_browser->source().resolved(url);
    if (target.scheme() != u"qrc")
        QDesktopServices::openUrl(target);
    else if (QFile::exists(u':' + target.path()))
        m_browser->setSource(target);
}

void ManualWindow::findNext(const QString& text)
{
    if (m_browser->find(text))
        return;
    m_browser->moveCursor(QTextCursor::Start);
    m_browser->find(text);
}

} // namespace dieshot
