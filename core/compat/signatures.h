#pragma once

#include <QByteArrayView>

#include <optional>

namespace dieshot::compat {

/// What a run of bytes may be the start of.
enum class Signature {
    FatBinary,
    OffloadBundle,
    CompressedBundle,
    GpuElf,
    Ptx,
    SpirV,
    KpackReference,
    CudaRuntimeName,
    RegisteredSectionName,
    RelocatableSectionName,
};

struct SignatureMatch
{
    qsizetype offset;
    Signature signature;
};

constexpr qsizetype longestSignature = 24;

/// Finds the first signature that lies wholly within the bytes.
std::optional<SignatureMatch> findSignature(QByteArrayView bytes);

} // namespace dieshot::compat
