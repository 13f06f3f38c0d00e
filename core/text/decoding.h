#pragma once

#include <QString>

namespace dieshot {

/// From UTF-8, UTF-16 with a byte-order mark, or the code page of Western Windows.
QString decodedText(const QByteArray& bytes);
/// The same with plain line ends, and without what a terminal, a browser or a forum adds.
QString cleanedText(const QByteArray& bytes);

} // namespace dieshot
