#pragma once

#include "core/model/catalog.h"

/// The catalog's rows, a function per group.
namespace dieshot::rows {

using Rows = QList<PropertyInfo>;
using enum Unit;
using enum Nature;
using enum Better;

Rows identity();
Rows host();
Rows driver();
Rows state();
Rows compute();
Rows memory();
Rows bus();
Rows errors();
Rows limits();
Rows textures();
Rows cuda();
Rows hip();
Rows levelZero();
Rows openCl();
Rows process();
Rows software();

/// A row holds only literals, so that the tables cost almost nothing to compile or to initialise.
struct Row
{
    const char* key;
    const char* label;
    Unit unit;
    Nature nature;
    Better better;
    const char* help;
    /// Unset for the usual range of its unit.
    std::optional<PlausibleRange> range = {};
};
Rows table(std::initializer_list<Row> rows);

} // namespace dieshot::rows
