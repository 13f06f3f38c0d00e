#pragma once

#include "core/model/device.h"
#include "ui/widgets/panel.h"

class QLabel;

namespace dieshot {

class Banner;
class GaugeRow;

/// One device at a glance, on its machine's overview.
class DeviceCard : public Panel
{
    Q_OBJECT

public:
    DeviceCard();

    void setDevice(const Device& device);

Q_SIGNALS:
    void clicked(const QString& deviceId);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QString m_deviceId;
    QLabel* m_name;
    QLabel* m_tagline;
    Banner* m_notices;
    GaugeRow* m_gauges;
};

} // namespace dieshot
