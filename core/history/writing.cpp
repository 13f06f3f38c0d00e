#include "core/history/writing.h"

#include "core/history/row_format.h"
#include "core/monitor/monitored_devices.h"

#include <bit>

namespace dieshot::history {
namespace {

struct Span
{
    HistoryRow readings = {};
    Use use = {};
    quint64 counted = 0;

    void add(const Span& other)
    {
        readings.add(other.readings);
        use.add(other.use);
        counted |= other.counted;
    }
};

/// By their starts.
using Spans = std::map<qint64, Span>;

Spans storedSpans(HistoryFile& file, qint64 seconds, qint64 card, qint64 from, qint64 to)
{
    Spans spans;
    for (const sql::Row& row : file.run("SELECT start, readings, use, counted FROM spans"
                                        " WHERE level = ? AND card = ? AND start BETWEEN ? AND ?",
                                        {seconds, card, startOfRow(from, seconds), to}))
        spans[row.integer(0)] = {decodeReadings(row.bytes(1), row.integer(0)), decodeUse(row.bytes(2)),
                                 static_cast<quint64>(row.integer(3))};
    return spans;
}

void addSpans(HistoryFile& file, qint64 seconds, qint64 card, const Spans& additions)
{
    Spans stored = storedSpans(file, seconds, card, additions.begin()->first, additions.rbegin()->first);
    for (const auto& [start, addition] : additions) {
        Span& span = stored[start];
        span.add(addition);
        file.run(
            "REPLACE INTO spans VALUES (?, ?, ?, ?, ?, ?)",
            {seconds, card, start, static_cast<qint64>(span.counted), encode(span.use), encode(span.readings, start)});
    }
}

/// The readings of a sample for the seconds from `first` to `last` of one row, of which `fresh` have not been counted.
/// The other writer may lack a reading that this one has, and then that counts for all of them.
HistoryRow weighted(HistoryRow sample, qint64 first, qint64 last, int fresh, const HistoryRow& stored)
{
    sample.first = static_cast<double>(std::min(first, last));
    sample.last = static_cast<double>(last);
    sample.scaleWeights(static_cast<float>(fresh));
    for (size_t place = 0; place < sample.readings.size() && !stored.isEmpty(); ++place) {
        if (place >= stored.readings.size() || !stored.readings[place].isKnown())
            sample.readings[place].weight = static_cast<float>(last - first + 1);
    }
    return sample;
}

QList<const Device*> keptDevices(const Snapshot& machine)
{
    QList<const Device*> devices;
    for (const Device& device : machine.devices) {
        if (isReadableGpu(device))
            devices << &device;
    }
    return devices.isEmpty() ? machine.devicesOf(DeviceKind::Cpu) : devices;
}

} // namespace

void SampleBatch::add(const Snapshot& machine, double time)
{
    for (const Device* device : keptDevices(machine)) {
        const CardName name = CardName::of(*device, machine);
        // A wait that is far longer than the one before, as over a suspend, has not been observed.
        Pace& pace = m_paces[name.place + name.uuid];
        const double wait = pace.time > 0 && time > pace.time ? time - pace.time : 1;
        const double reach = std::min({wait, std::max(6.0, 2.5 * pace.interval), double{longestSample}});
        const auto last = static_cast<qint64>(time);
        const auto first = static_cast<qint64>(time - reach) + 1;
        pace = {time, pace.time > 0 ? wait : pace.interval};

        const Use use = device->kind == DeviceKind::Gpu ? Use::ofOneSecond(*device) : Use();
        // Another writer may be able to read the card, so these seconds are left to it.
        if (device->kind == DeviceKind::Gpu && use.shares.isEmpty() && !device->properties.number("memory.used"_key)
            && !device->properties.number("temperature.core"_key))
            continue;
        Card& card = m_cards[name.place + name.uuid];
        card.name = name;
        card.samples.push_back({first, last, HistoryRow::of(device->properties, device->processes, time), use});
        m_latest = last;
    }
}

SampleBatch SampleBatch::take()
{
    SampleBatch taken = std::exchange(*this, {});
    m_paces = std::exchange(taken.m_paces, {});
    return taken;
}

void SampleBatch::writeTo(HistoryFile& file) const
{
    if (isEmpty())
        return;
    file.trim(m_latest);
    for (const Card& card : m_cards)
        write(file, file.noteCard(card.name, card.samples.back().last), card.samples);
}

void SampleBatch::write(HistoryFile& file, qint64 card, const std::vector<Sample>& samples)
{
    constexpr qint64 finest = levels.front().seconds;
    const auto [earliest, latest] = std::ranges::minmax_element(samples, {}, &Sample::last);
    Spans stored = storedSpans(file, finest, card, earliest->last - longestSample, latest->last);
    Spans additions;
    for (const Sample& sample : samples) {
        // Whether an older second has been counted can no longer be told.
        const qint64 from = std::max(startOfRow(std::min(sample.first, sample.last), finest), file.keptFrom().front());
        for (qint64 start = from; start <= sample.last; start += finest) {
            const qint64 first = std::max(sample.first, start);
            const qint64 last = std::min(sample.last, start + finest - 1);
            const quint64 own = ((quint64{1} << (last - first + 1)) - 1) << (first - start);
            Span& addition = additions[start];
            const int fresh = std::popcount(own & ~(stored[start].counted | addition.counted));
            addition.readings.add(weighted(sample.readings, first, last, fresh, stored[start].readings));
            if (fresh > 0)
                addition.use.add(sample.useOfOneSecond, fresh);
            addition.counted |= own;
        }
    }
    for (size_t level = 0; level < levels.size() && !additions.empty(); ++level) {
        const qint64 seconds = levels.at(level).seconds;
        if (level > 0) {
            for (const auto& [start, finer] : std::exchange(additions, {}))
                additions[startOfRow(start, seconds)].add({finer.readings, finer.use});
        }
        addSpans(file, seconds, card, additions);
    }
}

} // namespace dieshot::history
