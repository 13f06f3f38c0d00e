// The layers between a card and a program.
//
// setup.bus follows NVML's errors 8, 15, 16 and 999 and the kernel's log, and setup.kernel_driver follows DCGM's
// software test. setup.device_node follows ROCm's prerequisites and NVIDIA's container toolkit. setup.library follows
// CUDA's error 34, and setup.driver_mismatch follows NVML's error 18 and CUDA's errors 803 and 804.
// setup.fabric_manager follows CUDA's error 802 and DCGM's health watch.
#include "core/cards/reachability.h"
#include "core/health/advice.h"
#include "core/health/stated_causes.h"
#include "core/model/backend_list.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

using enum Severity;

/// The vendor's libraries that were asked.
QList<BackendStatus> librariesOf(const CheckedDevice& checked)
{
    QList<BackendStatus> statuses = checked.snapshot.backends;
    statuses.removeIf([&](const BackendStatus& status) {
        const BackendInfo* info = findBackend(status.name);
        return !info || !info->loadsVendorLibrary || info->vendor.isEmpty() || !checked.isOf(info->vendor);
    });
    return statuses;
}

/// The message of the first error with one of those causes that a pasted tool of the vendor has printed.
std::optional<QString> toolsComplaint(const CheckedDevice& checked, const QList<Cause::Kind>& causes)
{
    for (const BackendStatus& tool : checked.snapshot.backends) {
        if (!findBackend(tool.name) && tool.isBroken() && causes.contains(tool.cause.kind)
            && checked.isOf(vendorOfSource(tool.name)))
            return tool.name + u' ' + tool.detail;
    }
    return std::nullopt;
}

/// The message of the first reason with one of those causes, about the card itself or from its libraries or tools.
std::optional<QString> complaint(const CheckedDevice& checked, const QList<Cause::Kind>& causes)
{
    for (const Reading& status : checked.facts().readings("status"_key)) {
        if (causes.contains(status.cause().kind))
            return status.detail();
    }
    for (const BackendStatus& library : librariesOf(checked)) {
        if (causes.contains(library.cause.kind))
            return library.detail;
    }
    return toolsComplaint(checked, causes);
}

bool hasStatus(const CheckedDevice& checked, DeviceStatus status)
{
    return std::ranges::any_of(checked.facts().readings("status"_key),
                               [&](const Reading& reading) { return reading.outcome == Value(nameOf(status)); });
}

bool isInstalled(const BackendStatus& library)
{
    return library.cause != Cause::NotInstalled;
}

const BackendStatus* runtimeOf(const CheckedDevice& checked)
{
    return checked.snapshot.backend(nativeBackendOf(checked.card).name);
}

bool runtimeListsIt(const CheckedDevice& checked)
{
    const Key index = nativeBackendOf(checked.card).indexKey;
    return std::ranges::any_of(checked.snapshot.devices, [&](const Device& device) {
        return (device.id == checked.card.id || device.parent == checked.card.id) && device.properties.number(index);
    });
}

Outcome notAsked()
{
    return skipped("The vendor's libraries were not queried", "Run `dieshot-cli doctor` on the machine itself");
}

Judgement bus(const CheckedDevice& checked)
{
    if (const auto cable = complaint(checked, {Cause::InsufficientPower});
        cable && checked.card.status() != DeviceStatus::Ok)
        return Outcome{Failure, *cable, adviceToPlugIn};
    if (const auto demand = complaint(checked, {Cause::ResetRequired}))
        return Outcome{Failure, "The card needs a reset before it responds again: " + *demand,
                       adviceToReset + ". " + adviceToReadTheLog(checked)}
            .restingOn({checked.inThisBoot("lost")});
    if (hasStatus(checked, DeviceStatus::Lost))
        return Outcome{Failure, "The card no longer responds: " + checked.card.whySilent().detail, adviceForALostCard}
            .restingOn({checked.inThisBoot("lost")});
    if (Judgement logged
        = loggedCause(checked, {DriverEvent::FellOffBus, DriverEvent::NoPowerCable, DriverEvent::NoBar}))
        return logged;
    if (checked.card.id.isEmpty())
        return std::nullopt;
    const auto address = checked.card.pciAddress();
    return address ? ok("The card is on the bus at " + address->toString()) : unknown(checked, "pci.address"_key);
}

