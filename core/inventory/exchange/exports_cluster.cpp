// For a cluster's scheduler and its monitoring.
#include "core/inventory/exchange/exports.h"
#include "core/inventory/query/fields.h"
#include "core/model/vendors.h"
#include "core/text/exposition.h"
#include "core/text/plain_text.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QSet>

namespace dieshot::inventory {
namespace {

/// It stays a part of the name that Slurm's own detection gives.
QString gresType(const Card& card)
{
    static const QRegularExpression gap("[^a-z0-9-]+");
    static const QRegularExpression brand("^(nvidia |amd |intel (r )?)?(geforce )?");
    return card.properties.text("name"_key).toLower().replace(gap, " ").trimmed().remove(brand).replace(u' ', u'_');
}

/// The error says why Slurm cannot be told of the card.
std::expected<QString, QString> deviceFileOf(const Card& card)
{
    static const QRegularExpression nodeName(R"(^[A-Za-z0-9][\w.-]*\z)");
    static const QRegularExpression deviceFile(R"(^/[\w/.-]+\z)");
    const bool isNvidia = card.properties.text("vendor"_key) == vendor::nvidia;
    QString file = card.properties.text(isNvidia ? "driver.device_node"_key : "driver.render_node"_key);
    if (!card.lastHost.contains(nodeName))
        return std::unexpected(QString("its host name is not a valid node name"));
    if (card.properties.value("mig.enabled"_key) == Value(true))
        return std::unexpected(QString("it is split by MIG, which needs AutoDetect=nvml"));
    if (card.properties.value("integrated"_key) == Value(true) && !isNvidia)
        return std::unexpected(QString("it is part of the processor"));
    if (!file.contains(deviceFile))
        return std::unexpected(QString("no scan has reported its device file"));
    return file;
}

} // namespace

Export asGresConf(const QList<Card>& cards)
{
    const QMap<QString, QString> flags{
        {vendor::nvidia, "nvidia_gpu_env"}, {vendor::amd, "amd_gpu_env"}, {vendor::intel, "intel_gpu_env"}};
    Export result;
    QMap<QString, QMap<QString, int>> typesOfHost;
    QSet<QString> files;
    QList<Card> installed = installedOf(cards);
    const auto fileOf = [](const Card& card) { return deviceFileOf(card).value_or(QString()); };
    std::ranges::sort(
        installed, [&](const Card& one, const Card& other) { // Slurm wants them in the order of their files.
            const int order = naturalOrder(one.lastHost + u' ' + fileOf(one), other.lastHost + u' ' + fileOf(other));
            return order != 0 ? order < 0 : std::pair(-one.lastSeen, one.id) < std::pair(-other.lastSeen, other.id);
        });
    TextOutput out;
    for (const Card& card : std::as_const(installed)) {
        const auto file = deviceFileOf(card);
        if (!file || files.contains(card.lastHost + *file)) {
            result.remarks << QString("card %1 in %2 is left out: %3")
                                  .arg(QString::number(card.id), card.lastHost,
                                       file ? QString("a card that was seen later has its device file") : file.error());
            continue;
        }
        files << card.lastHost + *file;
        const QString type = gresType(card).isEmpty() ? QString("unknown") : gresType(card);
        ++typesOfHost[card.lastHost][type];
        out.line(QString("NodeName=%1 Name=gpu Type=%2 File=%3 Flags=%4")
                     .arg(card.lastHost, type, *file, flags.value(card.properties.text("vendor"_key), "opencl_env")));
    }
    for (const QString& remark : std::as_const(result.remarks))
        out.line("# " + remark);
    out.gap();
    out.line("# For slurm.conf:");
    out.line("# GresTypes=gpu");
    for (const auto& [host, types] : typesOfHost.asKeyValueRange()) {
        QStringList counts;
        for (const auto& [type, count] : types.asKeyValueRange())
            counts << QString("gpu:%1:%2").arg(type).arg(count);
        out.line(QString("# NodeName=%1 Gres=%2").arg(host, counts.join(u',')));
    }
    result.bytes = out.bytes();
    return result;
}

Export asPrometheus(const QList<Card>& cards)
{
    Exposition metrics;
    for (const Card& card : cards) {
        const Exposition::Labels own{{"card", QString::number(card.id)}, {"host", card.host()}};
        Exposition::Labels all = own;
        for (const QString& name : QStringList{"name", "vendor", "uuid", "serial", "slot", "driver", "vbios", "state",
                                               "tag", "owner", "room"})
            all.emplace_back(name, Field(name).textOf(card));
        const auto add = [&](const QString& name, const QString& help, std::optional<double> value) {
            metrics.add("dieshot_inventory_" + name, help, false, own, value);
        };
        const QDate warranty = QDate::fromString(card.assets.value("warranty_end"), Qt::ISODate);
        metrics.add("dieshot_inventory_card_info", "A card of the inventory.", false, all, 1);
        add("memory_total_bytes", "The card's memory.",
            card.properties.value("memory.total"_key).value_or(false).number());
        add("last_seen_timestamp_seconds", "When a scan last showed the card.", card.lastSeen);
        if (warranty.isValid())
            add("warranty_end_timestamp_seconds", "The start of the warranty's last day.",
                warranty.startOfDay(Qt::UTC).toSecsSinceEpoch());
    }
    return {metrics.bytes()};
}

} // namespace dieshot::inventory
