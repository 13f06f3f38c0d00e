#include "ui/pages/software_page.h"

#include "core/model/redact.h"
#include "core/present/conclusions.h"
#include "core/present/machine_sections.h"
#include "core/present/software_sections.h"
#include "ui/models/section_model.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/tree_view.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPushButton>

namespace dieshot {

SoftwarePage::SoftwarePage()
    : Page("software", tr("Software"), Scope::Machine),
      m_notice(new Banner(Panel::Tone::Information)),
      m_model(new SectionModel(softwareColumns(), this)),
      m_view(new TreeView(m_model, tr("Software")))
{
    for (const int column : {0, 1, 2})
        m_view->header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
    m_view->setColumnWidth(3, 56 * fontMetrics().averageCharWidth());
    auto* copy = new QPushButton(tr("Copy for a &bug report"));
    connect(copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(softwareAsMarkdown(redacted(m_shown))); });

    QVBoxLayout* column = makeColumn();
    column->addWidget(m_notice);
    column->addWidget(m_view);
    column->addWidget(copy, 0, Qt::AlignRight);
}

bool SoftwarePage::search(const QString& text, WithoutMatch otherwise)
{
    m_view->search(text, otherwise);
    return true;
}

void SoftwarePage::present(const PageContext& context)
{
    m_shown = context.document.snapshot;
    setConclusion(softwareConclusion(m_shown));
    if (const QString why = context.document.whyOnlyWatched(); !why.isEmpty())
        m_notice->setMessages({why});
    else
        m_notice->setMessages(m_shown.stack.isEmpty() ? QStringList{whyNoSoftware(m_shown)} : QStringList());
    m_model->setSections(softwareSections(m_shown) << environmentSection(m_shown) << backendSection(m_shown));
}

} // namespace dieshot
