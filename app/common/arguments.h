#pragma once

#include "core/bench/plan.h"
#include "core/probe/prober.h"

#include <span>

/// Both programs' command lines. Bad arguments throw Fatal.
namespace dieshot {

struct CliArguments
{
    QString command;
    QStringList from;
    ProbeOptions probe;
    QString output;
    bool json = false;
    bool redact = false;
    QStringList devices;
    BenchmarkOptions benchmarks;
    bool force = false;
    bool withBenchmarks = false;
    bool markdown = false;
    LimitRequests limits;
    /// 0 without --ranks.
    int ranks = 0;
    /// Empty for the command's default.
    QString format;

    struct Comparing
    {
        bool showsAll = false;
        bool isOfHosts = false;
        bool includesThisMachine = false;
        QString filter;
    } comparing;

    struct Monitoring
    {
        double intervalSeconds = 1;
        /// Unset for no end.
        std::optional<int> count;
        bool hasDcgmNames = false;
        QString dcgmHostLabel = "hostname";
    } monitoring;

    bool writesFile() const { return !output.isEmpty() && output != "-"; }
};

struct WindowArguments
{
    QStringList files;
    ProbeOptions probe;
    QString page;
    QStringList select;
    bool runsBenchmarks = false;
    BenchmarkOptions benchmarks;
    /// Empty for the remembered one.
    QString theme;
    QString screenshot;
    double screenshotDelaySeconds = 0;
};

/// Nothing where help or the version was asked for and has been printed.
std::optional<CliArguments> parseCliArguments(std::span<char*> words);
std::optional<WindowArguments> parseWindowArguments(std::span<char*> words);

} // namespace dieshot
