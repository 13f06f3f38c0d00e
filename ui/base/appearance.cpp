#include "ui/base/appearance.h"

#include "ui/base/desktop.h"
#include "ui/base/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace dieshot {
namespace {

QPalette paletteFor(bool isDark)
{
    const QColor window = isDark ? QColor(0x2b, 0x2e, 0x33) : QColor(0xef, 0xef, 0xef);
    const QColor base = isDark ? QColor(0x1e, 0x21, 0x25) : QColor(Qt::white);
    const QColor text = isDark ? QColor(0xe6, 0xe9, 0xed) : QColor(Qt::black);
    QPalette palette(isDark ? window.lighter(125) : window, window);
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, theme::blend(text, window, 0.6F));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, theme::blend(base, window, 0.6F));
    palette.setColor(QPalette::PlaceholderText, theme::dim(palette));
    palette.setColor(QPalette::Link, theme::accent(palette));
    palette.setColor(QPalette::Highlight, QColor(0x2a, 0x6f, 0xc4));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

/// Fusion outlines a check box in a darker shade of the window's colour, which cannot be seen on a dark window.
class OutlinedFusion : public QProxyStyle
{
public:
    OutlinedFusion() : QProxyStyle("fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element != PE_IndicatorCheckBox || !theme::isDark(option->palette))
            return;
        painter->save();
        painter->setPen(theme::dim(option->palette));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->restore();
    }
};

} // namespace

Appearance::Appearance(const Desktop& desktop) : m_desktop(&desktop)
{
    if (QApplication::style()->name() == u"fusion" && !dynamic_cast<OutlinedFusion*>(QApplication::style()))
        QApplication::setStyle(new OutlinedFusion);
    connect(m_desktop, &Desktop::preferenceChanged, this, &Appearance::apply);
}

Appearance::~Appearance()
{
    if (m_imposesDark)
        QApplication::setPalette(QPalette());
}

void Appearance::choose(const QString& name)
{
    m_choice = name == "light" || name == "dark" ? name : QString("system");
    apply();
}

void Appearance::apply()
{
    const std::optional<bool> wantsDark = m_choice == "system" ? m_desktop->prefersDark() : m_choice == "dark";
    if (wantsDark == m_imposesDark)
        return;
    if (std::exchange(m_imposesDark, std::nullopt))
        QApplication::setPalette(QPalette()); // An empty one gives the platform's back.
    if (wantsDark && wantsDark != theme::isDark(QApplication::palette())) {
        m_imposesDark = wantsDark;
        QApplication::setPalette(paletteFor(*wantsDark));
    }
}

} // namespace dieshot
