#pragma once

#include "core/cards/support_tables.h"

namespace dieshot::compat {

/// What one piece of GPU code was compiled for.
struct Target
{
    enum class Kind {
        Cubin,
        Ptx,
        /// Input for NVIDIA's link-time optimiser, which no driver runs.
        LtoIr,
        Gfx,
        /// What ROCm compiles when the program starts.
        AmdSpirV,
        SpirV,
        /// AMD's code for unknown chips, in .kpack archives that were not found.
        Packed,
    };

    /// NVIDIA's suffixes: none, `a` and `f`.
    enum class Reach { Later, ThisChip, Family };

    Kind kind = Kind::Cubin;
    Version capability = {};
    Reach reach = Reach::Later;
    /// The version of PTX; null where it is not known.
    Version isa = {};
    /// For AMD: the chip, such as "gfx90a", and its features, such as "xnack+".
    QString processor = {};
    QStringList features = {};

    static Target nvidia(Kind kind, int architecture, Reach reach = Reach::Later);
    /// Takes `sm_90a`, `compute_80` or `gfx90a:xnack-`.
    static std::optional<Target> parse(const QString& name);

    QString name() const;
    QString vendor() const;

    bool operator==(const Target&) const = default;
};

/// The targets' names without duplicates, sorted by kind and then by chip.
QStringList namesOf(QList<Target> targets);

} // namespace dieshot::compat
