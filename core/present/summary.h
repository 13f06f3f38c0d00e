#pragma once

#include "core/model/property_rows.h"
#include "core/model/snapshot.h"
#include "core/present/badges.h"

/// What is worth seeing first, chosen once for the window, the terminal and the report.
namespace dieshot {

/// A live reading beside its limit.
struct Gauge
{
    QString label;
    /// The reading, or the word for its reason.
    QString value;
    /// Such as "of 700 W"; may be empty.
    QString limit;
    /// Unset where the reading or its limit is missing.
    std::optional<double> share;
    bool isMissing = false;
    QString detail = {};
    Concern concern = Concern::None;
};

/// A gauge is of concern only as far as the machine's `findings` raise an alarm over its reading.
QList<Gauge> gaugesOf(const Device& device, const health::Findings& findings = {});

/// The name without the words that push the model out of a narrow column, such as "RTX 4090".
QString shortName(const QString& name);
/// The device's name, after its number where the machine has several GPUs.
QString numberedName(const Snapshot& snapshot, const Device& device);

/// The facts of a data sheet that this device has values for, under a few headings.
QList<PropertyGroup> keyFacts(const Device& device);

/// Such as "Hopper · 132 SMs · 79.65 GiB · 0000:01:00.0".
QString tagline(const Device& device);
QString tagline(const Snapshot& snapshot);

/// What a person must know before trusting the device's figures; empty when all is well.
QStringList noticesOf(const Device& device);
/// Which vendors were not found and why, and the backends' failures that no other notice tells.
QStringList machineNotices(const Snapshot& snapshot);

} // namespace dieshot
