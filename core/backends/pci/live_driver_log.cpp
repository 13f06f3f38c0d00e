#include "core/backends/pci/live_driver_log.h"

#include "core/model/vendors.h"

namespace dieshot {

LiveDriverLog::LiveDriverLog(const SysFolder& sysfs) : m_kernelLog(rootOf(sysfs).path() + "/dev/kmsg") {}

void LiveDriverLog::read(const Recorder& out, const PciFunction& gpu)
{
    const auto maker = gpu.maker();
    if (!maker)
        return;
    const Maybe<QByteArrayList> records = m_kernelLog.newLines();
    if (!records) {
        out.missing("driver.events"_key, records.error());
        if (maker == vendor::nvidia)
            out.missing("nvidia.xids"_key, records.error());
        return;
    }
    // Such as "4,912,77105,-;NVRM: Xid (PCI:0000:3b:00): 79, pid=…", where 77105 is the time in microseconds.
    for (const QByteArray& record : *records) {
        const qsizetype start = record.indexOf(';') + 1;
        const QString time = QString("at %1 s").arg(record.left(start).split(',').value(2).toDouble() / 1e6, 0, 'f', 6);
        for (const QString& line : QString::fromLatin1(record.mid(start)).split("\\x0a"))
            m_log.add(line, time);
    }
    m_log.record(out, {*maker, gpu.address(), pciIdText(gpu.deviceId().value_or(0))});
}

} // namespace dieshot
