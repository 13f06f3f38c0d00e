#include "ui/widgets/alert_controls.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QSettings>
#include <QSpinBox>

namespace dieshot {

AlertControls::AlertControls()
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setColumnStretch(2, 1);
    for (const auto& [kind, title] : {std::pair{Alert::Kind::Finding, tr("a &health finding appears")},
                                      {Alert::Kind::CardFree, tr("a card becomes &free")},
                                      {Alert::Kind::JobEnded, tr("a &job ends")},
                                      {Alert::Kind::HeldIdle, tr("memory is held without &load")}}) {
        m_kinds[kind] = new QCheckBox(title);
        grid->addWidget(m_kinds[kind], grid->rowCount(), 0, 1, 3);
        connect(m_kinds[kind], &QCheckBox::toggled, this, &AlertControls::changed);
    }
    m_memory = addLimit(*grid, "alerts/memory", tr("a GPU's &memory use reaches"), "%", 90, 100);
    m_heat = addLimit(*grid, "alerts/temperature", tr("a GPU's &temperature reaches"), " °C", 85, 125);
}

AlertControls::Limit AlertControls::addLimit(QGridLayout& grid, const QString& settingsKey, const QString& title,
                                             const QString& suffix, int usual, int most)
{
    Limit limit{settingsKey, new QCheckBox(title), new QSpinBox};
    limit.value->setRange(1, most);
    limit.value->setValue(usual);
    limit.value->setSuffix(suffix);
    limit.value->setKeyboardTracking(false); // Otherwise the first digit of 85 would set it off.
    limit.value->setAccessibleName(QString(title).remove(u'&'));
    const int row = grid.rowCount();
    grid.addWidget(limit.isOn, row, 0);
    grid.addWidget(limit.value, row, 1);
    connect(limit.isOn, &QCheckBox::toggled, this, &AlertControls::changed);
    connect(limit.value, &QSpinBox::valueChanged, this, &AlertControls::changed);
    return limit;
}

Thresholds AlertControls::thresholds() const
{
    const auto valueOf = [](const Limit& limit, double per) {
        return limit.isOn->isChecked() ? std::optional(limit.value->value() / per) : std::nullopt;
    };
    return {valueOf(m_memory, 100), valueOf(m_heat, 1)};
}

QList<Alert::Kind> AlertControls::notifiedKinds() const
{
    QList<Alert::Kind> kinds = m_kinds.keys();
    kinds.removeIf([this](Alert::Kind kind) { return !m_kinds[kind]->isChecked(); });
    return kinds;
}

void AlertControls::restore(const QSettings& settings)
{
    for (const auto& [kind, box] : m_kinds.asKeyValueRange())
        box->setChecked(settings.value("alerts/" + nameOf(kind), kind == Alert::Kind::Finding).toBool());
    for (const Limit& limit : {m_memory, m_heat}) {
        limit.value->setValue(settings.value(limit.settingsKey, limit.value->value()).toInt());
        limit.isOn->setChecked(settings.value(limit.settingsKey + "_on").toBool());
    }
}

void AlertControls::remember(QSettings& settings) const
{
    for (const auto& [kind, box] : m_kinds.asKeyValueRange())
        settings.setValue("alerts/" + nameOf(kind), box->isChecked());
    for (const Limit& limit : {m_memory, m_heat}) {
        settings.setValue(limit.settingsKey, limit.value->value());
        settings.setValue(limit.settingsKey + "_on", limit.isOn->isChecked());
    }
}

} // namespace dieshot
