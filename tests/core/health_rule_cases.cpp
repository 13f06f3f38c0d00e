#include "tests/core/health_rule_cases.h"

#include "core/cards/frameworks.h"

namespace dieshot::test {
namespace {

void addSetUpCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("machine.cards");
    cases.expect(Info, TestMachine().withoutCards(), "GPU was found");
    cases.expect(Ok, TestMachine());

    cases.ofRule("machine.vanished");
    cases.expect(Warning, TestMachine().vanished("card 3"), "retire");
    cases.expect(Ok, TestMachine());

    cases.ofRule("machine.contact");
    using State = health::Contact::State;
    constexpr qint64 day = 86400;
    cases.expectNoFinding(TestMachine());
    cases.expect(Ok, TestMachine().contacted({State::Scanned, 29 * day}));
    cases.expect(Warning, TestMachine().contacted({State::Scanned, 30 * day}), "retire");
    cases.expect(Info, TestMachine().contacted({State::Unreachable, 7 * day + 60}));
    cases.expect(Warning, TestMachine().contacted({State::Unreachable, 8 * day}));
    cases.expect(Warning, TestMachine().contacted({State::NoScan, 60}));

    cases.ofRule("setup.bus");
    cases.expect(Failure, TestMachine().status(DeviceStatus::Lost, "NVML_ERROR_GPU_IS_LOST"), "GPU_IS_LOST");
    cases.expect(Ok, TestMachine().status(DeviceStatus::Asleep));
    cases.expect(Failure, TestMachine().status(DeviceStatus::Unreachable, someMessage, Cause::InsufficientPower),
                 "power cables");

    cases.ofRule("setup.kernel_driver");
    cases.expect(Failure, TestMachine().card("driver.kernel"_key, "nouveau"), "blacklist nouveau");
    cases.expect(Failure, TestMachine().cardLacks("driver.kernel"_key, "No kernel driver is bound to it"), "dkms");
    cases.expect(Info, TestMachine().card("driver.kernel"_key, "vfio-pci"), "virtual machine");
    cases.expect(Ok, TestMachine().card("driver.kernel"_key, "nvidia"));

    cases.ofRule("setup.library");
    cases.expect(Failure, TestMachine().backend("nvml", BackendState::Failed, Cause::DoesNotLoad),
                 "Reinstall the library");
    cases.expect(
        Skipped,
        TestMachine().card("driver.kernel"_key, "nouveau").backend("nvml", BackendState::Absent, Cause::NotInstalled),
        "\"Kernel driver\"");
    cases.expect(Failure, TestMachine().backend("cuda", BackendState::Failed, Cause::StubLibrary), "stubs folder");
    cases.expect(Warning, TestMachine().backend("cuda", BackendState::Absent, Cause::NotInstalled));
    cases.expect(Ok, TestMachine().backend("cuda", BackendState::Ok));
    cases.expect(Info,
                 TestMachine().card("vendor"_key, "AMD").backend("hip", BackendState::Absent, Cause::NotInstalled));

    cases.ofRule("setup.device_node");
    cases.expect(Failure, TestMachine().backend("nvml", BackendState::Failed, Cause::NoPermission), "group to join");
    cases.expect(Failure,
                 TestMachine()
                     .card("vendor"_key, "AMD")
                     .backend("hip", BackendState::Absent)
                     .card("driver.access"_key, "denied", "/dev/kfd")
                     .card("driver.access_group"_key, "render"),
                 "usermod -aG render");
    cases.expect(Info,
                 TestMachine()
                     .card("vendor"_key, "AMD")
                     .backend("hip", BackendState::Absent, Cause::NotInstalled)
                     .card("driver.access"_key, "denied", "/dev/kfd")
                     .card("driver.access_group"_key, "render"));
    cases.expect(Failure,
                 TestMachine()
                     .card("vendor"_key, "AMD")
                     .backend("hip", BackendState::Absent)
                     .card("driver.access"_key, "absent", "/dev/kfd"),
                 "--device /dev/kfd");
    cases.expect(Info, TestMachine().card("driver.access"_key, "withheld", "/dev/nvidiactl"));
    cases.expect(Ok, TestMachine().card("vendor"_key, "AMD").card("driver.access"_key, "granted"));

