#pragma once

#include "core/model/benchmark.h"
#include "core/present/section.h"

namespace dieshot {

/// The one reason for which none of several tests has a result, such as that the card is in use.
std::optional<Missing> commonFailureOf(const QList<BenchmarkResult>& results);

/// The headings of a table of results.
QStringList benchmarkHeadings();
/// The ids of the few tests that stand for a card where there is no room for all.
QStringList headlineBenchmarks();
/// Such as "-7.0%" for a share of 0.93.
QString differenceText(double share, int decimals);

/// Such as "Memory" or "Tensor Cores".
QString benchmarkGroupOf(const QString& id);
/// The ids in the order of their groups.
QStringList inGroupOrder(QStringList ids);

/// A row for each result, under the id that `--only` takes.
Section benchmarkSection(const QList<BenchmarkResult>& results);

/// A burn-in's course, or a transfer's rate by size. It has no rows for other results.
Section benchmarkDetailSection(const BenchmarkResult& result);

} // namespace dieshot
