#pragma once

#include "core/model/properties.h"

namespace dieshot {

enum class SoftwareKind { Driver, Toolkit, Library, Compiler };

template<>
struct Names<SoftwareKind>
{
    static constexpr std::array all{"driver", "toolkit", "library", "compiler"};
};

/// Whether the loader finds this copy, or for a compiler whether the shell does.
enum class Precedence {
    Default, ///< the first of its file name on the search path
    Shadowed, ///< on the search path, behind another of that name
    OffPath, ///< used only by programs that are pointed at it
};

template<>
struct Names<Precedence>
{
    static constexpr std::array all{"default", "shadowed", "off_path"};
};

/// One installed copy of a piece of software.
struct Installation
{
    Maybe<QString> version = {};
    /// Where the version was read.
    QString note = {};
    QString path = {};
    /// `system`, `/usr/local`, `/opt`, `conda`, `python` or `other`.
    QString origin = {};
    std::optional<Precedence> precedence = {};
    /// The `software.` keys.
    Properties properties = {};

    bool operator==(const Installation&) const = default;
};

struct Software
{
    QString name;
    SoftwareKind kind = SoftwareKind::Library;
    /// The one that programs get comes first. Empty if it is not installed.
    QList<Installation> copies = {};

    bool operator==(const Software&) const = default;
};

} // namespace dieshot