    cases.ofRule("setup.driver_mismatch");
    cases.expect(Failure, TestMachine().backend("nvml", BackendState::Failed, Cause::DriverMismatch), "Reboot");
    cases.expect(Failure, TestMachine().withoutCards().backend("cuda", BackendState::Failed, Cause::DriverMismatch));
    cases.expect(Failure, TestMachine().backend("cuda", BackendState::Failed, Cause::CompatUnsupported), "cuda-compat");
    cases.expect(Ok, TestMachine().backend("cuda", BackendState::Failed, Cause::UnknownCudaError));

    cases.ofRule("setup.fabric_manager");
    cases.expect(Failure, TestMachine().backend("cuda", BackendState::Failed, Cause::FabricNotReady),
                 "nvidia-fabricmanager");
    cases.expect(Ok, TestMachine().card("nvlink.peers"_key, QStringList{"switch"}).card("cuda.index"_key, 0));

    cases.ofRule("setup.runtime");
    cases.expect(Info, TestMachine().cardLacks("cuda.index"_key, someMessage, Cause::Withheld), "Ask for the card");
    cases.expect(Warning, TestMachine().cardLacks("cuda.index"_key, someMessage, Cause::NotListed),
                 "does not list the card");
    cases.expect(Failure, TestMachine().backend("cuda", BackendState::Failed, Cause::UnknownCudaError), "nvidia_uvm");
    cases.expect(Failure, TestMachine().status(DeviceStatus::Unresponsive, "nvmlDeviceGetPowerUsage hangs"));
    cases.expect(Ok, TestMachine().backend("cuda", BackendState::Timeout).card("cuda.index"_key, 0));
}

/// PythonTest has the cases that need an environment's files.
void addPythonCases(RuleCases& cases)
{
    using enum health::Severity;
    const auto withTorch = [](const QString& version, const QString& cuda, const QString& capability = "8.9") {
        return TestMachine()
            .card("compute.capability"_key, capability)
            .installed(*describedFramework("torch", version, cuda, "N/A", "stack"));
    };
    cases.ofRule("python.build");
    cases.expect(Warning, withTorch("2.5.1+cpu", "None"), "whl/cu126");
    cases.expect(Warning, withTorch("2.9.1+xpu", "None"), "does not see NVIDIA's cards");
    cases.expect(Ok, withTorch("2.5.1", "12.4"));
    cases.expectNoFinding(TestMachine());

    cases.ofRule("python.driver");
    cases.expect(Warning, withTorch("2.9.0+cu130", "13.0"), "580");
    cases.expect(Ok, withTorch("2.8.0+cu128", "12.8"), "within a major release");

    cases.ofRule("python.kernels");
    cases.expect(Warning, withTorch("2.5.1+cu124", "12.4", "12.0"), "whl/cu128");
    cases.expect(Info, withTorch("2.5.1", "12.4", "12.0"), "only as PTX");
    cases.expect(Skipped, withTorch("2.8.0+cu128", "12.8", "7.0"));
    cases.expect(Ok, withTorch("2.5.1+cu124", "12.4"));

    cases.ofRule("python.libraries");
    Framework torch{.package = "torch", .builtFor = BuiltFor::Cuda, .path = "/a/torch", .isRequested = true};
    cases.expect(Ok, TestMachine().installed(asSoftware(torch, "stack")));
    torch.mismatches << LibraryMismatch{"nvidia-nccl-cu12==2.27.3", "nvidia-nccl-cu13==2.28.9"};
    cases.expect(Warning, TestMachine().installed(asSoftware(torch, "stack")), "--no-deps");
    cases.expect(Skipped, withTorch("2.5.1+cu124", "12.4"));
}

void addSoftwareCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("software.shadowed_library");
    cases.expect(Warning,
                 TestMachine()
                     .card("driver.version"_key, "550.54")
                     .installed("NVML", "535.10", "/opt/a")
                     .installed("NVML", "550.54", "/usr/lib"),
                 "/opt/a");
    cases.expect(Info,
                 TestMachine()
                     .card("driver.version"_key, "550.54")
                     .installed("CUDA driver", "570.26", "/cuda/compat/a")
                     .installed("CUDA driver", "550.54", "/usr/lib"));
    cases.expect(Ok,
                 TestMachine()
                     .card("driver.version"_key, "550.54")
                     .installed("NVML", "550.54", "/opt/a")
                     .installed("NVML", "550.54", "/usr/lib"));
    cases.expect(Warning,
                 TestMachine()
                     .card("driver.version"_key, "550.54")
                     .installed("NVML", "535.10", "/opt/a")
                     .installed("NVML", "535.10", "/opt/b")
                     .installed("NVML", "550.54", "/usr/lib"),
                 "shadows /usr/lib");

