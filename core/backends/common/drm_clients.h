#pragma once

#include "core/backends/common/sys_folder.h"
#include "core/model/device.h"

#include <QSet>

#include <QDeadlineTimer>

namespace dieshot {

/// What one process holds on one card.
struct DrmUse
{
    /// Unset where the driver does not account for it.
    std::optional<qint64> localBytes;
    bool computes = false;
    bool draws = false;
};

/// The processes that have cards open, from the kernel's per-descriptor statistics (fdinfo).
class DrmClients
{
public:
    /// Reads the `proc` folder beside `sysfs`, so a copied tree gets none of this machine's processes.
    explicit DrmClients(const SysFolder& sysfs) : m_proc(sysfs / "../proc") {}

    /// Records a card's processes, with `alsoKnown` from another of the kernel's lists. One pass over all
    /// processes serves every card once, for half a second.
    void record(Device& device, PciAddress card, const QString& source, const QMap<qint64, DrmUse>& alsoKnown = {});

private:
    void scan();
    void scanProcess(const SysFolder& process, QSet<QString>& clientsSeen);

    SysFolder m_proc;
    QMap<PciAddress, QMap<qint64, DrmUse>> m_uses;
    QList<PciAddress> m_served;
    QDeadlineTimer m_freshness;
    bool m_someAreHidden = false;
};

} // namespace dieshot
