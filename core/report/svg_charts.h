#pragma once

#include "core/present/benchmark_plots.h"

/// Charts as inline SVG elements. They take their colours from the report's style sheet, and each is empty
/// where there is nothing to draw.
namespace dieshot::svg {

constexpr double wholePage = 760;
constexpr double thirdOfAPage = 290;

QString lines(const LinePlot& plot, double height, double width = wholePage);

/// Used, reserved and free memory as one stacked bar.
QString memoryBar(const Properties& properties);

} // namespace dieshot::svg
