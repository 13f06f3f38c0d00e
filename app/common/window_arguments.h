#pragma once

#include "app/common/host_options.h"
#include "app/common/shared_options.h"

#include <span>

namespace dieshot {

struct WindowArguments
{
    QStringList files;
    HostOptions hosts;
    /// That of the files; empty for UTF-8.
    QString encoding;
    /// Empty for the default.
    QString database;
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

/// The window's command line, whose options write into `arguments`.
CommandLine windowCommandLine(WindowArguments& arguments);

/// Nothing where help or the version was asked for and has been printed. Bad arguments throw Fatal.
std::optional<WindowArguments> parseWindowArguments(std::span<char*> words);

} // namespace dieshot
