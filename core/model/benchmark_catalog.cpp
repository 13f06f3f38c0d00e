#include "core/model/benchmark.h"
#include "core/model/words.h"

namespace dieshot {

bool BenchmarkInfo::canBeSustained() const
{
    return QStringList{"memory", "cache", "compute", "matrix"}.contains(id.section(u'.', 0, 0));
}

std::span<const BenchmarkInfo> benchmarkCatalog()
{
    using enum Unit;
    // clang-format off
    static const QList<BenchmarkInfo> all{
        {"memory.read", "Memory read", BytesPerSecond, "memory.peak_bandwidth"_key, "Sums a buffer far larger than the caches."},
        {"memory.write", "Memory write", BytesPerSecond, "memory.peak_bandwidth"_key, "Fills a buffer with pseudo-random numbers."},
        {"memory.copy", "Memory copy", BytesPerSecond, "memory.peak_bandwidth"_key, "Copies one buffer to another; counts bytes read plus bytes written."},
        {"memory.triad", "Memory triad", BytesPerSecond, "memory.peak_bandwidth"_key, "Computes a = b + s × c over three buffers; counts bytes read plus bytes written."},
        {"cache.l2", "L2 read", BytesPerSecond, {}, "Repeatedly reads a buffer that fits in the L2 cache."},
        {"cache.shared", "Shared memory read", BytesPerSecond, "memory.peak_shared_bandwidth"_key, "Each thread block reads its own tile of shared memory repeatedly."},
        {"latency.ladder", "Memory latency", Seconds, {}, "Follows a shuffled chain of pointers through ever larger buffers."},
        {"transfer.to_device", "Transfer to device", BytesPerSecond, "pcie.peak_bandwidth"_key, "The driver's copy from pinned host memory."},
        {"transfer.to_host", "Transfer to host", BytesPerSecond, "pcie.peak_bandwidth"_key, "The driver's copy to pinned host memory."},
        {"transfer.duplex", "Transfer both ways", BytesPerSecond, "pcie.peak_duplex_bandwidth"_key, "Copies to and from the device at once, and counts both directions."},
        {"transfer.peer", "Transfer to a peer", BytesPerSecond, {}, "The driver's copy to each other card; the result is the slowest."},
        {"launch.spin", "Launch, spinning wait", Seconds, {}, "Launches a tiny kernel and polls until it has ended."},
        {"launch.blocking", "Launch, blocking wait", Seconds, {}, "Launches a tiny kernel and sleeps until it has ended."},
        {"compute.fp16", "FP16", FlopsPerSecond, "compute.peak_fp16"_key, "Chains of fused multiply-adds on packed FP16 pairs."},
        {"compute.fp32", "FP32", FlopsPerSecond, "compute.peak_fp32"_key, "Chains of fused multiply-adds."},
        {"compute.fp64", "FP64", FlopsPerSecond, "compute.peak_fp64"_key, "Chains of fused multiply-adds, without Tensor Cores."},
        {"compute.int32", "INT32", OpsPerSecond, "compute.peak_int32"_key, "Chains of multiply-adds, each counted as two operations."},
        {"matrix.fp16", "Tensor Core FP16", FlopsPerSecond, "matrix.peak_fp16"_key, "The raw instruction rate of the Tensor Cores (AMD Matrix Cores, Intel XMX) with FP32 accumulation: an upper bound for a GEMM."},
        {"matrix.bf16", "Tensor Core BF16", FlopsPerSecond, "matrix.peak_bf16"_key, "The raw instruction rate of the Tensor Cores (AMD Matrix Cores, Intel XMX) with FP32 accumulation: an upper bound for a GEMM."},
        {"matrix.tf32", "Tensor Core TF32", FlopsPerSecond, "matrix.peak_tf32"_key, "The raw instruction rate of the Tensor Cores (AMD Matrix Cores, Intel XMX): an upper bound for a GEMM."},
        {"matrix.fp8", "Tensor Core FP8", FlopsPerSecond, "matrix.peak_fp8"_key, "The raw instruction rate of the Tensor Cores (AMD Matrix Cores, Intel XMX) on E4M3: an upper bound for a GEMM."},
        {"matrix.int8", "Tensor Core INT8", OpsPerSecond, "matrix.peak_int8"_key, "The raw instruction rate of the Tensor Cores (AMD Matrix Cores, Intel XMX): an upper bound for a GEMM."},
        {"matrix.fp64", "Tensor Core FP64", FlopsPerSecond, "matrix.peak_fp64"_key, "The raw instruction rate of the Tensor Cores (AMD Matrix Cores, Intel XMX): an upper bound for a GEMM."},
    };
    // clang-format on
    return all;
}

const BenchmarkInfo* findBenchmark(const QString& id)
{
    const auto all = benchmarkCatalog();
    const auto found
        = std::ranges::find(all, id.startsWith(burnInPrefix) ? id.mid(burnInPrefix.size()) : id, &BenchmarkInfo::id);
    return found == all.end() ? nullptr : &*found;
}

QStringList benchmarkIds()
{
    QStringList ids;
    for (const BenchmarkInfo& info : benchmarkCatalog())
        ids << info.id;
    return ids;
}

QString benchmarkLabel(const QString& id)
{
    const BenchmarkInfo* info = findBenchmark(id);
    if (!info)
        return id == memoryCheckId ? Words::tr("Memory tested with patterns") : id;
    const QString label = Words::tr(qUtf8Printable(info->label));
    return id.startsWith(burnInPrefix) ? Words::tr("Burn-in: %1").arg(label) : label;
}

} // namespace dieshot
