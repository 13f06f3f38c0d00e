#pragma once

#include "core/compare/comparison.h"
#include "core/monitor/recording.h"
#include "core/present/findings.h"
#include "core/present/section.h"
#include "core/report/report_options.h"

namespace dieshot {

struct ReportContent
{
    QList<health::Checkup> machines;
    /// A comparison to show, with its rows as they are.
    std::optional<Comparison> comparison = {};
    /// The recorded samples of the first machine.
    Recording monitored = {};
    /// It has no columns where no inventory knows the machines.
    Section changes = {};
    /// The counts and value of the inventory's cards, in a report on the whole lab.
    QList<Section> totals = {};
    /// How the cards of a live machine were used, where its history tells.
    QList<Section> usage = {};
    /// Snapshots whose JSON is at hand, in the machines' order. Writing it anew would take a third of a lab's time.
    QList<std::pair<Snapshot, QByteArray>> written = {};
};

/// One HTML file that needs and fetches nothing else, and holds its machines' snapshots.
QByteArray htmlReport(const ReportContent& content, const ReportOptions& options = {});

} // namespace dieshot
