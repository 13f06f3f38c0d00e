#pragma once

#include "core/monitor/roster.h"

/// A sample in Prometheus's text format. A missing reading is left out.
namespace dieshot {

/// Our own names: the keys with their base units.
QByteArray prometheusMetrics(const QList<Roster::Entry>& devices, double time);

/// dcgm-exporter's names, units and labels. Its releases differ in what they call the host's label.
QByteArray dcgmMetrics(const QList<Roster::Entry>& devices, const QString& hostLabel, const QString& hostName);

} // namespace dieshot