/// Some lines are written by a driver that goes on to work, so they count only where it is known to have failed.
Judgement whyTheDriverGaveUp(const CheckedDevice& checked, bool hasNoDriver)
{
    using enum DriverEvent;
    if (Judgement refusal = loggedCause(checked, {NeedsOpenModule, NeedsClosedModule, UnknownToDriver}))
        return refusal;
    // These name no card, so they are not meant for one that the driver has taken.
    const bool isBound = checked.facts().text("driver.kernel"_key).has_value();
    if (Judgement refusal = isBound ? Judgement() : loggedCause(checked, {LegacyCard, TakenByAnother, NeedsForceProbe}))
        return refusal;
    const bool hasFailed = hasNoDriver || loggedEvent(checked.facts(), InitFailed);
    return hasFailed ? loggedCause(checked, {NoFirmware, InitFailed}) : Judgement();
}

Judgement kernelDriver(const CheckedDevice& checked)
{
    const QString driver = checked.text("driver.kernel"_key);
    const auto broken = firstBrokenKernelLayer(checked.card);
    if (broken && isHeldForAGuest(checked.card))
        return Outcome{Info, *broken, "To use it here, unbind it from " + driver, true};
    if (broken && !driver.isEmpty())
        return Outcome{
            Failure, *broken,
            QString("Install %1, blacklist %2, rebuild the initramfs and reboot").arg(suitableDriver(checked), driver)};
    const bool isIntegrated = checked.isIntegrated()
        || (checked.isOf(vendor::intel) && checked.card.pciAddress() && checked.card.pciAddress()->bus == 0);
    if (broken && isIntegrated)
        return Outcome{Info, *broken, "That matters only if you mean to use the integrated GPU", true};
    const auto evidence = broken ? broken : toolsComplaint(checked, {Cause::DriverNotLoaded});
    if (Judgement logged = whyTheDriverGaveUp(checked, evidence.has_value()))
        return logged;
    if (evidence)
        return withoutAKernelDriver(checked, *evidence);
    if (driver == "radeon")
        return Outcome{Info, "The card is bound to radeon; ROCm needs amdgpu", {}, true};
    if (!driver.isEmpty())
        return ok("The card is bound to " + driver);
    if (checked.number("nvml.index"_key))
        return ok("NVIDIA's driver reports the card");
    return checked.card.id.isEmpty() ? Judgement() : unknown(checked, "driver.kernel"_key);
}

/// What NVIDIA's libraries and the vendors' tools say about the device nodes.
Judgement complaintAboutNodes(const CheckedDevice& checked)
{
    const bool isInAContainer = checked.snapshot.host.flag("host.container"_key) == true;
    const auto libraries = librariesOf(checked);
    const auto unexplained
        = std::ranges::find(libraries, Cause::UnknownError, [](const BackendStatus& each) { return each.cause.kind; });
    // When systemd reloads its units, it takes back the devices that NVIDIA's hook has given a container.
    const QString restart = "restart the container. To prevent it, pass the GPUs in with CDI, or also name each "
                            "/dev/nvidia* with `docker run --device`";
    if (isInAContainer && unexplained != libraries.end())
        return Outcome{Failure, "This container has lost access to its cards: " + unexplained->detail,
                       "First " + restart};
    if (const auto said = toolsComplaint(checked, {Cause::UnknownError}))
        return Outcome{Failure, *said,
                       "Inside a container this means that it has lost its cards, so " + restart
                           + ". Elsewhere, reboot"};
    if (const auto said = toolsComplaint(checked, {Cause::Withheld}))
        return Outcome{Failure, *said,
                       "Ask for the card when you start the job or the container. Under WSL, update the Windows "
                       "driver, and install none in Linux"};
    if (const auto said = toolsComplaint(checked, {Cause::NoDeviceNode}))
        return Outcome{Failure, *said,
                       "A container needs `--device /dev/kfd --device /dev/dri`; otherwise `sudo dmesg` says why "
                       "amdgpu has not started"};
    if (const auto said = toolsComplaint(checked, {Cause::NoPermission}); said && !checked.isOf(vendor::nvidia))
        return Outcome{Failure, *said,
                       "Join the groups with `sudo usermod -aG render,video $USER`, and log in again; a container "
                       "needs `--group-add`"};
    const auto cudaError = complaint(checked, {Cause::UnknownCudaError});
    if (cudaError && checked.flag("driver.uvm_node"_key) == false)
        return Outcome{
            Failure, "/dev/nvidia-uvm does not exist, and CUDA needs it: " + *cudaError,
            isInAContainer
                ? QString("Run `sudo nvidia-modprobe -u -c 0` on the host, and pass /dev/nvidia-uvm into the container")
                : QString("Run `sudo nvidia-modprobe -u -c 0`; a container needs the node passed in")};
    return std::nullopt;
}

