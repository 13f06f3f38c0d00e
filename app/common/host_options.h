#pragma once

#include "app/common/options.h"

namespace dieshot {

Option& addSshConfigOption(Options& options, QString& sshConfig);

/// --on and --ssh-config, for the window and the commands.
struct HostOptions
{
    QStringList lists;
    QString sshConfig;

    void addTo(Options& options);
    bool areGiven() const { return !lists.isEmpty(); }
    /// Whether they are a single name, so that the answer can have the form that it has for this machine.
    bool nameOneHost() const;
    /// Each host once. `all` stands for the hosts in service of the inventory at that address. It throws Fatal and
    /// inventory::Error.
    QStringList hosts(const QString& database) const;
};

} // namespace dieshot
