#pragma once

#include "core/analysis/benchmark_plots.h"
#include "core/monitor/history.h"

/// Charts as inline SVG elements. They take their colours from the report's style sheet, and each is empty
/// where there is nothing to draw.
namespace dieshot::svg {

QString lines(const LinePlot& plot, double height);

/// A bar per measured result that has a theoretical limit, on a track as long as that limit.
QString benchmarkBars(const QList<BenchmarkResult>& results);
/// Used, reserved and free memory as one stacked bar.
QString memoryBar(const Properties& properties);
/// Used memory over time, with gaps where readings were missing.
QString memoryHistory(const History& history, const QString& deviceId);

} // namespace dieshot::svg
