#pragma once

#include "core/cards/frameworks.h"
#include "core/cards/support_tables.h"
#include "core/model/snapshot.h"

/// The frameworks' published builds, from resources/data/frameworks.json. framework_builds.cpp describes its rows.
namespace dieshot {

struct FrameworkBuild
{
    QString package;
    /// Null for another vendor's build.
    Version cuda;
    /// As `host.architecture`; empty where it is made for any host.
    QString host;
    QStringList targets;
    /// Some of its releases also have kernels for older chips than the first of `targets`.
    bool someHaveOlder;
    /// Where `targets` is empty: the oldest compute capability that it serves.
    Version oldest;
    /// At most one of these three is set: pip's index for it, pip's arguments, or conda's.
    QString index;
    QString pip;
    QString conda;
    /// What must be installed beside it.
    QString needs;
};

/// The row of a wheel from the framework's own index, which a version such as "2.5.1+cu124" shows; null for any other.
const FrameworkBuild* publishedBuildOf(const Framework& framework, const Snapshot& machine);

/// Whether the tables have a build of that framework for the card.
bool hasBuildFor(const Framework& framework, const Device& card, const Snapshot& machine);

/// Whether one of those builds also runs on the card's present driver.
bool hasBuildForDriver(const Framework& framework, const Device& card, const Snapshot& machine);

/// The command that installs a build for the card and its driver, and if there is one, for the machine's other cards
/// too. Where no build suits the driver, the advice starts with the driver to update to.
QString installAdvice(const Framework& framework, const Device& card, const Snapshot& machine);

/// The oldest driver that runs that CUDA on the card. Empty where no driver for the card does, or the tables do not
/// tell.
QString driverForCuda(const Device& card, const Version& cuda);

/// The start of a command that installs packages anew, as the framework's own installer spells it.
QString reinstallCommand(const Framework& framework);

} // namespace dieshot
