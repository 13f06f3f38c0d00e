#include "tests/core/health_rule_cases.h"

namespace dieshot::test {
namespace {

TestMachine withoutADriver()
{
    return TestMachine()
        .status(DeviceStatus::Unreachable)
        .cardLacks("driver.kernel"_key, "No kernel driver is bound to it");
}

TestMachine inALaptop()
{
    return TestMachine().card("name"_key, "NVIDIA GeForce RTX 4070 Laptop GPU");
}

void addMachineCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("machine.cards");
    cases.expect(Skipped, TestMachine().withoutCards().host("host.partial"_key, true));

    cases.ofRule("machine.expected");
    cases.expectNoFinding(TestMachine());
    cases.expect(Ok, TestMachine().expecting(1));
    cases.expect(Failure, TestMachine().expecting(2), "found: 1; expected: 2");
    cases.expect(Warning, TestMachine().twin("cuda.index"_key, 1).expecting(1));
    cases.expect(Failure, TestMachine().twin("vendor"_key, "Intel").twin("integrated"_key, true).expecting(2),
                 "integrated GPUs do not count");
    cases.expect(Ok, TestMachine().card("integrated"_key, true).expecting(1));

    cases.ofRule("machine.input");
    cases.expect(Info, TestMachine().host("host.input_notes"_key, QStringList{"9 lines"}), "9 lines");
    cases.expect(Ok, TestMachine().fromTool("nvidia-smi"));
}

void addCauseCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("setup.bus");
    cases.expect(Failure, TestMachine().status(DeviceStatus::Lost, someMessage, Cause::ResetRequired), "nvidia-smi -r");
    cases.expect(Failure, withoutADriver().logged({"fell_off_bus at 1 s"}), "reseat");
    cases.expect(Failure, withoutADriver().logged({"no_bar"}), "Above 4G");
    cases.expect(Failure, TestMachine().logged({"no_power_cable", "init_failed"}), "power cables");
    cases.expect(Ok, TestMachine().status(DeviceStatus::Ok).card("driver.events"_key, QStringList{"no_bar"}));

    cases.ofRule("setup.kernel_driver");
    cases.expect(Failure, TestMachine().logged({"init_failed", "needs_open_module"}),
                 "needs the open kernel modules, and RmInitAdapter failed");
    cases.expect(Failure, withoutADriver().card("driver.last_branch"_key, "580").logged({"needs_closed_module"}),
                 "580 branch");
    cases.expect(Failure, withoutADriver().logged({"legacy_card 470"}), "(470)");
    cases.expect(Failure, TestMachine().logged({"init_failed 0x62:0x65:1"}), "0x62:0x65");
    cases.expect(Failure, TestMachine().logged({"init_failed", "no_firmware"}), "firmware package");
    cases.expect(Ok,
                 TestMachine()
                     .card("driver.kernel"_key, "nvidia")
                     .logged({"no_firmware", "unsigned_module", "legacy_card 470"}));
    cases.expect(Failure, withoutADriver().logged({"unsigned_module"}), "mokutil");
    cases.expect(Failure, withoutADriver().host("host.secure_boot"_key, true), "Secure Boot is on");
    cases.expect(Failure,
                 withoutADriver().host("host.secure_boot"_key, true).card("driver.module_installed"_key, false),
                 "not installed for the running kernel");
    cases.expect(Failure,
                 withoutADriver()
                     .host("host.secure_boot"_key, true)
                     .host("host.signed_modules_only"_key, false)
                     .card("driver.module_installed"_key, true),
                 "modprobe.d");
    cases.expect(Failure, withoutADriver().card("compute.capability"_key, "12.0"), "open kernel modules");
    cases.expect(Failure, withoutADriver().card("vendor"_key, "AMD").logged({"kept_off nomodeset"}), "nomodeset");

