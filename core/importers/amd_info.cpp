#include "core/importers/tools.h"
#include "core/importers/values.h"
#include "core/model/vendors.h"

namespace dieshot::importers {
namespace {

// clang-format off
void addAgent(Transcript& transcript, const Field& agent)
{
    const Transcriber out = transcript.addCard(agent, vendor::amd);
    out.take({
        {"name"_key, "Marketing Name"},
        {"uuid"_key, "Uuid"},
        {"amd.kfd_node"_key, "Node"},
        {"compute.units"_key, "Compute Unit"},
        {"compute.max_clock"_key, "Max Clock Freq. (MHz)", "MHz"},
        {"compute.warp_size"_key, "Wavefront Size"},
        {"cache.l1"_key, "L1"},
        {"cache.l2"_key, "L2"},
        {"cache.l3"_key, "L3"},
        {"cache.line_size"_key, "Cacheline Size", "B"},
        {"limits.threads_per_block"_key, "Workgroup Max Size"},
        {"limits.threads_per_unit"_key, "Max Work-item Per CU"},
    });
    out.putGfxTarget(agent.textAt("Name"));
    out.takePciId("pci.device_id"_key, "Chip ID", BareId::Decimal);
    const quint32 place = agent.textAt("BDFID").toUInt();
    out.putAddress(PciAddress{0, place >> 8U, place >> 3U & 31U, place & 7U});

    // Several pools describe the same memory.
    QString segment;
    for (const Field& line : agent.children) {
        const Key key = segment.startsWith(u"GLOBAL") ? "memory.total"_key : "memory.shared_per_block"_key;
        if (line.name == "Segment")
            segment = line.text;
        else if (line.name == "Size" && !segment.isEmpty() && !out.properties().contains(key))
            out.put(key, valueIn(line.text, Unit::Bytes));
    }
}

void addHipDevice(Transcript& transcript, const Field& device)
{
    const QString target = device.textAt("gcnArchName");
    const Transcriber out = transcript.addCard(device, target.startsWith(u"gfx") ? vendor::amd : QString());
    // Total and free memory are left out, since it rounds them to 10 MiB.
    out.take({
        {"name"_key, "Name"},
        {"hip.multiprocessors"_key, "multiProcessorCount"},
        {"hip.threads_per_multiprocessor"_key, "maxThreadsPerMultiProcessor"},
        {"hip.instruction_clock"_key, "clockInstructionRate"},
        {"hip.version_major"_key, "major"},
        {"hip.version_minor"_key, "minor"},
        {"hip.large_bar"_key, "isLargeBar"},
        {"hip.asic_revision"_key, "asicRevision"},
        {"hip.integrated"_key, "isIntegrated"},
        {"multi_gpu_board"_key, "isMultiGpuBoard"},
        {"compute.max_clock"_key, "clockRate"},
        {"compute.warp_size"_key, "warpSize"},
        {"compute.concurrent_kernels"_key, "concurrentKernels"},
        {"memory.max_clock"_key, "memoryClockRate"},
        {"memory.bus_width"_key, "memoryBusWidth"},
        {"memory.constant"_key, "totalConstMem", "B"},
        {"memory.shared_per_block"_key, "sharedMemPerBlock"},
        {"memory.shared_per_unit"_key, "maxSharedMemoryPerMultiProcessor"},
        {"memory.registers_per_block"_key, "regsPerBlock"},
        {"memory.host_mapping"_key, "canMapHostMemory"},
        {"cache.l2"_key, "l2CacheSize", "B"},
        {"limits.threads_per_block"_key, "maxThreadsPerBlock"},
        {"limits.block_x"_key, "maxThreadsDim.x"},
        {"limits.block_y"_key, "maxThreadsDim.y"},
        {"limits.block_z"_key, "maxThreadsDim.z"},
        {"limits.grid_x"_key, "maxGridSize.x"},
        {"limits.grid_y"_key, "maxGridSize.y"},
        {"limits.grid_z"_key, "maxGridSize.z"},
        {"texture.1d.width"_key, "maxTexture1D"},
        {"texture.2d.width"_key, "maxTexture2D.width"},
        {"texture.2d.height"_key, "maxTexture2D.height"},
        {"texture.3d.width"_key, "maxTexture3D.width"},
        {"texture.3d.height"_key, "maxTexture3D.height"},
        {"texture.3d.depth"_key, "maxTexture3D.depth"},
    });
    out.putGfxTarget(target);
    if (target.contains(u':'))
        out.put("hip.target_features"_key, target.split(u':').mid(1));
    if (!target.isEmpty() && !vendor::amdRuntimeCountsPairs(target))
        out.take({{"compute.units"_key, "multiProcessorCount"}});
    out.putAddress(PciAddress{device.textAt("pciDomainID").toUInt(), device.textAt("pciBusID").toUInt(), device.textAt("pciDeviceID").toUInt(), 0});
}
// clang-format on

} // namespace

Attempt readRocminfo(const QString& text)
{
    static const QRegularExpression heading(R"(^Agent \d+$)");
    const QList<Field> agents
        = text.contains(u"Marketing Name:") ? splitAt(linesWithColons(text), heading).mid(1) : QList<Field>();
    if (agents.isEmpty())
        return std::nullopt;
    Transcript transcript{"rocminfo"};
    for (const Field& agent : agents) {
        if (agent.textAt("Device Type") == "GPU")
            addAgent(transcript, agent);
    }
    transcript.checkEnd({}, 0, text.contains(u"* Done *"));
    return transcript;
}

Attempt readHipInfo(const QString& text)
{
    static const QRegularExpression heading(R"(^device# \d+$)");
    const QList<Field> devices
        = text.contains(u"pciBusID:") ? splitAt(linesWithColons(text), heading).mid(1) : QList<Field>();
    if (devices.isEmpty())
        return std::nullopt;
    Transcript transcript{"hipInfo"};
    for (const Field& device : devices)
        addHipDevice(transcript, device);
    transcript.checkEnd({}, 0, devices.last().find("memInfo.free"));
    return transcript;
}

} // namespace dieshot::importers
