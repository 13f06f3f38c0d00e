#pragma once

#include "core/compare/comparison.h"
#include "core/present/badges.h"
#include "core/present/compat_answers.h"
#include "core/present/findings.h"

/// The sentences that open the pages. Each gives the answer that the rest of its page supports.
namespace dieshot {

struct Conclusion
{
    QString text;
    Concern concern = Concern::None;
};

/// `one` for a count of 1, and otherwise `several` with the count in place of its %1.
QString counted(qsizetype count, const QString& one, const QString& several);

/// Which cards or hosts need attention.
Conclusion healthConclusion(const QList<health::Checkup>& checkups);
/// How many GPUs are in use, and which need attention.
Conclusion machineConclusion(const health::Checkup& checkup);
/// Whether a device is as fast as it should be. It is empty without results.
Conclusion benchmarkConclusion(const QList<BenchmarkResult>& results, const health::Findings& findings);
Conclusion comparisonConclusion(const Comparison& comparison);
Conclusion compatConclusion(const QList<compat::CardAnswer>& answers);
Conclusion softwareConclusion(const Snapshot& snapshot);
Conclusion topologyConclusion(const Snapshot& snapshot);

} // namespace dieshot