    cases.ofRule("setup.device_node");
    const auto withoutAccess = [] {
        return TestMachine()
            .backend("nvml", BackendState::Failed, Cause::UnknownError)
            .card("driver.access"_key, "withheld");
    };
    cases.expect(Failure, withoutAccess().host("host.container"_key, true), "restart the container");
    cases.expect(Info, withoutAccess());
    const auto withoutCuda = [] {
        return TestMachine()
            .backend("cuda", BackendState::Failed, Cause::UnknownCudaError)
            .card("driver.access"_key, "granted");
    };
    cases.expect(Failure, withoutCuda().card("driver.uvm_node"_key, false), "nvidia-modprobe -u -c 0");
    cases.expect(Ok, withoutCuda().card("driver.uvm_node"_key, true));

    cases.ofRule("setup.fabric_manager");
    cases.expect(Failure, TestMachine().card("fabric.state"_key, "in progress"), "nvidia-fabricmanager");
    cases.expect(Ok, TestMachine().card("fabric.state"_key, "in progress").card("cuda.index"_key, 0));
    cases.expect(Ok, TestMachine().card("fabric.state"_key, "completed"));

    cases.ofRule("setup.runtime");
    const auto unlistedRadeon = [] {
        return TestMachine().card("vendor"_key, "AMD").cardLacks("hip.index"_key, someMessage, Cause::NotListed);
    };
    cases.expect(Failure, unlistedRadeon().card("driver.events"_key, QStringList{"no_atomics"}), "another slot");
    cases.expect(Warning, unlistedRadeon().cardLacks("amd.kfd_node"_key, someMessage, Cause::NotListed), "atomics");

    cases.ofRule("software.toolkit_driver");
    const auto volta
        = [] { return TestMachine().card("compute.capability"_key, "7.0").card("driver.last_branch"_key, "580"); };
    cases.expect(Warning, volta().installed("CUDA Toolkit", "13.0", "/a"),
                 "start. Use CUDA 12.4; a newer driver would not");
    cases.expect(Warning, volta().card("driver.cuda_version"_key, "11.4").installed("CUDA Toolkit", "12.4", "/a"),
                 "up to the 580 branch");
}

void addDriverCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("driver.recovery");
    cases.expect(Ok, TestMachine().card("nvidia.recovery_action"_key, "none"));
    cases.expect(Failure, TestMachine().card("nvidia.recovery_action"_key, "reset"), "asks for a reset");
    cases.expect(Failure, TestMachine().card("nvidia.recovery_action"_key, "reboot"), "reboot");
    cases.expect(Warning, TestMachine().card("nvidia.recovery_action"_key, "drain P2P"));

    cases.ofRule("driver.readings");
    const auto withoutAFan = [] {
        return TestMachine().status(DeviceStatus::Ok).cardLacks("fan.speed"_key, someMessage, Cause::UnknownError);
    };
    cases.expect(Info, withoutAFan(), "fan");
    cases.expect(Warning, withoutAFan().cardLacks("power.draw"_key, someMessage, Cause::UnknownError), "power, fan");
    cases.expect(Ok,
                 TestMachine()
                     .status(DeviceStatus::Ok)
                     .cardLacks("fan.speed"_key, someMessage)
                     .card("temperature.core"_key, 40));

    cases.ofRule("driver.inforom");
    cases.expect(Warning, TestMachine().card("nvml.inforom_valid"_key, false), "corrupted");
    cases.expect(Ok, TestMachine().card("nvml.inforom_valid"_key, true));

    cases.ofRule("driver.xid");
    const auto withXids = [](const QStringList& numbers) { return TestMachine().card("nvidia.xids"_key, numbers); };
    cases.expect(Info, withXids({"8", "32", "68", "69"}), "Restart the program");
    for (const QString& number : QStringList{"62", "109", "143", "158"})
        cases.expect(Failure, withXids({"13", number}), "nvidia-smi -r");
    for (const QString& number : QStringList{"171", "172"})
        cases.expect(Failure, withXids({number}), "uncorrectable");
    cases.expect(Warning, withXids({"62"}).card("nvidia.recovery_action"_key, "none"), "asks for none now");
    cases.expect(Failure, withXids({"154"}).card("nvidia.logged_recovery"_key, "reboot"), "changed to reboot");
    cases.expect(Info, withXids({"154"}).card("nvidia.logged_recovery"_key, "none"));
    cases.expect(Warning, withXids({"999"}), "does not explain it");
    cases.expect(Warning, withXids({}).card("nvidia.earlier_xids"_key, QStringList{"79"}), "before the last boot");

    cases.ofRule("driver.log");
    const auto withEvents = [](const QStringList& events) {
        return TestMachine().status(DeviceStatus::Ok).card("driver.events"_key, events);
    };
    cases.expect(Ok, withEvents({"no_firmware"}));
    cases.expect(Info, withEvents({"hang at 1 s"}));
    cases.expect(Warning, withEvents({"hang", "reset"}), "had to reset");
    cases.expect(Failure, withEvents({"reset", "reset_failed"}), "Reboot");
    cases.expect(Warning, withEvents({}).card("driver.earlier_events"_key, QStringList{"reset_failed"}),
                 "before the last boot");

    cases.ofRule("memory.ecc");
    cases.expect(Failure, TestMachine().card("ecc.uncorrected"_key, 0).card("ecc.sram_threshold_exceeded"_key, true),
                 "qualifies for an RMA");
    cases.expect(Failure, TestMachine().card("ecc.unrepairable"_key, true));
    cases.expect(Warning, TestMachine().card("ecc.repair_pending"_key, true));
}

void addModeCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("mode.compute");
    cases.expect(Warning, TestMachine().card("compute.mode"_key, "prohibited"), "no program may compute");
    cases.expect(Ok, TestMachine().card("compute.mode"_key, "exclusive process"));

    cases.ofRule("mode.mig");
    cases.expect(Warning, TestMachine().status(DeviceStatus::Ok).card("mig.enabled"_key, true), "no instance");
    cases.expect(Ok, TestMachine().card("mig.enabled"_key, true).withASlice());
    cases.expectNoFinding(TestMachine().card("mig.enabled"_key, false));

    cases.ofRule("mode.license");
    cases.expect(Ok, TestMachine().card("vgpu.license"_key, "licensed"));
    cases.expect(Warning, TestMachine().card("vgpu.license"_key, "unlicensed"), "restricted");
    cases.expect(Info, TestMachine().card("vgpu.license"_key, "unlicensed").host("host.uptime"_key, 60));
    cases.expect(
        Info, TestMachine().card("vgpu.license"_key, "unlicensed").card("driver.virtualization"_key, "pass-through"));

    cases.ofRule("nvlink.links");
    const auto withLinks = [](qsizetype links) {
        return TestMachine()
            .card("nvlink.peers"_key, QStringList(links, "switch"))
            .card("nvlink.inactive"_key, 18 - links);
    };
    cases.expect(Warning, withLinks(17).twin("nvlink.peers"_key, QStringList(18, "switch")),
                 "17, where identical cards have 18");
    cases.expect(Ok, withLinks(8).twin("nvlink.peers"_key, QStringList(8, "switch")));
    cases.expect(Info, withLinks(18).card("nvlink.recoveries"_key, 1));
    cases.expectNoFinding(withLinks(0));

    cases.ofRule("nvlink.fabric");
    cases.expect(Ok, TestMachine().card("fabric.faults"_key, QStringList{}));
    cases.expect(Warning, TestMachine().card("fabric.faults"_key, QStringList{"degraded bandwidth"}));
    cases.expect(Failure, TestMachine().card("fabric.faults"_key, QStringList{"unhealthy route"}));
}

