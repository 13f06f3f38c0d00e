#pragma once

#include "core/model/names.h"
#include "core/model/value.h"

#include <array>
#include <expected>

namespace dieshot {

enum class Absence { Unsupported, Denied, Asleep, Failed };

template<>
struct Names<Absence>
{
    static constexpr std::array all{"unsupported", "denied", "asleep", "failed"};
};

/// Why there is no value. `detail` names the call or file and its error.
struct Missing
{
    Absence reason = Absence::Failed;
    QString detail;

    bool operator==(const Missing&) const = default;
};

template<class T>
using Maybe = std::expected<T, Missing>;

inline std::unexpected<Missing> unsupported(QString detail)
{
    return std::unexpected(Missing{Absence::Unsupported, std::move(detail)});
}

inline std::unexpected<Missing> failed(QString detail)
{
    return std::unexpected(Missing{Absence::Failed, std::move(detail)});
}

/// One source's answer for one property: a value or a reason.
struct Reading
{
    Maybe<Value> outcome;
    QString source;
    /// How a value came about, where the source's name does not say enough.
    QString note = {};

    const QString& detail() const { return outcome ? note : outcome.error().detail; }
    bool operator==(const Reading&) const = default;
};

/// The source of values that are computed from other readings or looked up in our own tables.
inline const QString derivedSource = QStringLiteral("derived");

/// A lower rank wins: management library, kernel, compute runtime, OpenCL, then all others.
int sourceRank(const QString& source);

} // namespace dieshot
