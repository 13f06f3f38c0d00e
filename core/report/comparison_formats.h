#pragma once

#include "core/analysis/comparison.h"

/// A comparison's rows, as they are, in each form that it can be copied or exported in.
namespace dieshot {

QByteArray comparisonAsText(const Comparison& comparison);
QByteArray comparisonAsMarkdown(const Comparison& comparison);
/// In base units.
QByteArray comparisonAsCsv(const Comparison& comparison);
QByteArray comparisonAsJson(const Comparison& comparison);
QByteArray comparisonAsHtml(const Comparison& comparison);

} // namespace dieshot
