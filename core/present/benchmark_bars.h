#pragma once

#include "core/present/benchmark_plots.h"

namespace dieshot {

/// Benchmark results as grouped bars in front of their theoretical peaks.
struct BenchmarkBars
{
    struct Bar
    {
        /// Which of the sets it is of.
        qsizetype set = 0;
        /// Such as "3224 GB/s · 96.2%".
        QString figure;
        /// From 0 to 1. A result that has nothing to be measured against has no length.
        std::optional<double> length = {};
        std::optional<double> peakLength = {};
        bool isLow = false;
    };

    /// A test, or without bars the heading of a group.
    struct Row
    {
        QString label;
        QList<Bar> bars = {};
    };

    QList<Row> rows = {};
    QString caption = {};
    /// Whether every length is the share of a peak, so that one axis in percent serves them all.
    bool areSharesOfPeaks = false;
};

/// Takes only the trustworthy results.
BenchmarkBars benchmarkBars(const QList<ResultSet>& sets);

} // namespace dieshot
