#pragma once

#include "core/model/software.h"

#include <span>

namespace dieshot::stack {

/// What the numbers after ".so." in the real file's name are.
enum class FileName {
    Abi, ///< not the release
    Major, ///< an interface number that is also the release's first
    Release,
    HipRelease, ///< a release whose third number may be ROCm's instead
    DriverRelease,
};

/// The shape of the function that tells the version. None needs a device or a handle.
enum class Query {
    None,
    Property, ///< (0, 1 or 2, int*) for major, minor and patch
    Cuda, ///< (int*), as 1000 × major + 10 × minor
    Cupti,
    Nccl,
    Rocrand,
    TwoInts,
    ThreeSizes,
    Returned, ///< returns 10000 × major + 100 × minor + patch
    Text, ///< (char*, size)
    Nvml,
    Mkl,
    Dnnl,
};

struct KnownLibrary
{
    const char* name;
    /// The file's name up to ".so".
    const char* stem;
    FileName fileName;
    Query query;
    const char* function = "";
    /// Below the include folder, and the macros in it that make up the version, separated by spaces.
    const char* header = "";
    const char* macros = "";
    /// The function that returns the CUDA release that it was built for.
    const char* builtFor = "";
    /// Where Debian's package knows the release better than the library does: the starts of the package's names.
    const char* packages = "";
    SoftwareKind kind = SoftwareKind::Library;
};

std::span<const KnownLibrary> knownLibraries();

/// For the queries that answer with one number.
QString decodeVersion(Query query, qint64 number);

} // namespace dieshot::stack
