#include "core/health/cohort.h"

#include "core/cards/derived.h"

namespace dieshot::health {
namespace {

/// Each maker of boards has its own firmware.
QString boardOf(const Device& card)
{
    return card.properties.text("pci.subsystem_vendor_id"_key).value_or(QString())
        + card.properties.text("pci.subsystem_id"_key).value_or(QString());
}

} // namespace

QString Cohort::modelOf(const Device& card)
{
    const Properties& facts = card.properties;
    if (card.hasCutName() && !facts.text("pci.device_id"_key))
        return {};
    const QString model
        = facts.text("name"_key).value_or(QString()) + facts.text("pci.device_id"_key).value_or(QString());
    return model.isEmpty() ? model : card.vendor() + model;
}

void Cohort::add(const Snapshot& snapshot, const Device& card)
{
    // Masked UUIDs are all alike.
    if (const QString uuid = card.bareUuid(); uuid.size() >= 16) {
        if (m_uuids.contains(uuid + card.id))
            return;
        m_uuids << uuid + card.id;
    }
    const auto note = [this](const QString& trait, std::optional<double> value) {
        if (QList<double>& values = m_numbers[trait]; value)
            values.insert(std::ranges::upper_bound(std::as_const(values), *value) - values.cbegin(), *value);
    };
    for (const QString& quantity : {QString("width"), QString("generation")})
        note(quantity, linkLimit(card.properties, quantity));
    note("power.limit"_key, card.properties.number("power.limit"_key));
    for (const BenchmarkResult& result : snapshot.benchmarks) {
        if (const auto own = result.device == card.id ? comparableOf(result, card) : std::nullopt)
            m_speeds[own->kind] << own->speed;
    }
    if (const auto vbios = card.properties.text("vbios.version"_key))
        ++m_vbiosesByBoard[boardOf(card)][vbios->toUpper()];
}

std::optional<Cohort::Usual> Cohort::usual(const QString& trait) const
{
    const QList<double> values = m_numbers.value(trait);
    return values.size() < 2 ? std::nullopt : std::optional(Usual{values[values.size() / 2], values.size()});
}

std::optional<std::pair<QString, qsizetype>> Cohort::usualVbios(const Device& card) const
{
    const QMap<QString, qsizetype> counts = m_vbiosesByBoard.value(boardOf(card));
    std::pair<QString, qsizetype> most;
    for (const auto& [version, cards] : counts.asKeyValueRange())
        most = cards >= most.second ? std::pair(version, cards) : most;
    return counts.size() > 1 || most.second > 1 ? std::optional(most) : std::nullopt;
}

} // namespace dieshot::health
