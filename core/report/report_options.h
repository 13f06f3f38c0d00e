#pragma once

#include "core/model/names.h"

#include <QStringList>

namespace dieshot {

/// What a reader can be spared, in the order of the page. The heading, the table of cards and a comparison always stay.
enum class ReportPart {
    Findings,
    Totals,
    Devices,
    Benchmarks,
    Monitoring,
    Topology,
    Software,
    Usage,
    Changes,
    Properties
};

template<>
struct Names<ReportPart>
{
    static constexpr std::array all{"findings", "totals",   "devices", "benchmarks", "monitoring",
                                    "topology", "software", "usage",   "changes",    "properties"};
};

QList<ReportPart> allReportParts();

/// What the author of a report chooses.
struct ReportOptions
{
    /// It stands on the first page as it was typed, also in a masked report.
    QString note = {};
    /// The page does not show these. The snapshots in the file stay whole, or they would mislead when opened again.
    QList<ReportPart> leftOut = {};

    bool shows(ReportPart part) const { return !leftOut.contains(part); }
};

} // namespace dieshot
