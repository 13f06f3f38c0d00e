#include "app/common/host_options.h"

#include "app/common/exit_status.h"
#include "core/inventory/collect/collection.h"
#include "core/inventory/collect/known_hosts.h"

#include <QFileInfo>

namespace dieshot {
namespace {

QStringList namesInLists(const QStringList& lists)
{
    const auto names = inventory::hostsIn(lists.join(u'\n'));
    if (!names || (names->isEmpty() && !lists.isEmpty()))
        reject("--on: " + (names ? QString("it names no host") : names.error()));
    return *names;
}

} // namespace

Option& addSshConfigOption(Options& options, QString& sshConfig)
{
    return options.add({"--ssh-config", "FILE", "Use this ssh configuration instead of ~/.ssh/config",
                        Option::Values::One, [&sshConfig](const QString& path) {
                            if (!QFileInfo::exists(path))
                                reject("--ssh-config: there is no file " + path);
                            sshConfig = path;
                        }});
}

void HostOptions::addTo(Options& options)
{
    options.list("--on", lists, "HOST[,HOST…]",
                 "Read these hosts over ssh. Takes ranges such as 'ws[01-12]', and `all` for every host in the "
                 "inventory. Can be repeated");
    addSshConfigOption(options, sshConfig);
}

bool HostOptions::nameOneHost() const
{
    const QStringList names = namesInLists(lists);
    return names.size() == 1 && names.first() != "all";
}

QStringList HostOptions::hosts(const QString& database) const
{
    QStringList names = namesInLists(lists);
    if (names.removeAll("all") > 0) {
        inventory::Database store(inventory::Address::parse(database), inventory::Access::Read);
        store.checkExists();
        names << namesToCollect(store);
        if (names.isEmpty())
            reject("--on all: the inventory has no host in service yet");
    }
    names.removeDuplicates();
    return names;
}

} // namespace dieshot
