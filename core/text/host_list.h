#pragma once

#include <QStringList>

#include <expected>

namespace dieshot {

constexpr qsizetype mostListedHosts = 10'000;

/// The hosts of a list as Slurm, pdsh and clush write it, such as "ws[01-12,15],login". The error is the cause.
std::expected<QStringList, QString> hostsInList(const QString& list);

/// "ws04" is also "ws04.cs.example", but that is not "ws04.ee.example".
bool isSameHost(const QString& one, const QString& other);

} // namespace dieshot
