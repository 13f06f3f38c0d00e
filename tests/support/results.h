#pragma once

#include "core/model/snapshot.h"

namespace dieshot::test {

/// "right", "wrong", or the reason why the result is missing.
inline QStringList checksOf(const QList<BenchmarkResult>& results)
{
    QStringList all;
    for (const BenchmarkResult& result : results) {
        if (result.outcome)
            all << (result.outcome->verified ? QString("right") : QString("wrong"));
        else
            all << nameOf(result.outcome.error().reason);
    }
    return all;
}

/// Each result that is not right, with its reason.
inline QString troubleOf(const QList<BenchmarkResult>& results)
{
    QStringList all;
    for (const BenchmarkResult& result : results) {
        const QString check = checksOf({result}).first();
        if (check != "right")
            all << result.id
                    + (check == "unsupported" ? QString()
                                              : u' ' + (result.outcome ? check : result.outcome.error().detail));
    }
    return all.join(u' ');
}

inline Measurement measured(const QList<BenchmarkResult>& results, const QString& id)
{
    const auto found = std::ranges::find(results, id, &BenchmarkResult::id);
    return found == results.end() ? Measurement() : found->outcome.value_or(Measurement());
}

} // namespace dieshot::test