Judgement deviceNode(const CheckedDevice& checked)
{
    if (runtimeListsIt(checked))
        return ok("The compute runtime has opened the card");
    if (Judgement complained = complaintAboutNodes(checked))
        return complained;
    const QString access = checked.text("driver.access"_key);
    const auto refusal = complaint(checked, {Cause::NoPermission});
    if (refusal && access != "denied" && checked.isOf(vendor::nvidia))
        return Outcome{Failure, *refusal, "`ls -l /dev/nvidia*` shows the group to join; then log in again"};
    if (access.isEmpty())
        return checked.card.id.isEmpty() ? Judgement() : unknown(checked, "driver.access"_key);
    const QString node = checked.facts().find("driver.access"_key)->detail();
    if (access == "granted")
        return ok("This user may open " + node);
    if (access == "withheld")
        return Outcome{Info, "A container or a job scheduler blocks access to " + node,
                       "Ask for the card when you start the job", true};

    // A card that only drives a screen needs no access for this user.
    const BackendStatus* runtime = runtimeOf(checked);
    const bool isForComputing
        = checked.isOf(vendor::nvidia) || (runtime && isInstalled(*runtime) && !checked.isIntegrated());
    const Severity severity = isForComputing ? Failure : Info;
    const QString group = checked.text("driver.access_group"_key);
    if (access == "denied")
        return Outcome{severity, QString("This user may not open %1, which belongs to the group %2").arg(node, group),
                       group == "root"
                           ? QString("Give the node a group such as render with a udev rule, and join that group")
                           : QString("Join the group with `sudo usermod -aG %1 $USER`, and log in again").arg(group),
                       true};
    if (checked.number("nvml.index"_key))
        return ok("NVML has opened the card");
    if (complaint(checked, {Cause::NotInstalled, Cause::StubLibrary, Cause::DriverMismatch})
        && checked.isOf(vendor::nvidia))
        return skipped(node + " does not exist; NVIDIA's libraries create it when they start");
    return Outcome{
        severity, node + " does not exist",
        checked.isOf(vendor::nvidia)
            ? QString("Run `sudo nvidia-modprobe -u -c 0`; a container needs `--gpus all`")
            : QString("A container needs `--device %1`; otherwise the kernel driver has not started").arg(node),
        true};
}

