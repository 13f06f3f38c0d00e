#include "core/backends/amdgpu/memory_pools.h"

namespace dieshot::amdgpu {

MemoryPools::MemoryPools(const AmdCard& card, bool isApu, const SysFolder& sysfs)
    : m_card(card.function->folder()),
      m_proc(sysfs / "../proc"),
      m_vram(m_card.integer("mem_info_vram_total")),
      m_gtt(m_card.integer("mem_info_gtt_total"))
{
    if (m_vram.value_or(0) <= 0 || !m_gtt || card.isPartitioned())
        return;
    // The compute driver lists the pool that it allocates from, which on older kernels is always the card's own.
    // Its limit and the pool's size are separate settings, and the lower one holds.
    const Maybe<quint64> listed = card.nodes.isEmpty() ? unsupported({}) : card.nodes.first().memory("size_in_bytes");
    const qint64 usable = listed ? static_cast<qint64>(std::min<quint64>(*listed, *m_gtt)) : *m_gtt;
    if (usable > *m_vram && (isApu || (listed && std::cmp_equal(*listed, *m_gtt))))
        m_gttForPrograms = usable;
}

void MemoryPools::readFacts(const Recorder& out) const
{
    out.put("memory.gtt_total"_key, m_gtt);
    if (m_gttForPrograms) {
        out.value("memory.total"_key, *m_gttForPrograms, "The main memory that programs get (GTT)");
        out.put("memory.carveout_total"_key, m_vram);
    } else {
        out.put("memory.total"_key, m_vram);
    }
}

void MemoryPools::readState(const Recorder& out) const
{
    const Maybe<qint64> vramUsed = m_card.integer("mem_info_vram_used");
    const Maybe<qint64> gttUsed = m_card.integer("mem_info_gtt_used");
    out.put("memory.gtt_used"_key, gttUsed);
    if (!m_gttForPrograms) {
        out.put("memory.used"_key, vramUsed);
        out.put("memory.free"_key, vramUsed,
                [&](qint64 used) { return m_vram ? std::max<qint64>(0, *m_vram - used) : m_vram; });
        return;
    }
    out.put("memory.carveout_used"_key, vramUsed);
    out.put("memory.used"_key, gttUsed);
    out.put("memory.free"_key, gttUsed, [&](qint64 used) {
        const auto unused = static_cast<double>(std::max<qint64>(0, *m_gttForPrograms - used));
        // The pool is only a limit, and the processor's programs draw on the same memory.
        return std::min(unused, meminfoBytes(m_proc, "MemAvailable").value_or(unused));
    });
}

} // namespace dieshot::amdgpu
