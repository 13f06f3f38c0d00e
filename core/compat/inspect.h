#pragma once

#include "core/compat/build.h"
#include "core/compat/byte_stream.h"
#include "core/model/units.h"

namespace dieshot::compat {

/// The largest wheels, PyTorch's for ROCm, expand to about half of this limit.
constexpr qint64 usualExpansionLimit = 32 * units::gibi;

/// Whether the path is a folder, or a file that starts as a binary, GPU code or an archive does.
bool looksLikeBuild(const QString& path);

/// Folders and archives' members are often named after people.
enum class Naming {
    Whole,
    /// Answers name a file without its folders, and remarks and errors name none.
    Masked,
};

/// Reads a file, a folder, or standard input for "-". Nothing is run, loaded or written. An archive whose members come
/// to more than `expansionLimit` bytes is refused. The error is one line with the file and the cause.
std::expected<Build, QString> inspect(const QString& path, qint64 expansionLimit = usualExpansionLimit,
                                      Naming naming = Naming::Whole);

std::expected<Build, QString> inspect(const QString& name, ByteStream& stream, qint64 expansionLimit);

} // namespace dieshot::compat
