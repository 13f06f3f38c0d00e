#pragma once

#include "core/monitor/recording.h"
#include "core/present/findings.h"
#include "core/report/report_options.h"
#include "core/report/templates.h"

/// One machine's parts of a report.
namespace dieshot {

struct SectionStyle
{
    /// Among the report's machines.
    qsizetype place = 0;
    bool hasHeading = false;
    /// For a lab: it opens on a click, and leaves out the charts and each benchmark's circumstances.
    bool isFolded = false;
    ReportOptions options = {};
};

/// The HTML for the machine's cards, benchmarks, monitoring, topology and software.
QByteArray machineSections(const health::Checkup& machine, const Recording& recording, const SectionStyle& style);

/// Every property of the machine and its devices, folded away.
QByteArray machineProperties(const health::Checkup& machine, const SectionStyle& style);

/// For the contents: the `anchor` and `text` of each section that the first machine has.
std::vector<templates::Data> sectionLinks(const health::Checkup& machine, const Recording& recording,
                                          const ReportOptions& options);

/// For the table that says which cards the report is about.
std::vector<templates::Data> cardRows(const health::Checkup& machine, const SectionStyle& style);

} // namespace dieshot
