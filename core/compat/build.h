#pragma once

#include "core/cards/frameworks.h"
#include "core/compat/target.h"

/// What GPU code a program, library, wheel or folder holds, and whether a card can run it.
namespace dieshot::compat {

/// Kernels that come in several forms, of which the driver takes the best. Usually those of one source file.
struct Module
{
    enum class Role {
        /// The runtime loads it when the program starts.
        Registered,
        /// It lies among the program's data, which may or may not load it.
        Data,
        /// An input of device linking, whose PTX serves where the linked code does not.
        Relocatable,
    };

    QList<Target> targets = {};
    Role role = Role::Registered;
    /// nvcc adds an empty module to what it links, for whatever target the linking was given.
    bool hasKernels = true;
    bool needsZstd = false;
    /// The number of modules that are alike in all of the above.
    qint64 count = 1;
    /// It was described by its targets alone, without a toolkit.
    bool lacksToolkit = false;
};

/// Where a library says that its kernels are; see kernel_packs.h.
struct PackReference
{
    /// Stands for the chip in a pattern.
    static constexpr QLatin1StringView anyChip{"@GFXARCH@"};

    /// What the archives call the library.
    QString library;
    /// The archives' paths, from the library's folder.
    QStringList patterns;
    bool isOnDisk = false;
};

struct Binary
{
    /// Within the folder or archive, if there is one.
    QString name;
    QList<Module> modules = {};
    /// The CUDA that built it, or at least its major release; null where nothing tells.
    Version toolkit = {};
    /// GPU code alone, such as a .cubin, and no program for the host.
    bool isBare = false;
    /// What answers call it, where that is not its name.
    QString maskedName = {};
    std::optional<PackReference> packs = {};
    /// The index of its package in the build, or -1.
    qsizetype package = -1;

    const QString& shownName() const { return maskedName.isEmpty() ? name : maskedName; }

    QList<Target> targets() const;
};

/// A Python package. A framework's several packages count as one.
struct Package
{
    QString name;
    QString version;
    std::optional<Framework> framework = {};
};

struct Build
{
    QString name;
    /// The files that hold GPU code.
    QList<Binary> binaries = {};
    /// What went wrong while reading, such as a folder's files that could not be read.
    QStringList remarks = {};
    QList<Package> packages = {};

    /// The targets of the modules that the runtime knows of, or those that only the data holds, according to `role`.
    QStringList targetNames(Module::Role role) const;
    Version toolkit() const;
};

/// The build that a toolkit and `sm_80`, `compute_80`, `8.6`, `8.6+PTX` or `gfx942` describe. Without architectures it
/// has all that the toolkit builds for. Either may be empty. The architectures may be a list as Python prints it, or
/// nvcc's `-gencode` flags.
std::expected<Build, QString> describedBuild(const QString& cuda, const QStringList& architectures);

} // namespace dieshot::compat
