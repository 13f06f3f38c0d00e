#include "ui/widgets/time_controls.h"

#include "core/history/history_file.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QPushButton>

namespace dieshot {

constexpr double shortestSpan = 10;

TimeControls::TimeControls() : m_ranges(new QComboBox), m_pause(new QPushButton(tr("&Pause")))
{
    for (const auto& [minutes, title] : {std::pair{1, tr("1 minute")},
                                         {5, tr("5 minutes")},
                                         {15, tr("15 minutes")},
                                         {60, tr("1 hour")},
                                         {360, tr("6 hours")},
                                         {1440, tr("1 day")},
                                         {7 * 1440, tr("7 days")},
                                         {30 * 1440, tr("30 days")},
                                         {90 * 1440, tr("90 days")}})
        m_ranges->addItem(title, 60.0 * minutes);
    m_ranges->setPlaceholderText(tr("Zoomed"));
    m_ranges->setMinimumContentsLength(static_cast<int>(tr("Whole recording").size()));
    m_ranges->setAccessibleName(tr("Range of time"));
    m_pause->setCheckable(true);
    m_pause->setToolTip(tr("Holds the picture. Sampling and recording go on."));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_ranges);
    row->addWidget(m_pause);

    connect(m_ranges, &QComboBox::activated, this, [this] { setRange(m_ranges->currentData().toDouble()); });
    connect(m_pause, &QPushButton::clicked, this,
            [this](bool isPaused) { moveTo(m_span, isPaused ? std::optional(history().latest()) : std::nullopt); });
}

void TimeControls::setSource(const History* live, const std::shared_ptr<const Recording>& recording)
{
    m_live = live;
    if (std::exchange(m_recording, recording) == recording)
        return;
    m_pause->setVisible(!recording);
    reset();
}

const History& TimeControls::history() const
{
    static const History none;
    if (m_recording)
        return m_recording->history;
    return m_live ? *m_live : none;
}

double TimeControls::wholeSpan() const
{
    return m_recording ? std::max(shortestSpan, history().latest() - history().sampledSince())
                       : dieshot::history::keptSeconds;
}

History::View TimeControls::view(int points) const
{
    const double end = m_end.value_or(history().latest());
    return {end - m_span, end, m_span / points};
}

void TimeControls::zoom(double factor, double around)
{
    const double span = std::clamp(m_span * factor, shortestSpan, wholeSpan());
    // Near the right edge, and on the way out, the present stays in view.
    const bool follows = !m_end && (around > 0.9 || factor > 1);
    moveTo(span, follows ? std::nullopt : std::optional(view(1).to + (span - m_span) * (1 - around)));
}

void TimeControls::pan(double share)
{
    const double end = view(1).to + share * m_span;
    if (share != 0)
        moveTo(m_span, end >= history().latest() ? std::nullopt : std::optional(end));
}

void TimeControls::reset()
{
    moveTo(m_recording ? wholeSpan() : m_range, {});
}

void TimeControls::setRange(double seconds)
{
    if (m_ranges->findData(seconds) < 0)
        return;
    m_range = seconds;
    moveTo(seconds, m_end);
}

void TimeControls::moveTo(double span, std::optional<double> end)
{
    const double now = history().latest();
    m_span = span;
    m_end = end ? std::optional(std::clamp(*end, std::min(now, now - wholeSpan() + span), now)) : std::nullopt;
    m_ranges->setCurrentIndex(m_ranges->findData(span));
    m_ranges->setPlaceholderText(m_recording && span == wholeSpan() ? tr("Whole recording") : tr("Zoomed"));
    m_pause->setChecked(end.has_value());
    Q_EMIT changed();
}

} // namespace dieshot
