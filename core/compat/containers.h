#pragma once

#include "core/compat/build.h"
#include "core/compat/byte_stream.h"

#include <QSet>

/// A reader for each form that GPU code comes in. The stream is at the form's signature, and a reader may pass over
/// what belongs to it.
namespace dieshot::compat {

struct Container
{
    Module module = {};
    Version toolkit = {};
    std::optional<PackReference> packs = {};
};

/// The error completes the sentence "it …". Bytes that only look like the signature give an error too.
using Parsed = std::expected<Container, QString>;

/// `sampled` remembers the kinds of entry that have been unpacked for their toolkit, since one of each is enough.
Parsed readFatBinary(ByteStream& stream, QSet<quint64>& sampled);
Parsed readCubin(ByteStream& stream);
Parsed readPtx(ByteStream& stream);

Parsed readOffloadBundle(ByteStream& stream);
Parsed readCompressedBundle(ByteStream& stream);
Parsed readCodeObject(ByteStream& stream);
Parsed readPackReference(ByteStream& stream);

/// Reads a SPIR-V module. A graphics shader gives no target.
Parsed readSpirV(ByteStream& stream);

inline std::unexpected<QString> unreadable(const char* why)
{
    return std::unexpected(QString::fromLatin1(why));
}

} // namespace dieshot::compat
