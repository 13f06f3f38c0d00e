#pragma once

#include <QByteArray>

namespace dieshot::compat {

enum class Packing { None, Lz4, Zstd, Zlib };

/// Up to `most` bytes from the start of packed data, of which the end may be lacking. Fewer where it is damaged.
QByteArray unpackStart(Packing packing, QByteArrayView packed, qsizetype most);

} // namespace dieshot::compat
