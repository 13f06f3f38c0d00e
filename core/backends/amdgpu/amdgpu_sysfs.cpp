#include "core/backends/amdgpu/amdgpu_sysfs.h"

#include "core/backends/common/vendor_library.h"
#include "core/model/vendors.h"

#include <QRegularExpression>

namespace dieshot::amdgpu {
namespace {

struct ClockLevels
{
    Maybe<double> highest;
    Maybe<double> current;
};

/// Rows such as "1: 848Mhz *". An idle card may star no row, two rows, or a deep-sleep row "S:".
ClockLevels clockLevels(const SysFolder& card, const QString& file)
{
    const Maybe<QString> table = card.text(file);
    if (!table)
        return {std::unexpected(table.error()), std::unexpected(table.error())};
    static const QRegularExpression row(R"(^\s*(\w+):\s*(\d+)\s*mhz[ \t]*(\*?))",
                                        QRegularExpression::CaseInsensitiveOption
                                            | QRegularExpression::MultilineOption);
    ClockLevels levels{unsupported(file + " lists no level"), unsupported(file + " marks no level as current")};
    for (const auto& match : row.globalMatch(*table)) {
        const double hertz = units::fromMega(match.captured(2).toDouble());
        if (match.captured(1) != "S" && hertz > levels.highest.value_or(0))
            levels.highest = hertz;
        if (!match.captured(3).isEmpty() && !levels.current)
            levels.current = hertz;
    }
    return levels;
}

Maybe<QString> statedText(const SysFolder& card, const QString& file)
{
    Maybe<QString> text = card.text(file);
    return text ? driverText(text->toUtf8()) : text;
}

double fromPercent(qint64 percent)
{
    return units::fromPercent(static_cast<double>(percent));
}

Maybe<QString> edgeSensor(const Hwmon& sensors)
{
    return sensors.channel("temp", {"edge"}, "temp1");
}

/// An APU labels its sustained limit "slowPPT".
Maybe<QString> powerSensor(const Hwmon& sensors)
{
    return sensors.channel("power", {"PPT", "slowPPT"}, "power1");
}

void readClock(const Recorder& out, const Key& key, const Maybe<double>& measured, const SysFolder& card,
               const QString& table)
{
    out.put(key, measured ? measured : clockLevels(card, table).current);
}

/// The name of each block's file of counters. MI300 and later have "aca_umc", which replaces "umc_err_count" on newer
/// kernels and repeats it on some older ones.
QMap<QString, QString> counterFiles(const SysFolder& ras)
{
    const QString prefix = "aca_";
    const QString suffix = "_err_count";
    QMap<QString, QString> files;
    for (const SysFolder& file : ras.children()) {
        const QString name = file.name();
        if (name.startsWith(prefix))
            files.insert(name.mid(prefix.size()), name);
        else if (name.endsWith(suffix) && !files.contains(name.chopped(suffix.size())))
            files.insert(name.chopped(suffix.size()), name);
    }
    return files;
}

void readBadPages(const Recorder& out, const SysFolder& ras)
{
    // Rows of "page : size : state", where R is retired, P pending and F could not be retired.
    const Maybe<QString> pages = ras.text("gpu_vram_bad_pages");
    const auto inState = [](const QString& table, const QString& state) {
        return table.split(u'\n').filter(QRegularExpression(":\\s*" + state + "\\s*$")).size();
    };
    out.put("amd.bad_pages"_key, pages, [&](const QString& table) { return inState(table, "[RPF]"); });
    out.put("amd.bad_pages_unretired"_key, pages, [&](const QString& table) { return inState(table, "F"); });
    out.put("retired_pages.pending"_key, pages, [&](const QString& table) { return inState(table, "P") > 0; });
}

} // namespace

bool isApu(const Hwmon& sensors)
{
    return sensors.channel("in", {"vddnb"}).has_value(); // Only an APU has a north bridge.
}

void readFacts(const Recorder& out, const SysFolder& card, const Hwmon& sensors)
{
    out.put("name"_key, statedText(card, "product_name"));
    out.put("serial"_key, statedText(card, "serial_number"));
    out.put("part_number"_key, statedText(card, "product_number"));
    out.put("vbios.version"_key, statedText(card, "vbios_version"));
    out.put("uuid"_key, statedText(card, "unique_id"), vendor::amdUuid);
    out.put("memory.bar1_total"_key, card.integer("mem_info_vis_vram_total"));
    out.put("memory.maker"_key, statedText(card, "mem_info_vram_vendor"));
    out.put("compute.max_clock"_key, clockLevels(card, "pp_dpm_sclk").highest);
    out.put("memory.max_clock"_key, clockLevels(card, "pp_dpm_mclk").highest);

    out.put("amd.compute_partitioning"_key, card.text("current_compute_partition"));
    out.put("amd.memory_partitioning"_key, card.text("current_memory_partition"));

    const Maybe<QString> power = powerSensor(sensors);
    out.put("power.default_limit"_key, sensors.limit(power, {"cap_default"}));
    out.put("power.min_limit"_key, sensors.limit(power, {"cap_min"}));
    out.put("power.max_limit"_key, sensors.limit(power, {"cap_max"}));
    out.put("temperature.slowdown"_key, sensors.limit(edgeSensor(sensors), {"crit"}));
    out.put("temperature.shutdown"_key, sensors.limit(edgeSensor(sensors), {"emergency"}));
    out.put("temperature.hotspot_max"_key, sensors.limit(sensors.channel("temp", {"junction"}), {"crit"}));
    out.put("temperature.memory_max"_key, sensors.limit(sensors.channel("temp", {"mem"}), {"crit"}));
    if (isApu(sensors))
        out.value("integrated"_key, true);
}

void readState(const Recorder& out, const SysFolder& card, const Hwmon& sensors)
{
    out.put("memory.bar1_used"_key, card.integer("mem_info_vis_vram_used"));
    out.put("amd.performance_level"_key, card.text("power_dpm_force_performance_level"));
    out.put("load.core"_key, card.integer("gpu_busy_percent"), fromPercent);
    const Maybe<qint64> memoryController = card.integer("mem_busy_percent");
    out.put("load.memory"_key, memoryController, fromPercent);
    out.put("activity.memory"_key, memoryController, fromPercent);
    out.put("load.video"_key, card.integer("vcn_busy_percent"), fromPercent);
    readClock(out, "compute.clock"_key, sensors.read(sensors.channel("freq", {"sclk"})), card, "pp_dpm_sclk");
    readClock(out, "memory.clock"_key, sensors.read(sensors.channel("freq", {"mclk"})), card, "pp_dpm_mclk");
    out.put("temperature.core"_key, sensors.read(edgeSensor(sensors)));
    out.put("temperature.hotspot"_key, sensors.read(sensors.channel("temp", {"junction"})));
    out.put("temperature.memory"_key, sensors.read(sensors.channel("temp", {"mem"})));
    out.put("power.draw"_key, sensors.read(powerSensor(sensors), {"average", "input"}));
    out.put("power.limit"_key, sensors.limit(powerSensor(sensors), {"cap"}));
    out.put("power.voltage"_key, sensors.limit(sensors.channel("in", {"vddgfx"}), {"input"}));
    out.put("fan.speed"_key, sensors.fanDrive());
    out.put("fan.rpm"_key, sensors.read(QString("fan1")));
}

void readErrorCounters(const Recorder& out, const SysFolder& card)
{
    out.put("pcie.replays"_key, card.integer("pcie_replay_count"));
    const SysFolder ras = card / "ras";
    const Missing noCounters{Absence::Unsupported, "The driver keeps no such error counters (RAS) for this card"};
    for (const Key& key : {"ecc.corrected"_key, "ecc.uncorrected"_key, "amd.ras_corrected"_key,
                           "amd.ras_uncorrected"_key, "amd.ras_deferred"_key})
        out.missing(key, noCounters);

    const QMap<QString, QString> files = counterFiles(ras);
    QMap<QString, double> sums;
    QStringList affected;
    for (const auto& [block, file] : files.asKeyValueRange()) {
        const auto counts = ras.fields(file, u':');
        const bool isCounted = counts.contains("ce") && counts.contains("ue");
        if (block == "umc") { // The memory controller, which has counters only with ECC on.
            // During a reset the file holds a sentence instead.
            const auto count = [&](const QString& kind) -> Maybe<qint64> {
                return isCounted ? Maybe<qint64>(counts[kind].toLongLong())
                                 : failed((ras / file).path() + " has no counts at the moment");
            };
            if (isCounted)
                out.value("ecc.enabled"_key, true);
            out.put("ecc.corrected"_key, count("ce"));
            out.put("ecc.uncorrected"_key, count("ue"));
        }
        if (!isCounted)
            continue;
        for (const auto& [kind, count] : counts.asKeyValueRange())
            sums[kind] += count.toDouble();
        if (std::ranges::any_of(counts, [](const QString& count) { return count.toDouble() > 0; }))
            affected << block;
    }
    const QString where = affected.isEmpty() ? QString() : "Blocks with errors: " + affected.join(", ");
    for (const auto& [kind, key] : {std::pair<QString, Key>{"ce", "amd.ras_corrected"_key},
                                    {"ue", "amd.ras_uncorrected"_key},
                                    {"de", "amd.ras_deferred"_key}}) {
        if (sums.contains(kind))
            out.value(key, sums[kind], where);
    }
    readBadPages(out, ras);
}

} // namespace dieshot::amdgpu
