#include "ui/widgets/device_card.h"

#include "ui/theme.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/gauge_row.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMouseEvent>

namespace dieshot {

DeviceCard::DeviceCard()
    : m_name(theme::label(theme::TextRole::Strong)),
      m_tagline(theme::label(theme::TextRole::Dim)),
      m_notices(new Banner(Tone::Caution)),
      m_gauges(new GaugeRow)
{
    setCursor(Qt::PointingHandCursor);
    m_tagline->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* heading = new QHBoxLayout;
    heading->setSpacing(12);
    heading->addWidget(m_name);
    heading->addWidget(m_tagline, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 12, 16, 14);
    layout->setSpacing(10);
    layout->addLayout(heading);
    layout->addWidget(m_notices);
    layout->addWidget(m_gauges);
}

void DeviceCard::setDevice(const Device& device)
{
    m_deviceId = device.id;
    setAccessibleName(device.displayName());
    m_name->setText(device.displayName());
    m_tagline->setText(tagline(device));
    m_notices->setMessages(noticesOf(device));
    const QList<Gauge> gauges = gaugesOf(device);
    m_gauges->setGauges(gauges);
    m_gauges->setHidden(std::ranges::all_of(gauges, &Gauge::isMissing));
}

void DeviceCard::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && rect().contains(event->position().toPoint()))
        Q_EMIT clicked(m_deviceId);
}

} // namespace dieshot