void addFalseAlarmCases(RuleCases& cases)
{
    using enum health::Severity;
    cases.ofRule("heat.temperature");
    cases.expect(Ok, inALaptop().card("temperature.core"_key, 87).card("temperature.slowdown"_key, 89));
    cases.expect(Warning, inALaptop().card("temperature.core"_key, 91).card("temperature.slowdown"_key, 89));
    cases.expect(Ok, inALaptop().card("temperature.core"_key, 88));
    cases.expect(Ok, TestMachine().card("laptop"_key, true).card("temperature.core"_key, 88));
    cases.expect(Ok,
                 TestMachine()
                     .card("name"_key, "GeForce GTX 1060")
                     .cardLacks("fan.speed"_key, "N/A")
                     .card("temperature.core"_key, 88));
    cases.expect(Warning,
                 TestMachine().card("name"_key, "Navi 31 [Radeon RX 7900 XT/7900M]").card("temperature.core"_key, 91));
    cases.expect(
        Ok, TestMachine().card("vendor"_key, "AMD").card("integrated"_key, true).card("temperature.core"_key, 100));
    cases.expect(Ok,
                 TestMachine()
                     .card("temperature.core"_key, 88)
                     .card("temperature.target"_key, 88)
                     .card("temperature.slowdown"_key, 91));
    cases.expect(Warning, TestMachine().card("temperature.core"_key, 40).whenLastBusy("temperature.core"_key, 90));

    cases.ofRule("heat.slowdown");
    const QStringList byHardware{"hardware thermal slowdown"};
    const QStringList bySoftware{"software thermal slowdown"};
    cases.expect(Info, inALaptop().card("throttle.reasons"_key, byHardware));
    cases.expect(Warning,
                 inALaptop()
                     .card("throttle.reasons"_key, byHardware)
                     .measured("compute.fp32", 1)
                     .underLoad("throttle.reasons"_key, byHardware));
    cases.expect(Info,
                 inALaptop()
                     .card("throttle.reasons"_key, bySoftware)
                     .measured("compute.fp32", 1)
                     .underLoad("throttle.reasons"_key, bySoftware));
    cases.expect(Info,
                 TestMachine()
                     .card("throttle.reasons"_key, bySoftware)
                     .card("temperature.core"_key, 83)
                     .card("temperature.target"_key, 83));
    cases.expect(Warning,
                 TestMachine()
                     .card("throttle.reasons"_key, bySoftware)
                     .card("temperature.core"_key, 55)
                     .card("temperature.target"_key, 83)
                     .card("load.core"_key, 1));
    cases.expect(Ok, TestMachine().card("throttle.reasons"_key, QStringList{"reason 0x200", "reason 0x400"}));

    cases.ofRule("pcie.link");
    const auto busyOn = [](TestMachine machine, int lanes) {
        return machine.card("pcie.generation"_key, 4)
            .card("pcie.width"_key, lanes)
            .card("load.core"_key, 1)
            .card("performance.state"_key, "P0");
    };
    const TestMachine desktop = TestMachine().card("pcie.wired_width"_key, 16);
    cases.expect(Warning, busyOn(desktop, 8), "Reseat");
    cases.expect(Ok, busyOn(TestMachine().card("pcie.wired_width"_key, 8), 8));
    cases.expect(Info, busyOn(inALaptop(), 4), "Laptops");
    cases.expect(Info, busyOn(TestMachine(desktop).card("driver.virtualization"_key, "pass-through"), 8),
                 "virtual machine");
    cases.expect(Info, busyOn(TestMachine(desktop).card("pci.address"_key, "0000:00:1e.0"), 8), "virtual machine");
    const TestMachine unknownBoard = TestMachine().cardLacks("pcie.wired_width"_key, someMessage);
    cases.expect(Info, busyOn(unknownBoard, 8), "data sheet");
    cases.expect(Warning, busyOn(unknownBoard, 1));
    const auto restingAt = [&](int generation, int lanes) {
        return TestMachine(desktop)
            .card("pcie.generation"_key, generation)
            .card("pcie.width"_key, lanes)
            .whenLastBusy("pcie.generation"_key, 4)
            .whenLastBusy("pcie.width"_key, 4);
    };
    cases.expect(Warning, restingAt(1, 4), "PCIe 4 ×4");
    cases.expect(Ok, restingAt(4, 16));
}

} // namespace

void addStatedFaultCases(RuleCases& cases)
{
    addMachineCases(cases);
    addCauseCases(cases);
    addDriverCases(cases);
    addModeCases(cases);
    addFalseAlarmCases(cases);
}

} // namespace dieshot::test
