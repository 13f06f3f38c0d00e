// What the fields of rocm-smi and amd-smi mean, and their JSON.
#include "core/importers/amd_smi.h"

#include "core/importers/tools.h"
#include "core/importers/values.h"
#include "core/model/vendors.h"

namespace dieshot::importers {
namespace {

void takeUniqueId(const Transcriber& out, const QString& text)
{
    static const QRegularExpression digits("^0x[0-9a-fA-F]+$"); // People often blank out a part of it.
    if (text.contains(digits))
        out.put("uuid"_key, vendor::amdUuid(text.mid(2)));
}

// clang-format off
void addRocmSmiCard(Transcript& transcript, const Field& card, const QString& driver)
{
    const Transcriber out = transcript.addCard(card, vendor::amd);
    out.take({
        {"name"_key, "Device Name|Card Series"},
        {"serial"_key, "Serial Number"},
        {"vbios.version"_key, "VBIOS version"},
        {"numa.node"_key, "(Topology) Numa Node"},
        {"amd.kfd_node"_key, "Node ID"},
        {"amd.performance_level"_key, "Performance Level"},
        {"amd.compute_partitioning"_key, "Compute Partition"},
        {"amd.memory_partitioning"_key, "Memory Partition"},
        {"memory.total"_key, "VRAM Total Memory (B)", "B"},
        {"memory.used"_key, "VRAM Total Used Memory (B)", "B"},
        {"memory.gtt_total"_key, "GTT Total Memory (B)", "B"},
        {"memory.gtt_used"_key, "GTT Total Used Memory (B)", "B"},
        {"memory.bar1_total"_key, "VIS_VRAM Total Memory (B)", "B"},
        {"memory.bar1_used"_key, "VIS_VRAM Total Used Memory (B)", "B"},
        {"memory.maker"_key, "GPU memory vendor"},
        {"load.core"_key, "GPU use (%)", "%"},
        {"load.memory"_key, "GPU Memory Read/Write Activity (%)|GPU memory use (%)", "%"},
        {"temperature.core"_key, "Temperature (Sensor edge) (C)", "C"},
        {"temperature.hotspot"_key, "Temperature (Sensor junction) (C)", "C"},
        {"temperature.memory"_key, "Temperature (Sensor memory) (C)|Temperature (Sensor mem) (C)", "C"},
        {"fan.speed"_key, "Fan speed (%)", "%"},
        {"fan.rpm"_key, "Fan RPM"},
        {"power.limit"_key, "Max Graphics Package Power (W)", "W"},
        {"power.draw"_key, "Average Graphics Package Power (W)|Current Socket Graphics Package Power (W)", "W"},
        {"power.voltage"_key, "Voltage (mV)", "mV"},
        {"compute.clock"_key, "sclk clock speed:"},
        {"memory.clock"_key, "mclk clock speed:"},
        {"pcie.replays"_key, "PCIe Replay Count"},
        {"amd.ras_corrected"_key, "Correctable Errors"},
        {"amd.ras_uncorrected"_key, "Uncorrectable Errors"},
    });
    if (card.textAt("Device Name|Card Series").startsWith(u"0x"))
        out.put("name"_key, unsupported("The tool gives an id in its place"));
    out.takeAddress("PCI Bus");
    out.takePciId("pci.vendor_id"_key, "Card Vendor");
    // Before there was a field for the subsystem, "Card model" held that.
    out.takePciId("pci.device_id"_key, card.find("Subsystem ID") ? QString("Device ID|Card Model") : QString("Device ID|GPU ID"));
    out.takePciId("pci.subsystem_id"_key, "Subsystem ID");
    out.putGfxTarget(card.textAt("GFX Version"));
    takeUniqueId(out, card.textAt("Unique ID"));
    if (!driver.isEmpty())
        out.put("driver.version"_key, valueIn(driver, Unit::Text));
}

} // namespace

/// `static`, `metric` and `list` each give some of these.
void addAmdSmiCard(Transcript& transcript, const Field& card)
{
    const Transcriber out = transcript.addCard(card, vendor::amd);
    out.take({
        {"name"_key, "asic>market_name|board>product_name"},
        {"serial"_key, "board>product_serial"},
        {"part_number"_key, "board>model_number"},
        {"vbios.version"_key, "vbios>part_number|ifwi>part_number"},
        {"driver.kernel"_key, "driver>name"},
        {"driver.version"_key, "driver>version"},
        {"numa.node"_key, "numa>node"},
        {"amd.compute_partitioning"_key, "partition>compute_partition"},
        {"amd.memory_partitioning"_key, "partition>memory_partition"},
        {"compute.units"_key, "asic>num_compute_units"},
        {"memory.total"_key, "vram>size|mem_usage>total_vram"},
        {"memory.bus_width"_key, "vram>bit_width"},
        {"memory.maker"_key, "vram>vendor"},
        {"pcie.max_width"_key, "bus>max_pcie_width"},
        {"power.limit"_key, "limit>socket_power|limit>ppt0>socket_power_limit"},
        {"power.min_limit"_key, "limit>min_power|limit>ppt0>min_power_limit"},
        {"power.max_limit"_key, "limit>max_power|limit>ppt0>max_power_limit"},
        {"temperature.slowdown"_key, "limit>slowdown_edge_temperature"},
        {"temperature.shutdown"_key, "limit>shutdown_edge_temperature"},
        {"temperature.hotspot_max"_key, "limit>slowdown_hotspot_temperature"},
        {"temperature.memory_max"_key, "limit>slowdown_vram_temperature"},
        {"memory.used"_key, "mem_usage>used_vram"},
        {"memory.free"_key, "mem_usage>free_vram"},
        {"memory.gtt_total"_key, "mem_usage>total_gtt"},
        {"memory.gtt_used"_key, "mem_usage>used_gtt"},
        {"load.core"_key, "usage>gfx_activity"},
        {"load.memory"_key, "usage>umc_activity"},
        {"power.draw"_key, "power>socket_power"},
        {"temperature.core"_key, "temperature>edge"},
        {"temperature.hotspot"_key, "temperature>hotspot"},
        {"temperature.memory"_key, "temperature>mem"},
        {"compute.clock"_key, "clock>gfx_0>clk"},
        {"memory.clock"_key, "clock>mem_0>clk"},
        {"fan.speed"_key, "fan>usage"},
        {"fan.rpm"_key, "fan>rpm"},
        {"pcie.replays"_key, "pcie>replay_count"},
        {"amd.ras_corrected"_key, "ecc>total_correctable_count"},
        {"amd.ras_uncorrected"_key, "ecc>total_uncorrectable_count"},
        {"amd.ras_deferred"_key, "ecc>total_deferred_count"},
    });
    // clang-format on
    if (const auto name = out.properties().text("name"_key))
        out.putName(*name);
    out.takeAddress("bus>bdf|bdf");
    out.takePciId("pci.vendor_id"_key, "asic>vendor_id");
    out.takePciId("pci.device_id"_key, "asic>device_id");
    out.takePciId("pci.subsystem_vendor_id"_key, "asic>subvendor_id");
    out.takePciId("pci.subsystem_id"_key, "asic>subsystem_id");
    out.putGfxTarget(card.textAt("asic>target_graphics_version"));
    takeUniqueId(out, card.textAt("asic>asic_serial"));
    if (card.textAt("driver>version").startsWith(u"Linux"))
        out.put("driver.version"_key, unsupported("The tool gives the kernel's banner in its place"));

    if (const Field* generation = card.find("bus>pcie_interface_version"))
        out.put("pcie.max_generation"_key, valueIn(QString(generation->text).remove("Gen "), Unit::Count));
    for (const Key& key : {"pcie.max_generation"_key, "pcie.max_width"_key}) {
        if (out.properties().number(key)
            && vendor::amdChipHasOwnSwitch(pciIdIn(card.textAt("asic>device_id")).value_or(0)))
            out.put(key, unsupported("The tool gives the link to the card's own bridge"));
    }
    const Field* caches = card.find("cache_info");
    for (const Field& cache : caches ? caches->children : QList<Field>()) {
        if (const QString level = cache.textAt("cache_level"); level == "2" || level == "3")
            out.put("cache.l" + level, valueIn(cache.textAt("cache_size"), Unit::Bytes));
    }
}

Transcript transcriptOfRocmCards(const QMap<uint, Field>& cards, const QString& driver)
{
    Transcript transcript{"rocm-smi"};
    transcript.checkNumbering(cards.keys());
    for (const Field& card : cards)
        addRocmSmiCard(transcript, card, driver);
    return transcript;
}

Attempt readRocmSmi(const Field& json)
{
    QMap<uint, Field> cards;
    for (const Field& member : json.children) {
        bool isNumbered = false;
        const uint number = member.name.mid(4).toUInt(&isNumbered);
        if (isNumbered && member.name.startsWith(u"card"))
            cards.insert(number, member);
    }
    if (cards.isEmpty())
        return std::nullopt;
    return transcriptOfRocmCards(cards, json.textAt("system>Driver version"));
}

Attempt readAmdSmi(const Field& json)
{
    const Field& list = json.find("gpu_data") ? *json.find("gpu_data") : json;
    const QList<Field> cards = list.find("gpu") ? QList{list} : list.children;
    if (cards.isEmpty() || !std::ranges::all_of(cards, [](const Field& card) {
            return card.name.isEmpty() && !card.textAt("gpu").isEmpty();
        }))
        return std::nullopt;
    Transcript transcript{"amd-smi"};
    QList<uint> numbers;
    for (const Field& card : cards) {
        addAmdSmiCard(transcript, card);
        numbers << card.textAt("gpu").toUInt();
    }
    transcript.checkNumbering(numbers);
    return transcript;
}

} // namespace dieshot::importers
