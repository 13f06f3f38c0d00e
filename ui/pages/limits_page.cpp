#include "ui/pages/limits_page.h"

#include "core/present/conclusions.h"
#include "core/present/limit_section.h"
#include "ui/base/theme.h"
#include "ui/models/section_model.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/tree_view.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace dieshot {

LimitsPage::LimitsPage()
    : Page("limits", tr("Context limits"), Scope::Device),
      m_controls(new QWidget),
      m_force(new QCheckBox(tr("E&ven if in use"))),
      m_start(new QPushButton(tr("&Query limits"))),
      m_notice(new Banner(Panel::Tone::Information)),
      m_model(new SectionModel(limitSection({}).columns, this)),
      m_view(new TreeView(m_model, tr("Context limits")))
{
    auto* grid = new QGridLayout(m_controls);
    grid->setContentsMargins({});
    int place = 0;
    for (const ContextLimit limit : {ContextLimit::Stack, ContextLimit::Heap, ContextLimit::PrintfBuffer}) {
        auto* size = m_sizes[limit] = new QLineEdit;
        size->setAccessibleName(limitLabel(limit));
        size->setPlaceholderText(tr("such as %1").arg(limit == ContextLimit::Stack ? QString("16K") : QString("256M")));
        connect(size, &QLineEdit::returnPressed, m_start, &QPushButton::click);
        grid->addWidget(theme::label(theme::TextRole::Dim, limitLabel(limit)), 0, place);
        grid->addWidget(size, 1, place++);
    }
    grid->addWidget(m_force, 1, place);
    grid->addWidget(m_start, 1, place + 1);
    connect(m_start, &QPushButton::clicked, this, &LimitsPage::start);

    m_view->setRootIsDecorated(false);
    m_view->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_view->setMaximumHeight(9 * fontMetrics().height());
    setConclusion({tr("A CUDA or HIP context limits each kernel's stack, malloc heap and printf buffer.")});
    QVBoxLayout* column = makeColumn();
    column->addWidget(m_controls);
    column->addWidget(m_notice);
    column->addWidget(m_view);
    column->addStretch();
}

void LimitsPage::present(const PageContext& context)
{
    if (m_session != context.session() || m_device.id != context.device->id)
        m_complaint.clear();
    m_session = context.session();
    m_device = *context.device;
    updateView();
}

void LimitsPage::start()
{
    LimitRequests requests;
    for (const auto& [limit, field] : m_sizes.asKeyValueRange()) {
        if (const auto bytes = parseSize(field->text())) {
            requests.insert(limit, *bytes);
        } else if (!field->text().trimmed().isEmpty()) {
            m_complaint = tr("\"%1\" is not a size such as 4096, 64K or 1.5GiB").arg(field->text());
            updateView();
            return;
        }
    }
    m_complaint.clear();
    m_session->machine().tryLimits(m_device, requests, m_force->isChecked());
}

void LimitsPage::updateView()
{
    const QString obstacle = m_session
        ? m_session->machine().whyOnlyWatched()
        : tr("Context limits can only be queried on a live card, and not in a snapshot.");
    const Maybe<Route> route = obstacle.isEmpty() ? routeToLimits(m_device) : unsupported(obstacle);
    const LimitFindings findings = route ? m_session->limitsOf(m_device.id) : std::unexpected(route.error());
    m_controls->setVisible(route.has_value());
    m_start->setEnabled(m_session && !m_session->machine().isTryingLimits() && !m_session->machine().isBenchmarking());

    const Section section = limitSection(findings.value_or(QList<LimitFinding>()));
    m_model->setSection(section);
    m_view->setHidden(section.rows.isEmpty());
    const QString invitation
        = tr("The query creates a temporary context and reads its limits. Enter a size to see whether "
             "the driver grants it. No other program is affected.");
    if (!m_complaint.isEmpty())
        m_notice->setMessages({m_complaint});
    else if (section.rows.isEmpty())
        m_notice->setMessages({findings ? invitation : findings.error().detail});
    else
        m_notice->setMessages({});
}

} // namespace dieshot
