#include "core/present/topology_sections.h"

#include "core/model/catalog.h"
#include "core/model/words.h"
#include "core/topology/topology.h"

namespace dieshot {
namespace {

Section deviceMatrix(const QString& title, const QList<Device>& devices,
                     const std::function<QString(const Device&, const Device&)>& cellFor)
{
    Section section{title, {{}}};
    for (const Device& from : devices) {
        section.columns << Section::Column{"GPU " + from.number};
        QStringList cells{"GPU " + from.number};
        for (const Device& to : devices)
            cells << (from.id == to.id ? QString("-") : cellFor(from, to));
        section.addRow(cells);
    }
    return section;
}

Section indexSection(const Snapshot& snapshot, const QList<RuntimeView>& views)
{
    Section section{Words::tr("Device index in each runtime"), {{}}};
    for (const RuntimeView& view : views)
        section.columns << Section::Column{view.backend.title};
    for (const Device& device : snapshot.devices) {
        if (device.kind == DeviceKind::Cpu)
            continue;
        QStringList cells{"GPU " + device.number};
        for (const RuntimeView& view : views) {
            const QString index = view.indexOf(device);
            cells << (index.isEmpty() ? QString("-") : index)
                    + (view.defaultDeviceId() == device.id ? QString(" (default)") : QString());
        }
        section.addRow(cells);
    }
    return section;
}

Section peerAccessSection(const Snapshot& snapshot, const RuntimeView& view)
{
    QList<Device> listed = snapshot.devices;
    listed.removeIf([&](const Device& device) { return view.indexOf(device).isEmpty(); });
    QStringList reasons;
    const auto accessText = [&](const Device& from, const Device& to) {
        const Maybe<bool> answer = view.canAccess(from, to);
        if (!answer)
            reasons << answer.error().detail;
        return answer ? formatValue(*answer, Unit::Flag) : QString("unknown");
    };
    Section section
        = deviceMatrix(Words::tr("Peer access in %1, from row to column").arg(view.backend.title), listed, accessText);
    reasons.removeDuplicates();
    section.notes = reasons;
    return section;
}

} // namespace

QList<Section> topologySections(const Snapshot& snapshot)
{
    QList<Section> sections;
    const QList<RuntimeView> views = runtimeViews(snapshot);
    if (!views.isEmpty())
        sections << indexSection(snapshot, views);

    QList<Device> cards = snapshot.devices;
    cards.removeIf([](const Device& device) { return device.kind != DeviceKind::Gpu; });
    const QList<DirectLink> links = directLinks(snapshot);
    if (cards.size() > 1)
        sections << deviceMatrix(
            Words::tr("Connection between each pair of GPUs"), cards,
            [&](const Device& from, const Device& to) { return wayBetween(snapshot, links, from, to); });

    for (const RuntimeView& view : views) {
        if (view.hasPeerAccess())
            sections << peerAccessSection(snapshot, view);
    }
    return sections;
}

Section directLinkSection(const Snapshot& snapshot)
{
    const auto nameOfEnd = [&](const QString& end) {
        const Device* card = snapshot.device(end);
        return card && card->kind != DeviceKind::Cpu ? "GPU " + card->number : nameOfFarEnd(end);
    };
    Section section{"Direct links", {{"From"}, {"Link"}, {"To"}}};
    for (const DirectLink& link : directLinks(snapshot))
        section.addRow({nameOfEnd(link.from), link.label(), nameOfEnd(link.to)});
    return section;
}

Section rankSection(const QList<RankPlace>& ranks)
{
    Section section{"Ranks", {{"Rank"}, {"GPU"}, {"NUMA node"}, {"CPUs"}, {"Remarks", ColumnKind::Remark}}};
    for (const RankPlace& place : ranks)
        section.addRow({QString::number(place.rank), place.gpu.number,
                        place.numaNode ? QString::number(*place.numaNode) : QString("unknown"),
                        place.cpus.isEmpty() ? QString("unknown") : formatCpuList(place.cpus), place.remark});
    return section;
}

} // namespace dieshot
