#include "core/backends/intelgpu/intel_card.h"

#include "core/model/units.h"

namespace dieshot {
namespace {

/// i915 keeps its clocks in the card's DRM folder.
SysFolder drmFolderOf(const SysFolder& sysfs, const PciFunction& function)
{
    for (const SysFolder& card :
         (function.folder() / "drm").numbered("card") + (sysfs / "class/drm").numbered("card")) {
        const bool isBelowIt = card.parent().parent().path() == function.folder().path();
        if (isBelowIt
            || PciAddress::parse((card / "device").fields("uevent", u'=').value("PCI_SLOT_NAME")) == function.address())
            return card;
    }
    return function.folder() / "drm";
}

/// A counter of energy that has never moved does not work.
Maybe<double> joulesOf(const Hwmon& sensors, const Maybe<QString>& channel)
{
    const Maybe<double> joules = sensors.read(channel);
    return joules == 0.0 ? unsupported("The card's energy counter stays at 0") : joules;
}

} // namespace

IntelCard::IntelCard(const SysFolder& sysfs, const PciFunction& function)
    : m_isXe(function.driver() == "xe" || function.folder().has("tile0")),
      m_clocks(m_isXe ? function.folder() / "tile0/gt0/freq0" : drmFolderOf(sysfs, function)),
      m_sensors(function.folder())
{
}

Maybe<double> IntelCard::clock(const QString& xeName, const QString& i915Name) const
{
    const Maybe<qint64> megahertz = m_clocks.integer(m_isXe ? xeName + "_freq" : "gt_" + i915Name + "_freq_mhz");
    return megahertz ? Maybe<double>(units::fromMega(static_cast<double>(*megahertz)))
                     : std::unexpected(megahertz.error());
}

Maybe<QStringList> IntelCard::throttleReasons() const
{
    static const QMap<QString, QString> names{{"pl1", "power cap"},
                                              {"pl2", "burst power cap"},
                                              {"pl4", "peak current cap"},
                                              {"thermal", "hardware thermal slowdown"},
                                              {"prochot", "hardware slowdown"},
                                              {"ratl", "average temperature cap"},
                                              {"vr_thermalert", "voltage regulator heat"},
                                              {"vr_tdc", "voltage regulator current"}};
    const SysFolder folder = m_clocks / (m_isXe ? QString("throttle") : QString("gt/gt0"));
    const QString prefix = m_isXe ? QString("reason_") : QString("throttle_reason_");
    const Maybe<qint64> isThrottled = folder.integer(m_isXe ? QString("status") : prefix + "status");
    if (!isThrottled)
        return std::unexpected(isThrottled.error());
    QStringList reasons;
    for (const auto& [file, name] : names.asKeyValueRange()) {
        if (folder.integer(prefix + file).value_or(0) != 0)
            reasons << name;
    }
    return reasons.isEmpty() && *isThrottled != 0 ? QStringList{"a reason that the driver does not name"} : reasons;
}

/// The whole card's channel; older cards under xe have only the package's.
Maybe<QString> IntelCard::boardSensor(const QString& kind) const
{
    return m_sensors.channel(kind, {"card", "pkg"}, kind + u'1');
}

void IntelCard::readFacts(const Recorder& out) const
{
    out.put("compute.max_clock"_key, clock("rp0", "RP0"));

    out.put("power.default_limit"_key, m_sensors.limit(boardSensor("power"), {"rated_max"}));
    out.put("temperature.shutdown"_key, m_sensors.limit(m_sensors.channel("temp", {"pkg"}), {"emergency"}));
    out.put("temperature.slowdown"_key, m_sensors.limit(m_sensors.channel("temp", {"pkg"}), {"crit"}));
    out.put("temperature.memory_max"_key, m_sensors.limit(m_sensors.channel("temp", {"vram"}), {"crit"}));
}

void IntelCard::readState(const Recorder& out) const
{
    out.put("compute.clock"_key, clock("act", "act")); // "cur" is only what the driver asks for.
    out.put("intel.clock_limit"_key, clock("max", "max"));
    out.put("throttle.reasons"_key, throttleReasons());
    out.put("temperature.core"_key, m_sensors.read(m_sensors.channel("temp", {"pkg"}, "temp1")));
    out.put("temperature.memory"_key, m_sensors.read(m_sensors.channel("temp", {"vram"})));
    out.put("power.voltage"_key, m_sensors.limit(m_sensors.channel("in", {"pkg"}, "in0"), {"input"}));
    out.put("fan.rpm"_key, m_sensors.read(QString("fan1")));

    // "max" is the sustained limit. A card that has none is held by the burst limit, "cap".
    const Maybe<double> sustained = m_sensors.limit(boardSensor("power"), {"max"});
    out.put("power.limit"_key, sustained ? sustained : m_sensors.limit(boardSensor("power"), {"cap", "max"}));
}

void IntelCard::readPower(const Recorder& out)
{
    const auto wattsOf = [now = RateMeter::secondsNow()](const Maybe<double>& joules, RateMeter& meter) {
        return joules ? meter.advance(*joules, now) : joules;
    };
    const Maybe<double> board = joulesOf(m_sensors, boardSensor("energy"));
    const Maybe<double> package = joulesOf(m_sensors, m_sensors.channel("energy", {"pkg"}));
    const Maybe<double> boardWatts = wattsOf(board, m_boardPower);
    const Maybe<double> packageWatts = wattsOf(package, m_packagePower);

    // On some Battlemage cards only the package's counter moves.
    const QString note = "For the chip only, since the whole card's counter does not advance";
    if (!board && package)
        out.value("power.energy"_key, *package, note);
    else
        out.put("power.energy"_key, board);
    if (boardWatts.value_or(0) == 0 && packageWatts.value_or(0) > 0)
        out.value("power.draw"_key, *packageWatts, note);
    else
        out.put("power.draw"_key, board || !package ? boardWatts : packageWatts);
}

Maybe<double> IntelCard::awakeShare()
{
    // Older kernels have i915's counter only under "power".
    const QString i915Folder = m_clocks.has("gt/gt0/rc6_residency_ms") ? QString("gt/gt0") : QString("power");
    const SysFolder folder = m_isXe ? m_clocks.parent() / "gtidle" : m_clocks / i915Folder;
    const Maybe<qint64> asleep = folder.integer(m_isXe ? QString("idle_residency_ms") : QString("rc6_residency_ms"));
    if (!asleep)
        return std::unexpected(asleep.error());
    const Maybe<double> share
        = m_sleep.advance(units::fromMilli(static_cast<double>(*asleep)), RateMeter::secondsNow());
    if (*asleep == 0 || folder.integer("rc6_enable") == 0)
        return unsupported("The driver does not count the time that the engines sleep (RC6)");
    // Some cards stay awake at rest. Steady work would raise the clock.
    constexpr double leastSleep = 0.1;
    constexpr double restingClock = 0.4;
    if (share && *share < leastSleep
        && clock("act", "act").value_or(0) <= restingClock * clock("max", "max").value_or(0))
        return unsupported("The engines stay awake at an idle clock, so their time awake does not show the load");
    return share ? std::max(0.0, 1 - *share) : share;
}

} // namespace dieshot
