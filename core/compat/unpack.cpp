#include "core/compat/unpack.h"

#include <lz4.h>
#include <zlib.h>
#include <zstd.h>

#include <memory>

namespace dieshot::compat {
namespace {

qsizetype fromZstd(QByteArrayView packed, QByteArray& room)
{
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_only);
    // ROCm's bundles have huge windows. Only what is unpacked is ever touched.
    ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    ZSTD_inBuffer in{packed.data(), static_cast<size_t>(packed.size()), 0};
    ZSTD_outBuffer out{room.data(), static_cast<size_t>(room.size()), 0};
    return ZSTD_isError(ZSTD_decompressStream(context.get(), &out, &in)) ? 0 : static_cast<qsizetype>(out.pos);
}

qsizetype fromZlib(QByteArrayView packed, QByteArray& room)
{
    z_stream stream{};
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(room.data());
    stream.avail_out = static_cast<uInt>(room.size());
    if (inflateInit(&stream) == Z_OK)
        inflate(&stream, Z_SYNC_FLUSH);
    inflateEnd(&stream);
    return room.size() - stream.avail_out;
}

qsizetype fromLz4(QByteArrayView packed, QByteArray& room)
{
    const auto most = static_cast<int>(room.size());
    return std::max(
        0, LZ4_decompress_safe_partial(packed.data(), room.data(), static_cast<int>(packed.size()), most, most));
}

} // namespace

QByteArray unpackStart(Packing packing, QByteArrayView packed, qsizetype most)
{
    if (packing == Packing::None)
        return packed.first(std::min(most, packed.size())).toByteArray();
    QByteArray room(most, Qt::Uninitialized);
    const auto unpack = packing == Packing::Zstd ? fromZstd : fromZlib;
    room.truncate((packing == Packing::Lz4 ? fromLz4 : unpack)(packed, room));
    return room;
}

} // namespace dieshot::compat
