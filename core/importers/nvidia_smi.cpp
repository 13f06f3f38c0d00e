// What nvidia-smi's fields mean. Each is spelt as in XML, then in text, then in CSV.
#include "core/importers/nvidia_smi.h"

#include "core/cards/condition.h"
#include "core/importers/values.h"
#include "core/model/vendors.h"

namespace dieshot::importers {
namespace {

// clang-format off
void takeFacts(const Transcriber& out)
{
    out.take({
        {"architecture"_key, "product_architecture|Product Architecture"},
        {"uuid"_key, "uuid|GPU UUID|gpu_uuid"},
        {"serial"_key, "serial|Serial Number|gpu_serial"},
        {"part_number"_key, "board_part_number|Board Part Number"},
        {"vbios.version"_key, "vbios_version|VBIOS Version"},
        {"compute.capability"_key, "compute_cap"},
        {"multi_gpu_board"_key, "multigpu_board|MultiGPU Board"},
        {"nvml.index"_key, "index"},
        {"nvml.inforom_version"_key, "inforom_version>img_version|Inforom Version>Image Version|inforom.img"},
        {"nvml.gsp_version"_key, "gsp_firmware_version|GSP Firmware Version"},
        {"nvml.module_id"_key, "gpu_module_id|platformInfo>module_id|Module ID|Platform Info>Module Id|platform.module_id"},
        {"driver.persistence"_key, "persistence_mode|Persistence Mode"},
        {"mig.enabled"_key, "mig_mode>current_mig|MIG Mode>Current|mig.mode.current"},
        {"mig.pending"_key, "mig_mode>pending_mig|MIG Mode>Pending|mig.mode.pending"},
        {"ecc.enabled"_key, "ecc_mode>current_ecc|ECC Mode>Current|ecc.mode.current"},
        {"ecc.pending"_key, "ecc_mode>pending_ecc|ECC Mode>Pending|ecc.mode.pending"},
        {"compute.max_clock"_key, "max_clocks>sm_clock|Max Clocks>SM|clocks.max.sm|clocks.max.graphics"},
        {"memory.max_clock"_key, "max_clocks>mem_clock|Max Clocks>Memory|clocks.max.memory"},
        {"pcie.max_generation"_key, "pci>pci_gpu_link_info>pcie_gen>max_link_gen|PCI>GPU Link Info>PCIe Generation>Max|pcie.link.gen.max"},
        {"pcie.card_generation"_key, "pci>pci_gpu_link_info>pcie_gen>max_device_link_gen|PCI>GPU Link Info>PCIe Generation>Device Max|pcie.link.gen.gpumax"},
        {"pcie.slot_generation"_key, "pci>pci_gpu_link_info>pcie_gen>max_host_link_gen|PCI>GPU Link Info>PCIe Generation>Host Max|pcie.link.gen.hostmax"},
        {"pcie.max_width"_key, "pci>pci_gpu_link_info>link_widths>max_link_width|PCI>GPU Link Info>Link Width>Max|pcie.link.width.max"},
        {"power.limit"_key, "gpu_power_readings>current_power_limit|gpu_power_readings>gpu_ceiling_power_limit>current_power_limit|power_readings>enforced_power_limit|power_readings>power_limit"
                            "|GPU Power Readings>Current Power Limit|GPU Power Readings>GPU Ceiling Power Limit>Current Power Limit|Power Readings>Enforced Power Limit|Power Readings>Power Limit"
                            "|enforced.power.limit|power.limit"},
        {"power.default_limit"_key, "gpu_power_readings>default_power_limit|power_readings>default_power_limit|GPU Power Readings>Default Power Limit"
                                    "|GPU Power Readings>GPU Ceiling Power Limit>Default Power Limit|Power Readings>Default Power Limit|power.default_limit"},
        {"power.min_limit"_key, "gpu_power_readings>min_power_limit|power_readings>min_power_limit|GPU Power Readings>Min Power Limit|Power Readings>Min Power Limit|power.min_limit"},
        {"power.max_limit"_key, "gpu_power_readings>max_power_limit|power_readings>max_power_limit|GPU Power Readings>Max Power Limit|Power Readings>Max Power Limit|power.max_limit"},
        {"temperature.shutdown"_key, "temperature>gpu_temp_max_threshold|Temperature>GPU Shutdown Temp"},
        {"temperature.slowdown"_key, "temperature>gpu_temp_slow_threshold|Temperature>GPU Slowdown Temp"},
        {"temperature.max_operating"_key, "temperature>gpu_temp_max_gpu_threshold|Temperature>GPU Max Operating Temp"},
        {"temperature.target"_key, "temperature>gpu_target_temperature|Temperature>GPU Target Temperature|Temperature>GPU Target Temperature Specification"},
        {"temperature.memory_max"_key, "temperature>gpu_temp_max_mem_threshold|Temperature>Memory Max Operating Temp"},
        {"temperature.shutdown_margin"_key, "temperature>gpu_temp_max_tlimit_threshold|Temperature>GPU Shutdown T.Limit Temp"},
        {"temperature.slowdown_margin"_key, "temperature>gpu_temp_slow_tlimit_threshold|Temperature>GPU Slowdown T.Limit Temp"},
    });
}

void takeMemory(const Transcriber& out)
{
    out.take({
        {"memory.total"_key, "fb_memory_usage>total|FB Memory Usage>Total|Shared FB Memory Usage>Total|memory.total"},
        {"memory.used"_key, "fb_memory_usage>used|FB Memory Usage>Used|Shared FB Memory Usage>Used|memory.used"},
        {"memory.free"_key, "fb_memory_usage>free|FB Memory Usage>Free|Shared FB Memory Usage>Free|memory.free"},
        {"memory.reserved"_key, "fb_memory_usage>reserved|FB Memory Usage>Reserved|Shared FB Memory Usage>Reserved|memory.reserved"},
        {"memory.bar1_total"_key, "bar1_memory_usage>total|BAR1 Memory Usage>Total|Shared BAR1 Memory>Total"},
        {"memory.bar1_used"_key, "bar1_memory_usage>used|BAR1 Memory Usage>Used|Shared BAR1 Memory>Used"},
    });
}

void takeState(const Transcriber& out)
{
    out.take({
        {"load.core"_key, "utilization>gpu_util|Utilization>GPU|utilization.gpu"},
        {"load.memory"_key, "utilization>memory_util|Utilization>Memory|utilization.memory"},
        {"load.encoder"_key, "utilization>encoder_util|Utilization>Encoder|utilization.encoder"},
        {"load.decoder"_key, "utilization>decoder_util|Utilization>Decoder|utilization.decoder"},
        {"display.active"_key, "display_active|Display Active"},
        {"performance.state"_key, "performance_state|Performance State|pstate"},
        {"fan.speed"_key, "fan_speed|Fan Speed|fan.speed"},
        {"temperature.core"_key, "temperature>gpu_temp|Temperature>GPU Current Temp|Temperature>Gpu|temperature.gpu", "C"},
        {"temperature.memory"_key, "temperature>memory_temp|Temperature>Memory Current Temp|temperature.memory", "C"},
        {"temperature.margin"_key, "temperature>gpu_temp_tlimit|Temperature>GPU T.Limit Temp|temperature.gpu.tlimit", "C"},
        {"power.draw"_key, "gpu_power_readings>power_draw|gpu_power_readings>average_power_draw|gpu_power_readings>instant_power_draw|power_readings>power_draw"
                           "|GPU Power Readings>Power Draw|GPU Power Readings>Average Power Draw|GPU Power Readings>Instantaneous Power Draw|Power Readings>Power Draw"
                           "|power.draw|power.draw.average|power.draw.instant"},
        {"power.voltage"_key, "voltage>graphics_volt|Voltage>Graphics"},
        {"compute.clock"_key, "clocks>sm_clock|Clocks>SM|clocks.current.sm|clocks.current.graphics"},
        {"memory.clock"_key, "clocks>mem_clock|Clocks>Memory|clocks.current.memory"},
        {"video.clock"_key, "clocks>video_clock|Clocks>Video|clocks.current.video"},
        {"pcie.generation"_key, "pci>pci_gpu_link_info>pcie_gen>current_link_gen|PCI>GPU Link Info>PCIe Generation>Current|pcie.link.gen.current"},
        {"pcie.width"_key, "pci>pci_gpu_link_info>link_widths>current_link_width|PCI>GPU Link Info>Link Width>Current|pcie.link.width.current"},
        {"pcie.sent"_key, "pci>tx_util|PCI>Tx Throughput"},
        {"pcie.received"_key, "pci>rx_util|PCI>Rx Throughput"},
        {"pcie.replays"_key, "pci>replay_counter|PCI>Replays Since Reset"},
        {"retired_pages.corrected"_key, "retired_pages>multiple_single_bit_retirement>retired_count|Retired Pages>Single Bit ECC|retired_pages.single_bit_ecc.count"},
        {"retired_pages.uncorrected"_key, "retired_pages>double_bit_retirement>retired_count|Retired Pages>Double Bit ECC|retired_pages.double_bit.count"},
        {"retired_pages.pending"_key, "retired_pages>pending_retirement|retired_pages>pending_blacklist|Retired Pages>Pending Page Blacklist|Retired Pages>Pending|retired_pages.pending"},
        {"remapped_rows.corrected"_key, "remapped_rows>remapped_row_corr|Remapped Rows>Correctable Error|remapped_rows.correctable"},
        {"remapped_rows.uncorrected"_key, "remapped_rows>remapped_row_unc|Remapped Rows>Uncorrectable Error|remapped_rows.uncorrectable"},
        {"remapped_rows.pending"_key, "remapped_rows>remapped_row_pending|Remapped Rows>Pending|remapped_rows.pending"},
        {"remapped_rows.failed"_key, "remapped_rows>remapped_row_failure|Remapped Rows>Remapping Failure Occurred|remapped_rows.failure"},
        {"ecc.corrected"_key, "ecc_errors>volatile>single_bit>total|ECC Errors>Volatile>Single Bit>Total|ecc.errors.corrected.volatile.total"},
        {"ecc.uncorrected"_key, "ecc_errors>volatile>double_bit>total|ECC Errors>Volatile>Double Bit>Total|ecc.errors.uncorrected.volatile.total"},
        {"ecc.corrected_lifetime"_key, "ecc_errors>aggregate>single_bit>total|ECC Errors>Aggregate>Single Bit>Total|ecc.errors.corrected.aggregate.total"},
        {"ecc.uncorrected_lifetime"_key, "ecc_errors>aggregate>double_bit>total|ECC Errors>Aggregate>Double Bit>Total|ecc.errors.uncorrected.aggregate.total"},
    });
}
// clang-format on

void takeThrottleReasons(const Transcriber& out, const Field& gpu)
{
    // The reasons stand in the order of NVML's bits.
    static const QStringList reasons{"idle",      "applicationsclock", "swpowercap",   "hwslowdown",  "syncboost",
                                     "swthermal", "hwthermal",         "hwpowerbrake", "displayclock"};
    const Field* group
        = gpu.find("clocks_event_reasons|clocks_throttle_reasons|Clocks Event Reasons|Clocks Throttle Reasons");
    if (!group)
        return;
    bool isKnown = false;
    quint64 bits = group->textAt("active").toULongLong(&isKnown, 16);
    QList<Field> flags = group->children;
    for (const Field& flag : group->children)
        flags << flag.children;
    int answered = 0;
    for (const Field& flag : std::as_const(flags)) {
        const QString name = flag.name.toLower().remove(u' ').remove(u'_');
        answered += flag.text.endsWith(u"Active") ? 1 : 0;
        for (unsigned bit = 0; flag.text == "Active" && bit < reasons.size(); ++bit)
            bits |= name.contains(reasons[bit]) ? 1U << bit : 0;
    }
    constexpr int flagsOfTheOldestDriver = 4; // A query for fewer cannot say that nothing holds the card back.
    if (isKnown || bits != 0 || answered >= flagsOfTheOldestDriver)
        out.put("throttle.reasons"_key, vendor::nvidiaThrottleReasons(bits));
}

/// One word holds the device's id above the vendor's.
void takeIds(const Transcriber& out, const Field& gpu)
{
    const quint32 ids = gpu.textAt("pci>pci_device_id|PCI>Device Id|pci.device_id").toUInt(nullptr, 16);
    if (vendor::withPciId(ids & 0xffffU) != vendor::nvidia)
        return;
    out.put("pci.vendor_id"_key, pciIdText(ids));
    out.put("pci.device_id"_key, pciIdText(ids >> 16U));
    if (const quint32 subsystem
        = gpu.textAt("pci>pci_sub_system_id|PCI>Sub System Id|pci.sub_device_id").toUInt(nullptr, 16)) {
        out.put("pci.subsystem_vendor_id"_key, pciIdText(subsystem));
        out.put("pci.subsystem_id"_key, pciIdText(subsystem >> 16U));
    }
}

/// Records the card's modes in the words that the nvml backend uses.
void takeModes(const Transcriber& out, const Field& gpu)
{
    for (const auto& [key, paths] :
         {std::pair<Key, QString>{"compute.mode"_key, "compute_mode|Compute Mode"},
          {"driver.virtualization"_key,
           "gpu_virtualization_mode>virtualization_mode|GPU Virtualization Mode>Virtualization Mode"}}) {
        if (const Field* mode = gpu.find(paths)) {
            const QString word = mode->text.toLower().replace(u'_', u' ');
            static const QMap<QString, QString> ours{
                {"vgpu", "vGPU guest"}, {"host vgpu", "vGPU host"}, {"host vsga", "vSGA host"}};
            out.put(key, absenceIn(word) ? valueIn(mode->text, Unit::Text) : ours.value(word, word));
        }
    }
    if (const QList<qint64> minor = numbersIn(gpu.textAt("minor_number|Minor Number")); minor.size() == 1)
        out.put("driver.device_node"_key, QString("/dev/nvidia%1").arg(minor.first()));
}

QList<Process> processesIn(const Field& list, const QString& source)
{
    QList<Process> processes;
    for (const Field& entry : list.childrenNamed("process_info") + list.childrenNamed("Process ID")) {
        Process& process
            = processes.emplace_back(Process{(entry.find("pid") ? entry.textAt("pid") : entry.text).toLongLong(), {}});
        const Transcriber out(entry, process.properties, source);
        out.take({{"process.memory"_key, "used_memory|Used GPU Memory"}});
        // A process's folders and arguments may tell of the user.
        static const QRegularExpression folders(R"(^.*[/\\])");
        out.put("process.name"_key,
                valueIn(entry.textAt("process_name|Name").section(" -", 0, 0).remove(folders), Unit::Text));
        const QString type = entry.textAt("type");
        QStringList kinds{type.contains(u'C') ? QString("compute") : QString(),
                          type.contains(u'G') ? QString("graphics") : QString()};
        kinds.removeAll(QString());
        out.put("process.kind"_key, valueIn(kinds.join(" and "), Unit::Text));
    }
    return processes;
}

void addSlices(Transcript& transcript, const Field& gpu)
{
    const Field* list = gpu.find("mig_devices");
    const QList<Field> slices = list ? list->childrenNamed("mig_device") : gpu.childrenNamed("MIG Device");
    Properties& properties = transcript.devices.last().properties;
    const bool wouldListThem = list || (gpu.find("Product Name") && gpu.find("Processes"));
    if (slices.isEmpty() && wouldListThem && properties.flag("mig.enabled"_key) == true)
        Recorder(properties, transcript.tool).value("partition.count"_key, 0);
    for (const Field& slice : slices) {
        const Transcriber out = transcript.addCard(slice, vendor::nvidia);
        out.take({{"mig.gpu_instance"_key, "gpu_instance_id|GPU Instance ID"},
                  {"mig.compute_instance"_key, "compute_instance_id|Compute Instance ID"},
                  {"compute.units"_key,
                   "device_attributes>shared>multiprocessor_count|Device Attributes>Shared>Multiprocessor count"},
                  {"compute.copy_engines"_key,
                   "device_attributes>shared>copy_engine_count|Device Attributes>Shared>Copy Engine count"}});
        takeMemory(out);
        out.take({{"uuid"_key, "uuid"}});
        out.put("name"_key,
                slice.find("profile") ? "MIG " + slice.textAt("profile") : "MIG device " + slice.textAt("index"));
        transcript.devices.last().kind = DeviceKind::Partition;
    }
}

} // namespace

void addNvidiaSmiGpu(Transcript& transcript, const Field& gpu, const Field& log)
{
    const Transcriber out = transcript.addCard(gpu, vendor::nvidia);
    if (const Field* name = gpu.find("product_name|Product Name|name|gpu_name"))
        out.putName(name->text);
    out.putAddress(PciAddress::parse(gpu.text));
    out.takeAddress("pci>pci_bus_id|PCI>Bus Id|pci.bus_id|gpu_bus_id");
    for (const auto& [key, paths] :
         {std::pair<Key, QString>{"driver.version"_key, "driver_version|Driver Version|kmd_version|KMD Version"},
          {"driver.cuda_version"_key, "cuda_version|CUDA Version|CUDA UMD Version"}}) {
        if (const Field* version = log.find(paths)) // A note that the field is deprecated may follow.
            out.put(key, valueIn(version->text.section(" [", 0, 0), Unit::Text));
    }
    takeFacts(out);
    takeIds(out, gpu);
    takeModes(out, gpu);
    takeMemory(out);
    takeState(out);
    takeThrottleReasons(out, gpu);
    takeNvidiaSmiHealth(out, gpu);
    if (const Field* list = gpu.find("processes")) {
        const auto why = list->text.isEmpty() ? std::nullopt : absenceIn(list->text);
        transcript.devices.last().processes = processesIn(*list, transcript.tool);
        out.put("processes.count"_key,
                why ? std::unexpected(*why) : Maybe<Value>(transcript.devices.last().processes.size()));
    }
    const auto stated = lossStatedIn(gpu);
    if (const auto loss = stated ? stated : signOfLoss(out.properties()))
        out.putStatus(DeviceStatus::Lost, loss->detail, loss->cause);
    addSlices(transcript, gpu);
}

QDateTime nvidiaSmiTime(const Field& log)
{
    const QString text = log.textAt("timestamp").simplified();
    if (text.isEmpty())
        return {};
    const QDateTime plain = QLocale::c().toDateTime(text, "ddd MMM d HH:mm:ss yyyy");
    return plain.isValid() ? plain : QLocale::c().toDateTime(text.section(u'.', 0, 0), "yyyy/MM/dd HH:mm:ss");
}

Transcript nvidiaSmiTranscript(const Field& log, const QList<Field>& gpus, bool hasItsEnding)
{
    Transcript transcript{.tool = "nvidia-smi", .takenAt = nvidiaSmiTime(log)};
    for (const Field& gpu : gpus)
        addNvidiaSmiGpu(transcript, gpu, log);
    transcript.checkEnd(log.textAt("attached_gpus|Attached GPUs"), gpus.size(), hasItsEnding);
    if (const int announced = log.textAt("attached_gpus|Attached GPUs").toInt(); announced > 0)
        Recorder(transcript.host, transcript.tool).value("host.announced_cards"_key, announced);
    return transcript;
}

} // namespace dieshot::importers
