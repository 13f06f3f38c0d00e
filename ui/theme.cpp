#include "ui/theme.h"

#include <QApplication>
#include <QEvent>
#include <QFile>
#include <QLabel>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace dieshot::theme {
namespace {

class DimLabel : public QLabel
{
public:
    DimLabel() { recolour(); }

protected:
    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::ApplicationPaletteChange || event->type() == QEvent::PaletteChange)
            recolour();
        return QLabel::event(event);
    }

private:
    void recolour()
    {
        const QColor colour = dim(QApplication::palette());
        if (palette().color(QPalette::WindowText) == colour)
            return;
        QPalette own;
        own.setColor(QPalette::WindowText, colour);
        own.setColor(QPalette::Text, colour);
        setPalette(own);
    }
};

QPixmap draw(const QString& name, const QColor& colour)
{
    const QString cacheKey = "dieshot/" + name + colour.name();
    QPixmap pixmap;
    QFile file(":/icons/" + name + ".svg");
    if (QPixmapCache::find(cacheKey, &pixmap) || !file.open(QIODevice::ReadOnly))
        return pixmap;
    pixmap = QPixmap(96, 96);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer(file.readAll().replace("currentColor", colour.name().toLatin1())).render(&painter);
    painter.end();
    QPixmapCache::insert(cacheKey, pixmap);
    return pixmap;
}

} // namespace

QColor accent(const QPalette& palette)
{
    return palette.color(QPalette::Base).lightness() < 128 ? QColor(0x5a, 0x9f, 0xf0) : QColor(0x2a, 0x78, 0xd6);
}

QColor caution()
{
    return {0xe0, 0x8a, 0x1e};
}

QColor series(qsizetype index, const QPalette& palette)
{
    const QList<QColor> colours{accent(palette),    caution(),    {0x1f, 0x9e, 0x78}, {0xc2, 0x54, 0x9d},
                                {0x88, 0x72, 0xd8}, dim(palette), {0xd0, 0x4a, 0x40}, {0x9a, 0xa0, 0x2c}};
    return colours[index % colours.size()];
}

QColor dim(const QPalette& palette)
{
    return blend(palette.color(QPalette::Text), palette.color(QPalette::Base), 0.38F);
}

QColor faint(const QPalette& palette)
{
    return blend(palette.color(QPalette::Text), palette.color(QPalette::Base), 0.87F);
}

QColor blend(const QColor& from, const QColor& to, float share)
{
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

QIcon icon(const QString& name)
{
    const QPalette palette = QApplication::palette();
    QIcon both(draw(name, name == "warning" ? caution() : dim(palette)));
    both.addPixmap(draw(name, palette.color(QPalette::HighlightedText)), QIcon::Selected);
    return both;
}

QLabel* label(TextRole role, const QString& text)
{
    QLabel* created = role == TextRole::Dim ? new DimLabel : new QLabel;
    created->setTextFormat(Qt::PlainText);
    created->setText(text);
    QFont font = created->font();
    font.setBold(role == TextRole::Strong || role == TextRole::Figure || role == TextRole::Title);
    if (role == TextRole::Figure || role == TextRole::Title)
        font.setPointSizeF(font.pointSizeF() * (role == TextRole::Title ? 1.7 : 1.4));
    created->setFont(font);
    return created;
}

QString toolTip(const QString& text)
{
    return text.isEmpty() ? QString() : "<p>" + text.toHtmlEscaped().replace(u'\n', "<br>") + "</p>";
}

} // namespace dieshot::theme
