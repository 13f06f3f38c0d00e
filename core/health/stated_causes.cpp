#include "core/health/stated_causes.h"

#include "core/health/advice.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

const QString adviceToSign = QStringLiteral("Enrol the key that signs the module with `sudo mokutil --import`, or "
                                            "install your distribution's signed module, or turn Secure Boot off");

/// What the log says, and what to do.
std::pair<QString, QString> explanationOf(DriverEvent event, const CheckedDevice& checked)
{
    using enum DriverEvent;
    const bool isNvidias = checked.isOf(vendor::nvidia);
    switch (event) {
    case FellOffBus:
        return {"the card has fallen off the bus", adviceForALostCard};
    case NoBar:
        return {"the card was given no address window (BAR)",
                "Turn on Above 4G Decoding and turn off CSM in the BIOS, or add pci=realloc to the kernel command "
                "line. A virtual machine needs UEFI and a larger 64-bit MMIO space"};
    case NoPowerCable:
        return {"the card lacks power", adviceToPlugIn};
    case NeedsOpenModule:
        return {"the card needs the open kernel modules",
                "Install the open variant of NVIDIA's driver, whose package has \"open\" in its name, and reboot"};
    case NeedsClosedModule:
        return {"the open kernel modules do not support the card",
                "Install " + suitableDriver(checked)
                    + ", in the variant without \"open\" in its package's name, and reboot"};
    case UnknownToDriver:
        return {"the installed driver does not support the card",
                checked.facts().text("driver.last_branch"_key)
                    ? "Install " + suitableDriver(checked)
                    : QString("Install a newer driver; a vGPU needs the guest driver that matches its host")};
    case LegacyCard:
        return {"only a legacy branch of the driver supports the card",
                "Install the driver of that branch in place of this one"};
    case NoFirmware:
        return {
            "the driver did not find its firmware",
            isNvidias
                ? QString(
                      "Install the firmware package of exactly the driver's version, rebuild the initramfs and reboot")
                : QString("Install a newer linux-firmware, rebuild the initramfs and reboot")};
    case InitFailed:
        return {isNvidias ? QString("the driver could not start the card: RmInitAdapter failed")
                          : QString("the driver could not start the card"),
                "Disconnect the machine's power for a minute. If the problem persists, try another release of the "
                "driver, then another slot or machine; a card that fails there too is broken"};
    case TakenByAnother:
        return {"another driver has taken the card",
                "`lspci -k` names it. Blacklist nouveau, rebuild the initramfs and reboot; vfio-pci holds it for a "
                "virtual machine"};
    case UnsignedModule:
        return {"the kernel refused a module because of its signature, as it does under Secure Boot", adviceToSign};
    case NeedsForceProbe:
        return {"this kernel is too old for the card",
                "Install a newer kernel, or add the force_probe option that the log names"};
    case KeptOff:
        return {"a boot parameter disables the driver",
                "Remove that parameter from the kernel command line, and reboot"};
    case VersionMismatch:
        return {"NVIDIA's libraries and kernel module are of different releases", adviceForMixedDrivers};
    case NoAtomics:
        return {"the compute driver (KFD) skipped the card, because its slot lacks PCIe atomics",
                "Try another slot, one that is wired to the processor. A virtual machine needs atomics passed through"};
    default:
        return {};
    }
}

Outcome failureFrom(DriverEvent event, const QString& item, const CheckedDevice& checked)
{
    auto [what, advice] = explanationOf(event, checked);
    if (event != DriverEvent::InitFailed && checked.isOf(vendor::nvidia)
        && loggedEvent(checked.facts(), DriverEvent::InitFailed))
        what += ", and RmInitAdapter failed";
    const QString details = item.section(u' ', 1);
    return Outcome{Severity::Failure,
                   "The kernel log says that " + what + (details.isEmpty() ? details : " (" + details + u')'), advice}
        .restingOn({checked.inThisBoot(item)});
}

} // namespace

QString suitableDriver(const CheckedDevice& checked)
{
    if (const QString last = checked.text("driver.last_branch"_key); !last.isEmpty())
        return QString("NVIDIA's driver of the %1 branch, the last for this card").arg(last);
    constexpr double firstWithOnlyOpenModules = 10;
    return checked.text("compute.capability"_key).toDouble() >= firstWithOnlyOpenModules
        ? QString("NVIDIA's driver with the open kernel modules, which this card needs")
        : QString("NVIDIA's driver");
}

Judgement loggedCause(const CheckedDevice& checked, std::initializer_list<DriverEvent> events)
{
    const bool answers = checked.card.status() == DeviceStatus::Ok || checked.card.status() == DeviceStatus::Asleep;
    for (const DriverEvent event : events) {
        // A Radeon draws its screen without the compute driver.
        if (const auto item = loggedEvent(checked.facts(), event);
            item && (!answers || event == DriverEvent::NoAtomics))
            return failureFrom(event, *item, checked);
    }
    return std::nullopt;
}

Outcome withoutAKernelDriver(const CheckedDevice& checked, const QString& evidence)
{
    using enum Severity;
    if (!checked.isOf(vendor::nvidia))
        return loggedCause(checked, {DriverEvent::KeptOff})
            .value_or(
                Outcome{Failure, evidence,
                        adviceToReadTheLog(checked)
                            + ". A new card needs a newer kernel and firmware, and `nomodeset` disables the driver"});

    const Properties& host = checked.snapshot.host;
    const auto isInstalled = checked.flag("driver.module_installed"_key);
    const auto wantsSignatures = host.contains("host.signed_modules_only"_key)
        ? host.flag("host.signed_modules_only"_key)
        : host.flag("host.secure_boot"_key);
    if (isInstalled == false)
        return {Failure, evidence + ", and NVIDIA's module is not installed for the running kernel",
                "Install " + suitableDriver(checked)
                    + ". If it is installed, install this kernel's headers and run `sudo dkms autoinstall`"};
    if (const Judgement refused = loggedCause(checked, {DriverEvent::UnsignedModule}))
        return *refused;
    if (wantsSignatures == true)
        return {Failure,
                evidence
                    + (host.flag("host.secure_boot"_key) == true ? QString("; Secure Boot is on")
                                                                 : QString("; the kernel is locked down"))
                    + ", so only signed modules load",
                "If `sudo modprobe nvidia` says that a key was rejected: " + adviceToSign.left(1).toLower()
                    + adviceToSign.mid(1)
                    + (isInstalled ? QString() : ". If it finds no module, install " + suitableDriver(checked))};
    if (isInstalled)
        return {Failure, evidence + ", though NVIDIA's module is installed",
                "Run `sudo modprobe nvidia`. If that works, something in /etc/modprobe.d keeps it from loading; "
                "otherwise its message says why"};
    return {
        Failure, evidence,
        "Install " + suitableDriver(checked)
            + ". If it is installed, `sudo modprobe nvidia` and `dkms status` show whether it was built for this kernel"
            + (wantsSignatures ? QString() : QString(", and signed for Secure Boot"))};
}

QString adviceToReadTheLog(const CheckedDevice& checked)
{
    const Reading* events = checked.facts().find("driver.events"_key);
    const bool needsRoot = events && !events->outcome && events->outcome.error().reason == Absence::Denied;
    return needsRoot ? QString("`sudo dieshot-cli doctor` reads the kernel log, which may say why")
                     : QString("`sudo dmesg` may say why");
}

} // namespace dieshot::health
