#include "core/monitor/history.h"

#include <numeric>

namespace dieshot {
namespace {

constexpr quint32 alarmBit = 1U << 31U;
constexpr double coarseSeconds = 30;

size_t columnOf(const Key& key)
{
    return static_cast<size_t>(chartedKeys().indexOf(key));
}

/// Gathers rows into a point per step. The steps are fixed in time, so that the picture holds still as it scrolls.
class Thinner
{
public:
    explicit Thinner(double step) : m_step(step) {}

    void add(double time, const Statistic& reading, const Holders& holders, double longestStep)
    {
        if (!reading.isKnown()) {
            m_lastMissing = time;
            return;
        }
        const double pause = time - m_lastKnown;
        const bool followsGap = m_lastKnown > 0
            && (m_lastMissing > m_lastKnown || pause > std::max(longestStep, m_longestStep)) && pause > m_step;
        if (followsGap)
            m_points.push_back({{}, m_lastKnown + pause / 2});
        if (followsGap || time >= m_stepEnd) {
            m_points.push_back({reading, time, holders});
            m_rowsInLast = 1;
            m_stepEnd = (std::floor(time / m_step) + 1) * m_step;
        } else {
            History::Point& last = m_points.back();
            addHolders(last.holders, last.weight, holders, reading.weight);
            last.add(reading);
            last.time += (time - last.time) / ++m_rowsInLast;
        }
        m_lastKnown = time;
        m_longestStep = longestStep;
    }

