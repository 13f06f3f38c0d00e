#pragma once

#include "core/model/device.h"

#include <QVersionNumber>

namespace dieshot {

using Version = QVersionNumber;

/// The first two numbers, which are what CUDA's compatibility goes by. Null for a text that starts with no number.
Version majorAndMinor(const QString& text);

/// The card's compute capability; null where it is not known.
Version capabilityOf(const Device& card);

struct CudaRelease
{
    Version cuda;
    /// The newest PTX that its driver compiles.
    Version ptx;
    /// The Linux driver that came with it.
    QString driver;
};

struct NvidiaChip
{
    Version capability;
    Version firstCuda;
    /// Null while toolkits still build for it.
    Version lastCuda;
    bool isTegra = false;

    bool isDroppedBy(const Version& cuda) const { return !lastCuda.isNull() && cuda > lastCuda; }
    bool isBuiltBy(const Version& cuda) const { return cuda >= firstCuda && !isDroppedBy(cuda); }
    /// The releases that build for it, such as "CUDA 9.0 to 12.9" or "CUDA 11.8 or later".
    QString toolkitsText() const;
};

struct RocmRelease
{
    Version from;
    /// The last release of the range, which includes every release whose number starts with it.
    Version to;
    QStringList targets;
    QStringList deprecated;
};

/// Which toolkits, drivers and chips go together. A lookup gives null for what the tables do not have.
struct SupportTables
{
    QString asOf;
    /// The releases, oldest first.
    QList<CudaRelease> cudaReleases;
    QMap<int, QString> driverFloors;
    QList<NvidiaChip> nvidiaChips;
    QList<RocmRelease> rocmReleases;
    /// The ROCm that each HIP came with, from the first whose number differs.
    QMap<Version, Version> rocmByHip;
    QMap<QString, QStringList> genericTargets;
    /// AMD's targets, by their number in a code object's ELF flags.
    QMap<int, QString> amdTargets;

    bool isBeyond(const Version& cuda) const { return cuda > cudaReleases.last().cuda; }
    /// The last release that is no newer than `cuda`. Null where `cuda` lies before or beyond the tables.
    const CudaRelease* releaseUpTo(const Version& cuda) const;
    const CudaRelease* firstToCompile(const Version& ptx) const;
    const NvidiaChip* chip(const Version& capability) const;
    const NvidiaChip* chipOf(const Device& card) const;
    const RocmRelease* rocm(const Version& release) const;

    /// The ROCm that a HIP of that major and minor version came with.
    Version rocmOfHip(const Version& hip) const;

    /// The newest CUDA that the card's driver supports, as it says or else as its own number tells.
    Version cudaLevelOf(const Device& card) const;
    /// The oldest driver that runs programs of that CUDA; empty if the tables do not tell.
    QString driverFloorOf(const Version& cuda) const;
    /// From CUDA 11 on, a driver that has reached the floor runs the programs of its whole major release.
    bool driverRuns(const Device& card, const Version& toolkit) const;
    /// Such as "the tables of 2026-12-25".
    QString title() const { return "the tables of " + asOf; }
};

/// The built-in ones, or later ones from dieshot/compatibility.json in a data folder.
const SupportTables& supportTables();

/// Such as "Update the driver to 570.26 or later". It keeps within the card's last branch, and is empty where `release`
/// lies beyond that.
QString adviceToUpdateDriver(const Device& card, const QString& release);

} // namespace dieshot
