#pragma once

#include "core/compare/comparison.h"
#include "core/report/report_options.h"
#include "ui/state/document.h"

class QWidget;

namespace dieshot {

class Workspace;

enum class Masking { Off, On };

/// The parts that a report on these selections can have.
QList<ReportPart> reportPartsFor(const Workspace& workspace, const QList<Selection>& selections);

/// Writes a report on a device, a machine, the whole lab or several of them side by side, with what the inventory
/// knows. It ends as `saveInBackground` does.
void saveReport(QWidget* origin, Workspace& workspace, const QString& path, const QList<Selection>& selections,
                const ReportOptions& options, Masking masking);

void saveReport(QWidget* origin, Workspace& workspace, const QString& path, const Comparison& comparison);

} // namespace dieshot