Judgement library(const CheckedDevice& checked)
{
    if (const auto stub = complaint(checked, {Cause::StubLibrary}))
        return Outcome{
            checked.card.id.isEmpty() ? Warning : Failure, *stub,
            "Take the stubs folder off LD_LIBRARY_PATH and out of /etc/ld.so.conf.d; it is only for linking"};
    if (const auto broken = complaint(checked, {Cause::DoesNotLoad}))
        return Outcome{Failure, *broken, "Reinstall the library and its dependencies"};
    if (const auto said = toolsComplaint(checked, {Cause::NoContainerToolkit}))
        return Outcome{Failure, *said,
                       "Install nvidia-container-toolkit, run `sudo nvidia-ctk runtime configure`, and restart the "
                       "container engine"};
    if (const auto said = toolsComplaint(checked, {Cause::NotInstalled}))
        return Outcome{Failure, *said,
                       "Install the libraries and tools of NVIDIA's driver; a container needs `--gpus all`"};
    const QList<BackendStatus> libraries = librariesOf(checked);
    const auto absent = std::ranges::find_if_not(libraries, isInstalled);
    if (libraries.isEmpty())
        return notAsked();
    if (absent == libraries.end() || checked.card.id.isEmpty())
        return ok("The vendor's libraries load");
    if (!checked.isOf(vendor::nvidia))
        return Outcome{Info, absent->detail, "Install it to compute on the card; graphics work without it", true};
    if (runtimeListsIt(checked)) // As on a Jetson.
        return Outcome{Info, absent->detail, "CUDA works without it, but nothing can be monitored"};
    return Outcome{std::ranges::any_of(libraries, isInstalled) ? Warning : Failure, absent->detail,
                   "Install the libraries of NVIDIA's driver; a container needs `--gpus all`, with the capabilities "
                   "compute and utility"};
}

Judgement driverMatch(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::nvidia))
        return std::nullopt;
    if (const auto mismatch = complaint(checked, {Cause::DriverMismatch}))
        return Outcome{Failure, *mismatch, adviceForMixedDrivers};
    if (const auto package = complaint(checked, {Cause::CompatUnsupported}))
        return Outcome{
            Failure, *package,
            "Take cuda-compat off the library path, since it serves only data-centre cards, and update the driver"};
    if (const auto said = toolsComplaint(checked, {Cause::DriverTooOld})) {
        const QString last = checked.text("driver.last_branch"_key);
        return Outcome{Failure, *said,
                       "Use a build for the CUDA version that `nvidia-smi` shows, or update the driver"
                           + (last.isEmpty() ? last : QString(", at most to the %1 branch").arg(last))
                           + ". CUDA says the same where no driver is installed"};
    }
    const QList<BackendStatus> libraries = librariesOf(checked);
    if (Judgement logged = libraries.isEmpty() ? loggedCause(checked, {DriverEvent::VersionMismatch}) : Judgement())
        return logged;
    if (std::ranges::count(libraries, BackendState::Ok, &BackendStatus::state) == 0
        || checked.card.status() == DeviceStatus::Asleep)
        return libraries.isEmpty() ? notAsked() : skipped("No library of the driver has started");
    return ok("The kernel module and the driver's libraries are compatible");
}

Judgement fabricManager(const CheckedDevice& checked)
{
    const QString advice = "Install the fabric manager of exactly the driver's version, and run `sudo systemctl enable "
                           "--now nvidia-fabricmanager`";
    const QString state = checked.text("fabric.state"_key);
    if (const auto refusal = complaint(checked, {Cause::FabricNotReady}))
        return Outcome{Failure, *refusal, advice};
    if (state.isEmpty() && !checked.facts().texts("nvlink.peers"_key).value_or(QStringList()).contains("switch"))
        return std::nullopt;
    if (runtimeListsIt(checked))
        return ok("CUDA starts, so the NVSwitch fabric is up");
    if (state == "in progress")
        return Outcome{Failure,
                       "The fabric state is \"In Progress\": the card is waiting for the fabric manager, and CUDA "
                       "cannot start until then",
                       advice};
    return state == "completed" ? ok("The card has joined the NVSwitch fabric")
                                : skipped("CUDA has not reported this card");
}

