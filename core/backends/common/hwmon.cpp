#include "core/backends/common/hwmon.h"

namespace dieshot {
namespace {

/// How many of the kernel's units make one base unit.
double divisorOf(const QString& channel)
{
    if (channel.startsWith(u"power") || channel.startsWith(u"energy"))
        return 1e6;
    return channel.startsWith(u"temp") || channel.startsWith(u"in") ? 1e3 : 1;
}

} // namespace

Hwmon::Hwmon(const SysFolder& device) : m_folder(device / "hwmon")
{
    // Some cards add monitors for single tiles after the card's own.
    if (const QList<SysFolder> monitors = m_folder.numbered("hwmon"); !monitors.isEmpty())
        m_folder = monitors.first();
    for (const SysFolder& file : m_folder.children()) {
        if (file.name().endsWith(u"_label"))
            m_labels.insert(file.name().section(u'_', 0, 0), m_folder.text(file.name()).value_or(QString()));
    }
}

Maybe<QString> Hwmon::channel(const QString& kind, const QStringList& labels, const QString& unlabelled) const
{
    for (const QString& wanted : labels) {
        for (const auto& [name, label] : m_labels.asKeyValueRange()) {
            if (name.startsWith(kind) && label == wanted)
                return name;
        }
    }
    if (!unlabelled.isEmpty() && !m_labels.contains(unlabelled))
        return unlabelled;
    return unsupported(QString("%1 has no sensor labelled %2").arg(m_folder.path(), labels.join(" or ")));
}

Maybe<double> Hwmon::read(const Maybe<QString>& channel, const QStringList& items) const
{
    if (!channel)
        return std::unexpected(channel.error());
    std::optional<Missing> why;
    for (const QString& item : items) {
        const Maybe<qint64> raw = m_folder.integer(*channel + u'_' + item);
        if (raw)
            return static_cast<double>(*raw) / divisorOf(*channel);
        if (!why || why->reason == Absence::Unsupported)
            why = raw.error();
    }
    return std::unexpected(why.value_or(Missing()));
}

Maybe<double> Hwmon::limit(const Maybe<QString>& channel, const QStringList& items) const
{
    Maybe<double> value = read(channel, items);
    return value && *value <= 0 ? unsupported("The driver reports no such limit") : value;
}

Maybe<double> Hwmon::fanDrive() const
{
    constexpr double full = 255;
    const Maybe<qint64> duty = m_folder.integer("pwm1");
    return duty ? Maybe<double>(static_cast<double>(*duty) / full) : std::unexpected(duty.error());
}

} // namespace dieshot