    cases.ofRule("software.toolkit_driver");
    cases.expect(Warning,
                 TestMachine()
                     .card("driver.cuda_version"_key, "11.0")
                     .card("driver.version"_key, "450.51.06")
                     .installed("CUDA Toolkit", "11.8", "/a"),
                 "450.80.02");
    cases.expect(Info,
                 TestMachine()
                     .card("driver.cuda_version"_key, "11.0")
                     .card("driver.version"_key, "450.80.02")
                     .installed("CUDA Toolkit", "11.8", "/a"));
    cases.expect(Warning, TestMachine().installed("CUDA Toolkit", "13.0", "/a"), "580");
    cases.expect(Ok, TestMachine().installed("CUDA Toolkit", "12.4.1", "/a"));
    cases.expect(Info, TestMachine().installed("CUDA Toolkit", "12.9", "/a"));
    cases.expect(Skipped, TestMachine().installed("CUDA Toolkit", "14.0", "/a"));
    cases.expect(Info, TestMachine().installed("CUDA Toolkit", "13.0", "/a").installed("CUDA Toolkit", "12.4", "/b"));
    cases.expect(Warning,
                 TestMachine()
                     .installed("CUDA Toolkit", "13.0", "/a")
                     .installed("CUDA Toolkit", "12.4", "/b")
                     .installed("nvcc", "13.0.88", "/a/nvcc"));

    cases.ofRule("software.toolkit_card");
    cases.expect(Warning, TestMachine().card("compute.capability"_key, "7.0").installed("CUDA Toolkit", "13.0", "/a"),
                 "12.9 or earlier");
    cases.expect(Ok, TestMachine().card("compute.capability"_key, "7.5").installed("CUDA Toolkit", "13.0", "/a"));
    cases.expect(Info, TestMachine().card("compute.capability"_key, "12.0").installed("CUDA Toolkit", "12.4", "/a"));

    cases.ofRule("software.rocm_support");
    cases.expect(
        Warning,
        TestMachine().card("vendor"_key, "AMD").card("compute.target"_key, "gfx1201").installed("ROCm", "6.4.0", "/a"));
    cases.expect(
        Ok,
        TestMachine().card("vendor"_key, "AMD").card("compute.target"_key, "gfx1201").installed("ROCm", "6.4.1", "/a"));
    cases.expect(Skipped,
                 TestMachine()
                     .card("vendor"_key, "AMD")
                     .card("compute.target"_key, "gfx1201")
                     .card("hip.version"_key, "6.4.43482"));
    cases.expect(
        Skipped,
        TestMachine().card("vendor"_key, "AMD").card("compute.target"_key, "gfx906").installed("ROCm", "99.0.0", "/a"),
        "tables");

    cases.ofRule("environment.hidden");
    cases.expect(Warning, TestMachine().cardLacks("cuda.index"_key, someMessage, Cause::HiddenByVariable));
    cases.expect(
        Info,
        TestMachine().cardLacks("cuda.index"_key, someMessage, Cause::HiddenByVariable).twin("cuda.index"_key, 0));
    cases.expect(
        Info,
        TestMachine().cardLacks("cuda.index"_key, someMessage, Cause::HiddenByVariable).host("host.partial"_key, true));
    cases.expect(Info, TestMachine().card("cuda.index"_key, 1).card("nvml.index"_key, 0), "PCI_BUS_ID");
    cases.expect(Ok, TestMachine().card("cuda.index"_key, 0).card("nvml.index"_key, 0));

