#pragma once

#include "core/model/snapshot.h"
#include "core/present/section.h"

/// The software stack as the window, the terminal and the report show it.
namespace dieshot {

QList<Section::Column> softwareColumns();

/// The installed drivers, toolkits, libraries, compilers and frameworks, and in a last section what is not installed.
QList<Section> softwareSections(const Snapshot& snapshot);

/// The variables that affect GPUs.
Section environmentSection(const Snapshot& snapshot);

/// The machine, its GPUs, its software and its variables, for a bug report. It leaves out the host's name.
QString softwareAsMarkdown(const Snapshot& snapshot);

/// Why the snapshot lists no software; empty if it lists some.
QString whyNoSoftware(const Snapshot& snapshot);

} // namespace dieshot
