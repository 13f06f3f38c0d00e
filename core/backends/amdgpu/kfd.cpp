#include "core/backends/amdgpu/kfd.h"

#include "core/model/units.h"
#include "core/model/vendors.h"

namespace dieshot::kfd {
namespace {

Maybe<quint64> positiveField(const QMap<QString, QString>& fields, const QString& name)
{
    const quint64 value = fields.value(name).toULongLong();
    return value > 0 ? Maybe<quint64>(value) : unsupported("The compute driver (KFD) does not state " + name);
}

double megahertz(quint64 clock)
{
    return units::fromMega(static_cast<double>(clock));
}

double kibibytes(quint64 size)
{
    return units::fromKibi(static_cast<double>(size));
}

} // namespace

PciAddress Node::location() const
{
    const auto packed = static_cast<quint32>(positive("location_id").value_or(0));
    return {static_cast<quint32>(positive("domain").value_or(0)), (packed >> 8U) & 0xffU, (packed >> 3U) & 0x1fU,
            packed & 7U};
}

Maybe<quint64> Node::positive(const QString& field) const
{
    return positiveField(m_fields, field);
}

Maybe<quint64> Node::computeUnits() const
{
    const Maybe<quint64> perUnit = positive("simd_per_cu");
    return perUnit ? positive("simd_count").value_or(0) / *perUnit : perUnit;
}

Maybe<QString> Node::target() const
{
    // Two decimal digits each for minor version and stepping, which the name gives in hexadecimal.
    const Maybe<quint64> version = positive("gfx_target_version");
    if (!version)
        return std::unexpected(version.error());
    return "gfx" + QString::number(*version / 10000) + QString::number(*version / 100 % 100, 16)
        + QString::number(*version % 100, 16);
}

Maybe<quint64> Node::memory(const QString& field) const
{
    return positiveField((m_folder / "mem_banks/0").fields("properties", u' '), field);
}

Maybe<double> Node::cacheBytes(int level) const
{
    // A cache that all compute units share is listed once on recent kernels and once per sharer on others.
    quint64 largest = 0;
    for (const SysFolder& cache : (m_folder / "caches").numbered()) {
        const auto fields = cache.fields("properties", u' ');
        if (fields.value("level").toInt() == level)
            largest = std::max(largest, fields.value("size").toULongLong());
    }
    return largest > 0 ? Maybe<double>(kibibytes(largest))
                       : unsupported("The compute driver (KFD) describes no such cache");
}

std::optional<QList<int>> Node::xgmiPeers() const
{
    constexpr int xgmiType = 11;
    if (!m_folder.has("io_links"))
        return std::nullopt;
    QList<int> peers;
    for (const SysFolder& link : (m_folder / "io_links").numbered()) {
        const auto fields = link.fields("properties", u' ');
        if (fields.value("type").toInt() == xgmiType)
            peers << fields.value("node_to").toInt();
    }
    return peers;
}

QMap<qint64, DrmUse> Node::processes() const
{
    QMap<qint64, DrmUse> uses;
    const QString file = "vram_" + m_folder.text("gpu_id").value_or(QString());
    for (const SysFolder& process : (m_folder / "../../../proc").numbered()) {
        // A program that has merely started the runtime is listed for every card, with nothing on it.
        if (const qint64 bytes = process.integer(file).value_or(0); bytes > 0)
            uses.insert(process.name().toLongLong(), {bytes, true, false});
    }
    return uses;
}

void Node::describe(const Recorder& out) const
{
    out.value("amd.kfd_node"_key, number());
    out.put("compute.units"_key, computeUnits());
    out.put("compute.target"_key, target());
    out.put("compute.warp_size"_key, positive("wave_front_size"));
    out.put("compute.max_clock"_key, positive("max_engine_clk_fcompute"), megahertz);
    out.put("compute.copy_engines"_key, positive("num_sdma_engines"));
    out.put("amd.compute_dies"_key, positive("num_xcc"));
    out.put("memory.shared_per_block"_key, positive("lds_size_in_kb"), kibibytes);
    out.put("driver.render_node"_key, positive("drm_render_minor"),
            [](quint64 minor) { return QString("/dev/dri/renderD%1").arg(minor); });
}

QList<Node> gpuNodes(const SysFolder& sysfs)
{
    QList<Node> nodes;
    for (const SysFolder& folder : (sysfs / "class/kfd/kfd/topology/nodes").numbered()) {
        if (const Node node(folder); node.isGpu())
            nodes << node;
    }
    return nodes;
}

QString uuidOf(quint64 uniqueId)
{
    return vendor::amdUuid(QString::number(uniqueId, 16));
}

} // namespace dieshot::kfd
