#pragma once

#include <QByteArrayList>
#include <QMap>

namespace dieshot::test {

/// A parser of ours with all that is done with its result. It may refuse its input, and must not crash or hang.
struct FuzzTarget
{
    void (*run)(const QByteArray& input);
    /// Sound inputs to start from.
    QByteArrayList (*seeds)();
};

/// What a fuzzer once broke one with is kept in tests/data/fuzz/NAME.
const QMap<QString, FuzzTarget>& fuzzTargets();

} // namespace dieshot::test
