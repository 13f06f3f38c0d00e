// Settings that keep programs off a card which is otherwise sound.
//
// mode.license follows NVIDIA's licensing guide.
#include "core/health/rule.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

using enum Severity;

Judgement computeMode(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::nvidia))
        return std::nullopt;
    const QString mode = checked.text("compute.mode"_key);
    if (mode.isEmpty())
        return unknown(checked, "compute.mode"_key);
    if (mode != "prohibited")
        return ok("The compute mode is " + mode);
    return Outcome{Warning, "The compute mode is prohibited, so no program may compute on the card",
                   "Run `sudo nvidia-smi -c DEFAULT`, or acknowledge this if a scheduler sets the mode for each job"};
}

Judgement migSlices(const CheckedDevice& checked)
{
    const Reading* mode = checked.facts().find("mig.enabled"_key);
    if (checked.flag("mig.enabled"_key) != true)
        return std::nullopt;
    const auto slices = std::ranges::count(checked.snapshot.devices, checked.card.id, &Device::parent);
    if (slices > 0)
        return ok(QString("MIG instances: %1").arg(slices));
    if (checked.card.status() != DeviceStatus::Ok
        || (!findBackend(mode->source) && checked.number("partition.count"_key) != 0))
        return skipped("MIG mode is on, and its instances were not listed");
    return Outcome{Warning, "MIG mode is on and there is no instance, so programs find no device",
                   "Create instances with `sudo nvidia-smi mig -cgi PROFILE -C`, since a reboot removes them, or turn "
                   "MIG off with `sudo nvidia-smi -mig 0`"};
}

Judgement vgpuLicense(const CheckedDevice& checked)
{
    const QString license = checked.text("vgpu.license"_key);
    if (license.isEmpty())
        return std::nullopt;
    if (license == "licensed")
        return ok("The vGPU is licensed");
    const QString advice
        = "Check the licence token, that the licence server can be reached, and `systemctl status nvidia-gridd`";
    const QString mode = checked.text("driver.virtualization"_key);
    if (!mode.isEmpty() && mode != "vGPU guest")
        return Outcome{
            Info,
            "The card has no vGPU licence, which a physical or passed-through card needs only for workstation graphics",
            advice};
    constexpr double graceSeconds = 20 * 60;
    if (license == "grace period"
        || checked.snapshot.host.number("host.uptime"_key).value_or(graceSeconds) < graceSeconds)
        return Outcome{Info, "The vGPU has no licence yet, and will be restricted 20 minutes after its start", advice};
    return Outcome{Warning, "The vGPU has no licence and is restricted, so programs run slowly or fail", advice};
}

} // namespace

std::span<const Rule> modeRules()
{
    static constexpr std::array all{
        Rule{"mode.compute", "Compute mode", computeMode, "The compute mode is prohibited"},
        Rule{"mode.mig", "MIG instances", migSlices, "MIG is on but has no instances"},
        Rule{"mode.license", "vGPU licence", vgpuLicense, "The vGPU is unlicensed"},
    };
    return all;
}

} // namespace dieshot::health
