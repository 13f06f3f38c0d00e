#include "core/backends/nvml/nvml_card.h"

namespace dieshot::nvml {

QString Card::farEnd(unsigned link) const
{
    const Maybe<LinkEnd> kind = m_api->nvmlDeviceGetNvLinkRemoteDeviceType.get(m_handle, link);
    if (kind == switchEnd)
        return "switch";
    if (kind == cpuEnd)
        return "cpu";
    // A guest gets all ones for a device that it was not given.
    const Maybe<PciInfo> pci = m_api->nvmlDeviceGetNvLinkRemotePciInfo_v2.get(m_handle, link);
    const auto address = pci ? addressIn(*pci) : std::nullopt;
    return address && address->domain != ~0U ? address->toString() : QString("unseen");
}

QList<unsigned> Card::readLinks() const
{
    constexpr unsigned mostLinks = 72; // Four times what a card has so far; the driver's error ends the list.
    QList<unsigned> active;
    QStringList ends;
    int inactive = 0;
    for (unsigned link = 0; link < mostLinks; ++link) {
        const Maybe<Switch> state = m_api->nvmlDeviceGetNvLinkState.get(m_handle, link);
        const bool isPastTheLast
            = !state && (is(state.error(), Status::invalidArgument) || state.error().reason == Absence::Unsupported);
        if (!state && (link == 0 || !isPastTheLast)) {
            m_out.missing("nvlink.peers"_key, state.error());
            return {};
        }
        if (!state)
            break;
        if (isOn(*state)) {
            active << link;
            ends << farEnd(link);
        } else {
            ++inactive;
        }
    }
    m_out.value("nvlink.peers"_key, ends);
    m_out.value("nvlink.inactive"_key, inactive);
    if (!ends.isEmpty())
        m_out.put("nvlink.speed"_key, field(linkSpeedField),
                  [](double speed) { return positive(units::fromMega(speed)); });
    return active;
}

/// Up to Hopper the driver adds up all links. From Blackwell on it has other counters, and only for each link.
void Card::readLinkErrors(const QList<unsigned>& links) const
{
    const auto total = [&](std::initializer_list<unsigned> fields, const QList<unsigned>& scopes) -> Maybe<double> {
        double sum = 0;
        for (const unsigned id : fields) {
            for (const unsigned scope : scopes) {
                const Maybe<double> count = field(id, scope);
                if (!count)
                    return count;
                sum += *count;
            }
        }
        return sum;
    };
    const Maybe<double> recoveries = field(linkRecoveriesField);
    m_out.put("nvlink.recoveries"_key, recoveries ? recoveries : total({oneLinksRecoveriesField}, links));
    m_out.put("nvlink.errors"_key,
              recoveries ? total({flitErrorsField, dataErrorsField, linkReplaysField}, QList<unsigned>{0U})
                         : total({oneLinksErrorsField}, links));
}

} // namespace dieshot::nvml
