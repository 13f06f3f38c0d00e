#pragma once

#include "core/compat/build.h"
#include "core/compat/byte_stream.h"

namespace dieshot::compat {

/// Whether a file that starts so is a program, a library, an object file or bare GPU code.
bool isScannable(QByteArrayView start);

/// Finds the GPU code of such a file in one pass, since a member of a wheel cannot be read out of order as libelf
/// would. Throws ReadError.
Binary scanBinary(const QString& name, ByteStream& stream);

} // namespace dieshot::compat
