#include "core/importers/tools.h"
#include "core/importers/values.h"
#include "core/model/catalog.h"
#include "core/model/vendors.h"

namespace dieshot::importers {
namespace {

// clang-format off
void takePlainFields(const Transcriber& out)
{
    out.take({
        {"compute.capability"_key, "CUDA Capability Major/Minor version number"},
        {"compute.max_clock"_key, "GPU Max Clock rate|GPU Clock rate|GPU Clock Speed|Clock rate"},
        {"memory.max_clock"_key, "Memory Clock rate"},
        {"memory.bus_width"_key, "Memory Bus Width"},
        {"cache.l2"_key, "L2 Cache Size"},
        {"memory.constant"_key, "Total amount of constant memory"},
        {"memory.shared_per_block"_key, "Total amount of shared memory per block"},
        {"memory.shared_per_unit"_key, "Total shared memory per multiprocessor"},
        {"memory.registers_per_block"_key, "Total number of registers available per block"},
        {"memory.max_pitch"_key, "Maximum memory pitch"},
        {"memory.texture_alignment"_key, "Texture alignment"},
        {"memory.host_mapping"_key, "Support host page-locked memory mapping"},
        {"memory.unified_addressing"_key, "Device supports Unified Addressing (UVA)"},
        {"memory.managed"_key, "Device supports Managed Memory"},
        {"compute.warp_size"_key, "Warp size"},
        {"compute.watchdog"_key, "Run time limit on kernels"},
        {"compute.concurrent_kernels"_key, "Concurrent kernel execution"},
        {"cuda.copy_overlap"_key, "Concurrent copy and kernel execution|Concurrent copy and execution"},
        {"cuda.preemption"_key, "Device supports Compute Preemption"},
        {"cuda.cooperative_launch"_key, "Supports Cooperative Kernel Launch"},
        {"limits.threads_per_unit"_key, "Maximum number of threads per multiprocessor"},
        {"limits.threads_per_block"_key, "Maximum number of threads per block"},
        {"integrated"_key, "Integrated GPU sharing Host Memory|Integrated"},
        {"ecc.enabled"_key, "Device has ECC support|Device has ECC support enabled"},
    });
    out.takeNumbers("Concurrent copy and kernel execution|Concurrent copy and execution", {"compute.copy_engines"_key});
    out.takeNumbers("Max dimension size of a thread block (x,y,z)|Maximum sizes of each dimension of a block", {"limits.block_x"_key, "limits.block_y"_key, "limits.block_z"_key});
    out.takeNumbers("Max dimension size of a grid size (x,y,z)|Maximum sizes of each dimension of a grid", {"limits.grid_x"_key, "limits.grid_y"_key, "limits.grid_z"_key});
    out.takeNumbers("Maximum Texture Dimension Size (x,y,z)|Max Texture Dimension Size (x,y,z)|Max Texture Dimension Sizes",
                    {"texture.1d.width"_key, "texture.2d.width"_key, "texture.2d.height"_key, "texture.3d.width"_key, "texture.3d.height"_key, "texture.3d.depth"_key});
    out.takeNumbers("Maximum Layered 1D Texture Size, (num) layers", {"texture.1d_layered.width"_key, "texture.1d_layered.layers"_key});
    out.takeNumbers("Maximum Layered 2D Texture Size, (num) layers", {"texture.2d_layered.width"_key, "texture.2d_layered.height"_key, "texture.2d_layered.layers"_key});
}
// clang-format on

/// The first match of the pattern among all the device's lines, as they were written.
QString firstMatch(const Field& device, const QString& pattern)
{
    thread_local QHash<QString, QRegularExpression> compiled;
    if (!compiled.contains(pattern))
        compiled.insert(pattern, QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
    const QRegularExpression form = compiled.value(pattern);
    for (const Field& line : device.children) {
        if (const auto match = form.match(line.name + ": " + line.text); match.hasMatch())
            return match.captured(match.lastCapturedIndex());
    }
    return {};
}

void addDevice(Transcript& transcript, const Field& device)
{
    const Transcriber out = transcript.addCard(device, vendor::nvidia);
    takePlainFields(out);
    // deviceQuery's count of cores is left out, since it guesses for chips newer than itself.
    const QList<std::pair<Key, QString>> patterns{
        {"name"_key, "^Device \\d+: \"(.*)\""},
        {"driver.cuda_version"_key, R"(^CUDA Driver Version\D*(\d+\.\d)0?\b)"},
        {"memory.total"_key, R"(^Total amount of global memory.*\b(\d+ bytes))"},
        {"compute.units"_key, R"(^\( ?(\d+)\) Multiprocessors|(\d+) \(MP\)|^Number of multiprocessors: (\d+))"},
        {"compute.mode"_key, R"(^(?:<|Compute mode:) (default|prohibited|exclusive process))"}};
    for (const auto& [key, pattern] : patterns) {
        if (const QString text = firstMatch(device, pattern); !text.isEmpty())
            out.put(key, valueIn(key == "compute.mode"_key ? text.toLower() : text, describe(key).unit));
    }
    QList<qint64> place
        = numbersIn(device.textAt("Device PCI Domain ID / Bus ID / location ID|Device PCI Bus ID / PCI location ID"));
    if (place.size() == 2)
        place.prepend(0);
    if (place.size() == 3 && out.properties().flag("integrated"_key) != true) // A Jetson's is made up.
        out.putAddress(PciAddress{static_cast<quint32>(place[0]), static_cast<quint32>(place[1]),
                                  static_cast<quint32>(place[2]), 0});
}

} // namespace

Attempt readDeviceQuery(const QString& text)
{
    if (!text.contains(u"CUDA Capability Major") && !text.contains(u"CUDA Device Query"))
        return std::nullopt;
    static const QRegularExpression line(R"(^(.*?)(?::|\s(?=[12]D=))(.*)$)");
    static const QRegularExpression heading(R"(^Device \d+$)");
    QList<Field> devices = splitAt(fromLines(text, line), heading);
    const Field head = devices.first();
    const bool startsInADevice = head.find("CUDA Capability Major/Minor version number");
    if (!startsInADevice)
        devices.removeFirst();
    if (const QString error = firstMatch(head, "^-> (.+):"); devices.isEmpty() && !error.isEmpty())
        return Transcript{.tool = "deviceQuery", .failure = failureOfCuda(error)};

    Transcript transcript{.tool = "deviceQuery", .mayEndInAValue = !text.endsWith(u" / 0")}; // That ends a PCI address.
    for (const Field& device : std::as_const(devices))
        addDevice(transcript, device);
    transcript.checkEnd(firstMatch(head, R"(^(?:Detected|There are|Found) (\d+))"), devices.size(),
                        !devices.isEmpty() && devices.last().find("Compute Mode"));
    if (startsInADevice)
        transcript.whyCutShort = "it begins in the middle of a device";
    return transcript;
}

} // namespace dieshot::importers