    cases.ofRule("environment.disguised");
    cases.expect(Warning,
                 TestMachine()
                     .card("vendor"_key, "AMD")
                     .card("compute.target"_key, "gfx1010")
                     .variable("HSA_OVERRIDE_GFX_VERSION", "10.3.0"),
                 "gfx1030");
    cases.expect(Info,
                 TestMachine()
                     .card("vendor"_key, "AMD")
                     .card("compute.target"_key, "gfx1031")
                     .variable("HSA_OVERRIDE_GFX_VERSION", "10.3.0"));
    cases.expect(Ok, TestMachine().card("vendor"_key, "AMD").backend("host", BackendState::Ok));
}

void addErrorCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("memory.ecc");
    cases.expect(Failure, TestMachine().card("ecc.uncorrected"_key, 1));
    cases.expect(
        Failure,
        TestMachine().card("vendor"_key, "AMD").card("ecc.uncorrected"_key, 0).card("amd.ras_uncorrected"_key, 2));
    cases.expect(Info,
                 TestMachine()
                     .card("ecc.uncorrected"_key, 0)
                     .card("ecc.uncorrected_lifetime"_key, 1)
                     .card("ecc.corrected"_key, 353));
    cases.expect(Ok, TestMachine().card("ecc.uncorrected"_key, 0));
    cases.expect(Skipped, TestMachine().card("ecc.uncorrected"_key, 0).card("ecc.enabled"_key, false));
    cases.expect(Skipped, TestMachine().cardLacks("ecc.uncorrected"_key, "not on this card"), "not on this card");

    cases.ofRule("memory.retired_pages");
    cases.expect(Failure,
                 TestMachine().card("retired_pages.corrected"_key, 60).card("retired_pages.uncorrected"_key, 3));
    cases.expect(Info, TestMachine().card("retired_pages.corrected"_key, 47).card("retired_pages.uncorrected"_key, 15));
    cases.expect(Warning,
                 TestMachine().card("retired_pages.uncorrected"_key, 16).earlier("retired_pages.uncorrected"_key, 15));
    cases.expect(Failure,
                 TestMachine().card("retired_pages.uncorrected"_key, 16).earlier("retired_pages.uncorrected"_key, 14));
    cases.expect(Warning, TestMachine().card("retired_pages.pending"_key, true));
    cases.expect(Ok, TestMachine().card("retired_pages.uncorrected"_key, 0));

    cases.ofRule("memory.remapped_rows");
    cases.expect(Failure, TestMachine().card("remapped_rows.failed"_key, true));
    cases.expect(Warning, TestMachine().card("remapped_rows.pending"_key, true));
    cases.expect(Info, TestMachine().card("remapped_rows.uncorrected"_key, 1));
    cases.expect(Ok, TestMachine().card("remapped_rows.uncorrected"_key, 0));

    cases.ofRule("memory.bad_pages");
    cases.expect(Failure,
                 TestMachine()
                     .card("vendor"_key, "AMD")
                     .card("memory.total"_key, 16 * units::gibi)
                     .card("amd.bad_pages"_key, 163));
    cases.expect(Info,
                 TestMachine()
                     .card("vendor"_key, "AMD")
                     .card("memory.total"_key, 16 * units::gibi)
                     .card("amd.bad_pages"_key, 162));
    cases.expect(
        Failure,
        TestMachine().card("vendor"_key, "AMD").card("amd.bad_pages"_key, 1).card("amd.bad_pages_unretired"_key, 1));
    cases.expect(Ok, TestMachine().card("vendor"_key, "AMD").card("amd.bad_pages"_key, 0));

    cases.ofRule("memory.patterns");
    cases.expect(Failure, TestMachine().miscomputed("check.memory"));
    cases.expect(Ok, TestMachine().measured("check.memory", 1));
    cases.expect(Skipped, TestMachine());

    cases.ofRule("driver.xid");
    cases.expect(Failure, TestMachine().card("nvidia.xids"_key, QStringList{"31", "79"}), "fell off the bus");
    cases.expect(Warning, TestMachine().card("nvidia.xids"_key, QStringList{"94"}));
    cases.expect(Info, TestMachine().card("nvidia.xids"_key, QStringList{"31", "43"}));
    cases.expect(Ok, TestMachine().card("nvidia.xids"_key, QStringList{}));
    cases.expect(Skipped, TestMachine().cardLacks("nvidia.xids"_key, "Only root"));
}

void addOperationCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("heat.temperature");
    cases.expect(Warning, TestMachine().card("temperature.core"_key, 86).card("temperature.slowdown"_key, 91));
    cases.expect(Ok, TestMachine().card("temperature.core"_key, 85).card("temperature.slowdown"_key, 91));
    cases.expect(Warning,
                 TestMachine()
                     .card("temperature.core"_key, 84)
                     .card("temperature.margin"_key, 3)
                     .card("temperature.slowdown_margin"_key, -2),
                 "89 °C");
    cases.expect(Ok,
                 TestMachine()
                     .card("temperature.core"_key, 86)
                     .card("temperature.margin"_key, 4)
                     .card("temperature.slowdown_margin"_key, -2));
    cases.expect(Warning, TestMachine().card("temperature.core"_key, 90));
    cases.expect(Info, TestMachine().card("temperature.core"_key, 85));
    cases.expect(Ok, TestMachine().card("temperature.core"_key, 84));
    cases.expect(Warning,
                 TestMachine()
                     .card("temperature.core"_key, 60)
                     .card("temperature.hotspot"_key, 106)
                     .card("temperature.hotspot_max"_key, 110),
                 "hot spot");
    cases.expect(Warning,
                 TestMachine()
                     .card("temperature.core"_key, 30)
                     .card("temperature.slowdown"_key, 91)
                     .measured("compute.fp32", 1, 1)
                     .underLoad("temperature.core"_key, 90));

    cases.ofRule("heat.slowdown");
    cases.expect(Failure, TestMachine().card("throttle.reasons"_key, QStringList{"hardware slowdown", "power brake"}),
                 "power supply");
    cases.expect(Warning, TestMachine().card("throttle.reasons"_key, QStringList{"hardware slowdown"}));
    cases.expect(Failure,
                 TestMachine()
                     .card("throttle.reasons"_key, QStringList{"hardware slowdown"})
                     .measured("compute.fp32", 1, 1)
                     .underLoad("throttle.reasons"_key, QStringList{"hardware slowdown"}));
    cases.expect(Warning,
                 TestMachine()
                     .card("throttle.reasons"_key, QStringList{"software thermal slowdown"})
                     .card("temperature.core"_key, 86));
    cases.expect(Info,
                 TestMachine()
                     .card("throttle.reasons"_key, QStringList{"software thermal slowdown"})
                     .card("temperature.core"_key, 40)
                     .card("load.core"_key, 0));
    cases.expect(Ok,
                 TestMachine().card("throttle.reasons"_key, QStringList{"idle", "power cap", "application clocks"}));

    cases.ofRule("power.limit");
    cases.expect(Warning, TestMachine().card("power.default_limit"_key, 460));
    cases.expect(Ok, TestMachine().card("power.default_limit"_key, 455));
    cases.expect(Info, TestMachine().card("power.default_limit"_key, 900).card("name"_key, "NVIDIA GH200 480GB"));

    cases.ofRule("speed.peak");
    cases.expect(Failure, TestMachine().status(DeviceStatus::Ok).brokeDown("memory.read"), someMessage);
    cases.expect(Skipped, TestMachine().status(DeviceStatus::Ok).brokeDown("memory.read", Cause::OutOfMemory));
    cases.expect(Skipped, TestMachine().measured("memory.read", 10, 100).whileInUse(), "in use");
    cases.expect(Warning, TestMachine().measured("memory.read", 65, 100), "65%");
    cases.expect(Ok, TestMachine().measured("memory.read", 75, 100));
    cases.expect(Skipped, TestMachine().measured("memory.read", 10, 100).card("pci.device_id"_key, "ffff"));
    cases.expect(Failure, TestMachine().miscomputed("compute.fp32"));
    cases.expect(Skipped, TestMachine().measured("memory.read", 69));

    cases.ofRule("speed.clock");
    const auto atClock = [](double hertz, const QStringList& reasons) {
        return TestMachine()
            .card("compute.boost_clock"_key, 2.5e9)
            .card("power.default_limit"_key, 450)
            .measured("compute.fp32", 1)
            .underLoad("compute.clock"_key, hertz)
            .underLoad("throttle.reasons"_key, reasons);
    };
    const auto stuck
        = [&](const QStringList& reasons) { return atClock(210e6, reasons).card("compute.units"_key, 128); };
    cases.expect(Ok, atClock(2.7e9, {}));
    cases.expect(Ok, atClock(1.0e9, {"power cap"}), "default power limit");
    cases.expect(Warning, stuck({"power cap"}).underLoad("power.draw"_key, 95));
    cases.expect(Warning, stuck({}).card("name"_key, "NVIDIA GeForce RTX 4090 Laptop GPU"));
    cases.expect(Ok, stuck({"power cap"}).underLoad("power.draw"_key, 440));
    cases.expect(Ok, atClock(1.0e9, {}).underLoad("power.draw"_key, 440), "default power limit");
    cases.expect(Warning, atClock(1.2e9, {}), "1.2 GHz");
    cases.expect(Warning, atClock(1.8e9, {"application clocks"}));
    cases.expect(Info, atClock(2.0e9, {"power cap"}).card("power.limit"_key, 200));
    cases.expect(Info, atClock(2.0e9, {"software thermal slowdown"}));
    cases.expect(Skipped, atClock(1.0e9, {}).card("name"_key, "NVIDIA GeForce RTX 4090 Laptop GPU"));
}

void addLinkCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("pcie.link");
    cases.expect(Warning,
                 TestMachine()
                     .card("pcie.wired_width"_key, 16)
                     .measured("transfer.to_host", 1, 1)
                     .underLoad("pcie.generation"_key, 4)
                     .underLoad("pcie.width"_key, 8),
                 "PCIe 4 ×8, where PCIe 4 ×16");
    cases.expect(Ok,
                 TestMachine()
                     .card("pcie.generation"_key, 1)
                     .card("pcie.width"_key, 8)
                     .measured("transfer.to_host", 1, 1)
                     .underLoad("pcie.generation"_key, 4)
                     .underLoad("pcie.width"_key, 16));
    cases.expect(Warning,
                 TestMachine()
                     .card("pcie.generation"_key, 1)
                     .card("pcie.width"_key, 16)
                     .card("load.core"_key, 1)
                     .card("performance.state"_key, "P2"));
    cases.expect(Skipped,
                 TestMachine()
                     .card("pcie.generation"_key, 1)
                     .card("pcie.width"_key, 8)
                     .card("load.core"_key, 0)
                     .card("performance.state"_key, "P0"),
                 "idle");
    cases.expect(Skipped,
                 TestMachine()
                     .card("pcie.generation"_key, 1)
                     .card("pcie.width"_key, 16)
                     .card("load.core"_key, 0.6)
                     .card("performance.state"_key, "P8"));
    cases.expect(Ok,
                 TestMachine()
                     .card("pcie.generation"_key, 4)
                     .card("pcie.width"_key, 8)
                     .card("pcie.slot_width"_key, 8)
                     .card("load.core"_key, 1)
                     .card("performance.state"_key, "P0"));

    cases.ofRule("pcie.slot");
    cases.expect(Info, TestMachine().card("pcie.card_generation"_key, 5), "PCIe 4 where the card supports PCIe 5");
    cases.expect(Ok, TestMachine().card("pcie.card_generation"_key, 4).card("pcie.slot_generation"_key, 5));

    cases.ofRule("pcie.replays");
    cases.expect(Warning, TestMachine().card("pcie.replays"_key, 961).host("host.uptime"_key, 3600), "16 are allowed");
    cases.expect(Ok, TestMachine().card("pcie.replays"_key, 960).host("host.uptime"_key, 3600));
    cases.expect(
        Warning,
        TestMachine().card("pcie.replays"_key, 5).measured("transfer.to_host", 1, 1).underLoad("pcie.replays"_key, 86));
    cases.expect(
        Info,
        TestMachine().card("pcie.replays"_key, 5).measured("transfer.to_host", 1, 1).underLoad("pcie.replays"_key, 85));

    cases.ofRule("pcie.small_bar");
    cases.expect(Failure,
                 TestMachine()
                     .card("vendor"_key, "Intel")
                     .card("driver.kernel"_key, "xe")
                     .card("pci.largest_bar"_key, 256 * units::mebi));
    cases.expect(Warning,
                 TestMachine()
                     .card("vendor"_key, "Intel")
                     .card("driver.kernel"_key, "xe")
                     .card("pci.largest_bar"_key, 256 * units::mebi)
                     .card("levelzero.index"_key, 0));
    cases.expect(Warning,
                 TestMachine()
                     .card("vendor"_key, "Intel")
                     .card("driver.kernel"_key, "i915")
                     .card("pci.largest_bar"_key, 256 * units::mebi));
    cases.expectNoFinding(TestMachine()
                              .card("vendor"_key, "Intel")
                              .card("driver.kernel"_key, "xe")
                              .card("pci.largest_bar"_key, 256 * units::mebi)
                              .card("pci.address"_key, "0000:00:02.0"));
    cases.expect(Info, TestMachine().card("memory.bar1_total"_key, 256 * units::mebi));
    cases.expect(Ok, TestMachine().card("memory.bar1_total"_key, 32 * units::gibi));

    cases.ofRule("pcie.iommu");
    cases.expectNoFinding(TestMachine().card("pci.iommu"_key, "translated").twin("driver.kernel"_key, "vfio-pci"));
    cases.expect(Warning,
                 TestMachine()
                     .card("pci.iommu"_key, "translated")
                     .card("cuda.peers"_key, QStringList{"1"})
                     .twin("cuda.index"_key, 1),
                 "iommu=pt");
    cases.expect(Info,
                 TestMachine()
                     .card("pci.iommu"_key, "translated")
                     .card("cuda.peers"_key, QStringList{})
                     .twin("cuda.index"_key, 1));
    cases.expectNoFinding(TestMachine().card("pci.iommu"_key, "translated"));
    cases.expect(Info,
                 TestMachine()
                     .card("pci.iommu"_key, "translated")
                     .card("nvlink.peers"_key, QStringList{"switch"})
                     .twin("cuda.index"_key, 1));
    cases.expect(Ok, TestMachine().card("pci.iommu"_key, "passed through").twin("cuda.index"_key, 1));
    cases.expect(Skipped,
                 TestMachine()
                     .card("pci.iommu"_key, "translated")
                     .card("driver.virtualization"_key, "pass-through")
                     .twin("cuda.index"_key, 1));

    cases.ofRule("pcie.acs");
    cases.expect(Warning,
                 TestMachine()
                     .card("pci.bridges"_key, QStringList{"r", "u", "d1"})
                     .card("pci.acs_bridges"_key, QStringList{"r", "d1"})
                     .twin("pci.bridges"_key, QStringList{"r", "u", "d2"}),
                 "ACS on d1 ");
    cases.expect(Ok,
                 TestMachine()
                     .card("pci.bridges"_key, QStringList{"r", "u", "d1"})
                     .card("pci.acs_bridges"_key, QStringList{"r"})
                     .twin("pci.bridges"_key, QStringList{"r", "u", "d2"}));
    cases.expect(Ok,
                 TestMachine()
                     .card("pci.bridges"_key, QStringList{"r1"})
                     .card("pci.acs_bridges"_key, QStringList{"r1"})
                     .twin("pci.bridges"_key, QStringList{"r2"}));
    cases.expect(Skipped,
                 TestMachine()
                     .card("pci.bridges"_key, QStringList{"r", "u", "d1"})
                     .cardLacks("pci.acs_bridges"_key, "Only root")
                     .twin("pci.bridges"_key, QStringList{"r", "u", "d2"}),
                 "Only root");
}

void addPeerCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("past.state");
    cases.expect(Skipped, TestMachine().earlier("ecc.enabled"_key, true), "cannot be compared");
    cases.expect(Warning, TestMachine().card("pcie.max_width"_key, 8).earlier("pcie.max_width"_key, 16),
                 "was 16 on 2026-04-07");
    cases.expect(Ok, TestMachine().earlier("pcie.max_width"_key, 8));
    cases.expect(Warning,
                 TestMachine().card("remapped_rows.uncorrected"_key, 2).earlier("remapped_rows.uncorrected"_key, 1));
    cases.expect(Info, TestMachine().earlier("vbios.version"_key, "94.01"));

    cases.ofRule("twins.vbios");
    cases.expect(Warning, TestMachine().twin("vbios.version"_key, "95.03"));
    cases.expect(Ok, TestMachine().card("vbios.version"_key, "95.7a").twin("vbios.version"_key, "95.7A"));
    cases.expect(Skipped, TestMachine().twin("vbios.version"_key, "95.03").twin("pci.subsystem_id"_key, "1234"));

    cases.ofRule("twins.link");
    cases.expect(Warning, TestMachine().card("pcie.slot_width"_key, 4).twin("cuda.index"_key, 1), "×4");
    cases.expect(Ok, TestMachine().card("pcie.width"_key, 8).twin("pcie.width"_key, 16));
    cases.expect(Skipped, TestMachine().card("pcie.max_width"_key, 4).twin("name"_key, "Another"));

    cases.ofRule("twins.power_limit");
    cases.expect(
        Warning,
        TestMachine().card("power.limit"_key, 300).card("power.default_limit"_key, 450).twin("cuda.index"_key, 1));
    cases.expect(Info, TestMachine().card("power.default_limit"_key, 450).twin("power.limit"_key, 480));
    cases.expect(Ok, TestMachine().twin("power.limit"_key, 455));

    cases.ofRule("twins.speed");
    cases.expect(Warning, TestMachine().measured("compute.fp32", 84).twinMeasured("compute.fp32", 100));
    cases.expect(Ok, TestMachine().measured("compute.fp32", 86).twinMeasured("compute.fp32", 100));
    const auto slowerTwin = [] { return TestMachine().measured("memory.read", 93).twinMeasured("memory.read", 100); };
    cases.expect(Warning, slowerTwin());
    cases.expect(Ok, slowerTwin().card("display.active"_key, true));
    cases.expect(Skipped, slowerTwin().twin("power.default_limit"_key, 500));
    cases.expect(Skipped, slowerTwin().twin("ecc.enabled"_key, true));
    cases.expect(Ok,
                 TestMachine() // The same work per clock is the same speed.
                     .measured("compute.fp32", 70)
                     .underLoad("compute.clock"_key, 1.4e9)
                     .twinMeasured("compute.fp32", 100)
                     .underLoad("compute.clock"_key, 2e9));

    cases.ofRule("past.speed");
    cases.expect(Warning, TestMachine().measured("memory.read", 93).measuredEarlier("memory.read", 100));
    cases.expect(Ok, TestMachine().measured("memory.read", 98).measuredEarlier("memory.read", 100));
}

} // namespace

QList<RuleCase> healthRuleCases()
{
    RuleCases cases;
    addSetUpCases(cases);
    addSoftwareCases(cases);
    addPythonCases(cases);
    addErrorCases(cases);
    addOperationCases(cases);
    addLinkCases(cases);
    addPeerCases(cases);
    addStatedFaultCases(cases);
    return cases.all();
}

} // namespace dieshot::test