    std::vector<History::Point> finish()
    {
        if (m_lastMissing > m_lastKnown)
            m_points.push_back({{}, m_lastMissing});
        return std::move(m_points);
    }

private:
    double m_step;
    double m_stepEnd = 0;
    double m_longestStep = 0;
    double m_lastKnown = 0;
    double m_lastMissing = 0;
    int m_rowsInLast = 0;
    std::vector<History::Point> m_points;
};

} // namespace

void History::Table::append(const HistoryRow& row, quint32 throttles)
{
    for (size_t place = 0; place < row.readings.size(); ++place) {
        if (row.readings[place].isKnown())
            columns.try_emplace(place, heads.size());
    }
    // Most samples have the holders of the one before, and can share them.
    const bool isHeldAlike = !heads.empty() && heads.back().holders == row.holders;
    heads.push_back({std::midpoint(row.first, row.last), static_cast<float>(row.last - row.first + 1) / 2, throttles,
                     isHeldAlike ? heads.back().holders : row.holders});
    for (auto& [place, cells] : columns)
        cells.push_back(place < row.readings.size() ? row.readings[place] : Statistic());
    if (heads.size() <= capacity)
        return;
    heads.pop_front();
    for (auto& [place, cells] : columns)
        cells.pop_front();
}

void History::Table::dropFrom(double time)
{
    if (heads.empty() || heads.back().time < time)
        return;
    heads.erase(std::ranges::lower_bound(heads, time, {}, &Head::time), heads.end());
    for (auto& [place, cells] : columns)
        cells.resize(heads.size());
}

std::pair<size_t, size_t> History::Table::rowsIn(View view, double before) const
{
    const auto rowAt = [&](double time) {
        return static_cast<size_t>(std::ranges::lower_bound(heads, time, {}, &Head::time) - heads.begin());
    };
    if (std::isinf(longestStep))
        return {std::max<size_t>(rowAt(view.from - 2 * view.step), 1) - 1,
                std::min(rowAt(view.to + 2 * view.step) + 1, heads.size())};
    const double margin = std::max(2 * view.step, longestStep);
    return {rowAt(view.from - margin), rowAt(std::min(view.to + margin, before))};
}

std::array<std::pair<const History::Table*, double>, 3> History::Track::tables() const
{
    return {{{&past, qInf()}, {&coarse, fine.heads.front().time}, {&fine, qInf()}}};
}

void History::append(Table& table, const HistoryRow& row)
{
    constexpr qsizetype lastBit = 30;
    quint32 bits = row.isAlarm ? alarmBit : 0;
    for (const QString& reason : row.throttles) {
        if (!m_reasons.contains(reason) && m_reasons.size() <= lastBit)
            m_reasons << (m_reasons.size() < lastBit ? reason : QString("another reason"));
        bits |= 1U << static_cast<unsigned>(m_reasons.contains(reason) ? m_reasons.indexOf(reason) : lastBit);
    }
    table.append(row, bits);
}

History History::brief()
{
    History history;
    history.m_isBrief = true;
    return history;
}

void History::record(const Snapshot& snapshot, double time)
{
    const double before = std::exchange(m_latest, time);
    for (const Device& device : snapshot.devices) {
        auto track = std::ranges::find(m_tracks, device.id, [](const Track& each) { return each.device.id; });
        if (track == m_tracks.end())
            track = m_tracks.insert(track, m_isBrief ? Track{{}, {longestSampleStep, 180}, {75, 120}} : Track());
        track->device = {device.id, device.kind, device.number, device.displayName()};
        const double halfMinute = time - std::fmod(time, coarseSeconds);
        if (time <= track->open.last) { // The clock was set back.
            track->open = {};
            track->fine.dropFrom(time);
            track->coarse.dropFrom(halfMinute);
            track->past.dropFrom(time);
        }
        if (!track->open.isEmpty() && track->open.last < halfMinute)
            append(track->coarse, std::exchange(track->open, {}));
        HistoryRow sample = HistoryRow::of(device.properties, device.processes, time);
        if (const double wait = time - before; wait > 1.5 && wait < longestSampleStep)
            sample.scaleWeights(static_cast<float>(std::round(wait)));
        append(track->fine, sample);
        track->open.add(sample);
    }
    std::erase_if(m_tracks, [&](const Track& track) { return time - track.fine.heads.back().time > keptSeconds; });
}

void History::setPast(const Past& past)
{
    for (Track& track : m_tracks) {
        track.past = {qInf()};
        if (const auto rows = past.constFind(track.device.id); rows != past.cend()) {
            for (const HistoryRow& row : *rows)
                append(track.past, row);
        }
    }
}

double History::sampledSince() const
{
    double since = m_latest;
    for (const Track& track : m_tracks) {
        for (const Table* table : {&track.coarse, &track.fine}) {
            if (!table->heads.empty())
                since = std::min(since, table->heads.front().time - table->heads.front().halfLength + 0.5);
        }
    }
    return since;
}

const History::Track* History::trackOf(const QString& deviceId) const
{
    const auto found = std::ranges::find_if(m_tracks, [&](const Track& track) { return track.device.id == deviceId; });
    return found == m_tracks.end() ? nullptr : &*found;
}

QList<History::DeviceInfo> History::devices() const
{
    QList<DeviceInfo> all;
    for (const Track& track : m_tracks)
        all << track.device;
    return all;
}

History History::narrowedTo(const QStringList& deviceIds) const
{
    History copy = *this;
    std::erase_if(copy.m_tracks, [&](const Track& track) { return !deviceIds.contains(track.device.id); });
    return copy;
}

bool History::has(const QString& deviceId, const Key& key) const
{
    const Track* track = trackOf(deviceId);
    return track && (track->fine.columns.contains(columnOf(key)) || track->past.columns.contains(columnOf(key)));
}

bool History::hasAny(const QString& deviceId) const
{
    const Track* track = trackOf(deviceId);
    return track && (!track->fine.columns.empty() || !track->past.columns.empty());
}

std::vector<History::Point> History::series(const QString& deviceId, const Key& key, View view) const
{
    const Track* track = trackOf(deviceId);
    if (!track)
        return {};
    const bool hasHolders = key == u"memory.used";
    const Holders none;
    Thinner thinner(view.step);
    for (const auto& [table, before] : track->tables()) {
        const auto column = table->columns.find(columnOf(key));
        const auto [first, end] = table->rowsIn(view, before);
        if (column == table->columns.end() || first >= end)
            continue;
        auto cell = column->second.begin() + static_cast<ptrdiff_t>(first);
        auto head = table->heads.begin() + static_cast<ptrdiff_t>(first);
        for (size_t row = first; row < end; ++row, ++cell, ++head)
            thinner.add(head->time, *cell, hasHolders ? head->holders : none, table->longestStep);
    }
    return thinner.finish();
}

History::Point History::current(const QString& deviceId, const Key& key) const
{
    const Track* track = trackOf(deviceId);
    if (!track || !track->fine.columns.contains(columnOf(key)))
        return {};
    const Table::Head& head = track->fine.heads.back();
    return head.time == m_latest ? Point{track->fine.columns.at(columnOf(key)).back(), head.time, head.holders}
                                 : Point();
}

QList<History::Throttling> History::throttling(const QString& deviceId, View view) const
{
    const Track* track = trackOf(deviceId);
    if (!track)
        return {};
    QList<Throttling> spans;
    QList<quint32> bits;
    for (const auto& [table, before] : track->tables()) {
        const auto [first, end] = table->rowsIn(view, before);
        for (size_t row = first; row < end; ++row) {
            const auto& [time, half, throttles, holders] = table->heads[row];
            if (throttles == 0)
                continue;
            const bool goesOn = row > first && table->heads[row - 1].throttles != 0
                && time - table->heads[row - 1].time <= table->longestStep;
            const bool isAlarm = (throttles & alarmBit) != 0;
            if (spans.isEmpty() || spans.last().isAlarm != isAlarm
                || (!goesOn && time - half - spans.last().to > std::max<double>(view.step, half) / 2)) {
                spans << Throttling{time - half, 0, {}, isAlarm};
                bits << 0;
            }
            spans.last().to = time + half;
            bits.last() |= throttles;
        }
    }
    for (qsizetype i = 0; i < spans.size(); ++i) {
        for (unsigned bit = 0; bit < m_reasons.size(); ++bit) {
            if ((bits[i] >> bit & 1U) != 0)
                spans[i].reasons << m_reasons[bit];
        }
    }
    return spans;
}

const History::Point* pointAt(const std::vector<History::Point>& series, double time, double step)
{
    const auto after = std::ranges::lower_bound(series, time, {}, &History::Point::time);
    const History::Point* next = after == series.end() || !after->isKnown() ? nullptr : &*after;
    const History::Point* last = after == series.begin() || !(after - 1)->isKnown() ? nullptr : &*(after - 1);
    if (next && last)
        return time - last->time < next->time - time ? last : next;
    const History::Point* edge = next ? next : last;
    return edge && std::abs(edge->time - time) <= step ? edge : nullptr;
}

} // namespace dieshot
