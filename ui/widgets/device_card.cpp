#include "ui/widgets/device_card.h"

#include "core/present/findings.h"
#include "ui/base/theme.h"
#include "ui/widgets/badge_row.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/gauge_row.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QMouseEvent>

namespace dieshot {

DeviceCard::DeviceCard()
    : m_name(theme::label(theme::TextRole::Strong)),
      m_tagline(theme::label(theme::TextRole::Dim)),
      m_badges(new BadgeRow),
      m_notices(new Banner(Tone::Caution)),
      m_gauges(new GaugeRow(GaugeRow::Size::OneLine))
{
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
    m_tagline->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* heading = new QHBoxLayout;
    heading->setSpacing(12);
    heading->addWidget(m_name);
    heading->addWidget(m_tagline, 1);
    heading->addWidget(m_badges);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(14, 6, 8, 8);
    layout->setSpacing(2);
    layout->addLayout(heading);
    layout->addWidget(m_notices);
    layout->addWidget(m_gauges);
}

void DeviceCard::setDevice(const Device& device, const QString& title, const health::Findings& findings)
{
    m_deviceId = device.id;
    setAccessibleName(title);
    m_name->setText(title);
    m_badges->setBadges(badgesOf(device, findings));
    m_tagline->setText(tagline(device));
    m_notices->setMessages(noticesBeside(findings, device));
    const QList<Gauge> gauges = gaugesOf(device, findings);
    m_gauges->setGauges(gauges);
    m_gauges->setHidden(std::ranges::all_of(gauges, &Gauge::isMissing));
}

void DeviceCard::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space)
        Q_EMIT clicked(m_deviceId);
    else
        Panel::keyPressEvent(event);
}

void DeviceCard::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && rect().contains(event->position().toPoint()))
        Q_EMIT clicked(m_deviceId);
}

} // namespace dieshot