/// What the kernel or a pasted tool says of a card that its runtime does not list.
Judgement statedCauseOfOmission(const CheckedDevice& checked)
{
    if (Judgement skippedByKernel = loggedCause(checked, {DriverEvent::NoAtomics})) {
        skippedByKernel->severity = checked.isIntegrated() ? Info : Failure;
        return skippedByKernel;
    }
    if (const auto said = toolsComplaint(checked, {Cause::NoDevices}))
        return Outcome{Failure, *said,
                       "A job or a container sees only the cards that it has asked for. Otherwise the driver has not "
                       "started the card, and `sudo dmesg` says why"};
    if (const auto said = toolsComplaint(checked, {Cause::UnknownCudaError}))
        return Outcome{Failure, *said,
                       "If /dev/nvidia-uvm is absent, run `sudo nvidia-modprobe -u -c 0`. After a suspend, `sudo rmmod "
                       "nvidia_uvm && sudo modprobe nvidia_uvm` helps"};
    if (const auto said = toolsComplaint(checked, {Cause::Unspecified}))
        return Outcome{Failure, *said,
                       "Run `sudo dieshot-cli doctor` on the machine itself, or paste the output of `sudo dmesg` "
                       "together with this text"};
    return std::nullopt;
}

Judgement runtime(const CheckedDevice& checked)
{
    if (hasStatus(checked, DeviceStatus::Unresponsive))
        return Outcome{Failure, checked.card.whySilent().detail,
                       adviceToReadTheLog(checked)
                           + ". Stop the programs that use the card, and reboot if it still does not respond"}
            .restingOn({checked.inThisBoot("unresponsive")});
    const QList<BackendStatus> libraries = librariesOf(checked);
    for (const BackendStatus& each : libraries) {
        // A hang or crash on another card leaves this one whole.
        const bool isOfAnother = each.state != BackendState::Failed && checked.number(findBackend(each.name)->indexKey);
        if (each.isBroken() && !isOfAnother)
            return Outcome{Failure, each.name + ": " + each.detail,
                           each.cause == Cause::UnknownCudaError
                               ? QString("After a suspend, `sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm` helps; "
                                         "otherwise reboot")
                               : adviceToReadTheLog(checked)
                                   + ". Reboot, and reinstall the driver if the problem persists"};
    }
    if (runtimeListsIt(checked))
        return ok("The compute runtime lists the card");
    if (Judgement stated = statedCauseOfOmission(checked))
        return stated;
    const Reading* index = checked.facts().find(nativeBackendOf(checked.card).indexKey);
    if (!index)
        return checked.card.id.isEmpty() ? Judgement() : notAsked();
    if (!index->outcome && index->outcome.error().reason == Absence::Asleep)
        return skipped(index->detail(), "A deep scan wakes the card");
    if (index->cause() == Cause::Withheld)
        return Outcome{Info, index->detail(), "Ask for the card when you start the job or the container"};
    if (index->cause() == Cause::HiddenByVariable)
        return skipped("The card is " + index->detail());
    if (checked.flag("mig.enabled"_key) == true)
        return skipped("The card is in MIG mode, and CUDA sees none of its instances",
                       "`nvidia-smi mig -lgi` lists the instances");
    const bool isExpected = checked.isOf(vendor::nvidia) || (checked.isOf(vendor::amd) && !checked.isIntegrated());
    if (const Reading* node = checked.facts().find("amd.kfd_node"_key); node && node->cause() == Cause::NotListed)
        return Outcome{isExpected ? Warning : Info, node->detail() + ", so no runtime can use it",
                       adviceToReadTheLog(checked) + "; the usual cause is a slot without PCIe atomics"};
    return Outcome{isExpected ? Warning : Info, "The compute runtime does not list the card: " + index->detail(),
                   "`dieshot-cli stack` shows what is installed; the runtime may be too old or too new for the card"};
}

} // namespace

std::span<const Rule> layerRules()
{
    static constexpr std::array all{
        Rule{"setup.bus", "PCI bus connection", bus, "The card is not responding"},
        Rule{"setup.kernel_driver", "Kernel driver", kernelDriver},
        Rule{"setup.device_node", "Device node access", deviceNode},
        Rule{"setup.library", "Vendor libraries", library},
        Rule{"setup.driver_mismatch", "Driver and library versions", driverMatch},
        Rule{"setup.fabric_manager", "Fabric manager", fabricManager, "The NVSwitch fabric is not ready"},
        Rule{"setup.runtime", "Compute runtime", runtime},
    };
    return all;
}

} // namespace dieshot::health
