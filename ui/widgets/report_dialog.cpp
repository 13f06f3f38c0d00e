#include "ui/widgets/report_dialog.h"

#include "ui/base/theme.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace dieshot {

ReportDialog::ReportDialog(const QList<ReportPart>& offered, Masking masking, QWidget* parent)
    : QDialog(parent),
      m_note(new QPlainTextEdit),
      m_masks(new QCheckBox(tr("&Mask names, folders, serial numbers and UUIDs")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export report"));
    m_note->setAccessibleName(tr("Note"));
    m_note->setPlaceholderText(tr("Optional, such as a ticket number or what went wrong"));
    m_note->setTabChangesFocus(true);
    m_note->setFixedHeight(5 * fontMetrics().lineSpacing());

    auto* column = new QVBoxLayout(this);
    column->addWidget(theme::label(theme::TextRole::Strong, tr("Note for the first page")));
    column->addWidget(m_note);
    column->addSpacing(8);
    column->addWidget(theme::label(theme::TextRole::Strong, tr("Parts to show")));
    auto* grid = new QGridLayout;
    column->addLayout(grid);
    const auto rows = static_cast<int>(offered.size() + 1) / 2;
    for (const ReportPart part : offered) {
        auto* box = new QCheckBox(labelOf(part));
        box->setChecked(true);
        grid->addWidget(box, grid->count() % rows, grid->count() / rows);
        m_parts.insert(part, box);
    }
    column->addSpacing(8);
    column->addWidget(theme::label(theme::TextRole::Strong, tr("Privacy")));
    m_masks->setChecked(masking == Masking::On);
    column->addWidget(m_masks);
    QLabel* hint = theme::label(theme::TextRole::Dim,
                                tr("Whichever parts it shows, the file holds a whole snapshot, so that dieshot can "
                                   "open it again. Masking covers that snapshot too, but not your note."));
    hint->setWordWrap(true);
    column->addWidget(hint);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &ReportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    column->addSpacing(8);
    column->addWidget(buttons);
    buttons->addButton(tr("&Save as…"), QDialogButtonBox::AcceptRole)->setDefault(true);
    setMinimumWidth(460);
}

QString ReportDialog::labelOf(ReportPart part)
{
    return QMap<ReportPart, QString>{{ReportPart::Findings, tr("Health findings")},
                                     {ReportPart::Totals, tr("Totals and value")},
                                     {ReportPart::Devices, tr("Devices and processes")},
                                     {ReportPart::Benchmarks, tr("Benchmark results")},
                                     {ReportPart::Monitoring, tr("Monitoring charts")},
                                     {ReportPart::Topology, tr("Topology")},
                                     {ReportPart::Software, tr("Software")},
                                     {ReportPart::Usage, tr("Usage by user and card")},
                                     {ReportPart::Changes, tr("Inventory changes")},
                                     {ReportPart::Properties, tr("All properties")}}
        .value(part);
}

void ReportDialog::accept()
{
    ReportOptions options{m_note->toPlainText()};
    for (const auto& [part, box] : m_parts.asKeyValueRange()) {
        if (!box->isChecked())
            options.leftOut << part;
    }
    QDialog::accept(); // It makes way for the file dialog first.
    Q_EMIT chosen(options, m_masks->isChecked() ? Masking::On : Masking::Off);
}

} // namespace dieshot
