#include "core/backends/backend.h"

namespace dieshot {

CardCount notStartedWhileACardSleeps(const QString& runtime)
{
    return {0, runtime + " was not started, since that would wake a sleeping card; a deep scan starts it"};
}

std::unexpected<Missing> needsAContext(const QString& runtime)
{
    return unsupported(runtime + " reports this only inside a context, which a deep scan creates");
}

Maybe<QStringList> accessiblePeers(int own, int count, const std::function<Maybe<int>(int peer)>& canAccess)
{
    QStringList peers;
    for (int peer = 0; peer < count; ++peer) {
        const Maybe<int> answer = peer != own ? canAccess(peer) : 0;
        if (!answer)
            return std::unexpected(answer.error());
        if (*answer != 0)
            peers << QString::number(peer);
    }
    return peers;
}

Device partitionView(quint32 index, const QString& source)
{
    Device partition{
        .id = QString("partition%1").arg(index), .kind = DeviceKind::Partition, .parent = protocol::cardId};
    const Recorder out(partition.properties, source);
    out.value("partition.index"_key, index);
    recordStatus(out, DeviceStatus::Ok);
    return partition;
}

} // namespace dieshot
