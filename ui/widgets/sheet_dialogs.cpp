#include "ui/widgets/sheet_dialogs.h"

#include "core/present/sheet_sections.h"
#include "core/text/decoding.h"
#include "ui/base/theme.h"
#include "ui/models/section_table_model.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QTabWidget>
#include <QTreeView>

namespace dieshot {
namespace {

QTreeView* newSectionTable(const QString& name)
{
    auto* table = new QTreeView;
    table->setAccessibleName(name);
    table->setModel(new SectionTableModel(table));
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    return table;
}

void showSectionIn(QTreeView* table, const Section& section)
{
    qobject_cast<SectionTableModel*>(table->model())->setSection(section);
    for (int column = 0; column < section.columns.size(); ++column)
        table->resizeColumnToContents(column);
}

/// The code pages in which Excel saves CSV, and those of older Macs and of Unix.
void addEncodings(QComboBox* box)
{
    box->addItem(SheetDialog::tr("Unicode (UTF-8, or as the file says)"), QString());
    for (const auto& [region, name] :
         QList<std::pair<QString, QString>>{{SheetDialog::tr("Western European"), "windows-1252"},
                                            {SheetDialog::tr("Central European"), "windows-1250"},
                                            {SheetDialog::tr("Cyrillic"), "windows-1251"},
                                            {SheetDialog::tr("Greek"), "windows-1253"},
                                            {SheetDialog::tr("Turkish"), "windows-1254"},
                                            {SheetDialog::tr("Hebrew"), "windows-1255"},
                                            {SheetDialog::tr("Arabic"), "windows-1256"},
                                            {SheetDialog::tr("Baltic"), "windows-1257"},
                                            {SheetDialog::tr("Vietnamese"), "windows-1258"},
                                            {SheetDialog::tr("Thai"), "windows-874"},
                                            {SheetDialog::tr("Japanese"), "Shift_JIS"},
                                            {SheetDialog::tr("Simplified Chinese"), "GB18030"},
                                            {SheetDialog::tr("Traditional Chinese"), "Big5"},
                                            {SheetDialog::tr("Korean"), "windows-949"},
                                            {SheetDialog::tr("Western European"), "macintosh"},
                                            {SheetDialog::tr("Western European"), "ISO-8859-1"},
                                            {SheetDialog::tr("Central European"), "ISO-8859-2"},
                                            {SheetDialog::tr("Unicode"), "UTF-16LE"},
                                            {SheetDialog::tr("Unicode"), "UTF-16BE"}}) {
        if (isKnownEncoding(name))
            box->addItem(QString("%1 (%2)").arg(region, name), name);
    }
}

} // namespace

SheetDialog::SheetDialog(Lab& lab, const QString& path, QWidget* parent)
    : QDialog(parent),
      m_lab(&lab),
      m_path(path),
      m_choices(new QFormLayout),
      m_worksheet(new QComboBox),
      m_encoding(new QComboBox),
      m_dates(new QComboBox),
      m_sample(theme::label(theme::TextRole::Body, {})),
      m_summary(theme::label(theme::TextRole::Strong, {})),
      m_tabs(new QTabWidget)
{
    using inventory::DateOrder;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Merge %1").arg(QFileInfo(path).fileName()));
    addEncodings(m_encoding);
    m_dates->addItem(tr("As the sheet shows"), static_cast<int>(DateOrder::Unknown));
    m_dates->addItem(tr("Day first (25/12/2026)"), static_cast<int>(DateOrder::DayFirst));
    m_dates->addItem(tr("Month first (12/25/2026)"), static_cast<int>(DateOrder::MonthFirst));
    for (const auto& [label, box] :
         {std::pair{tr("&Sheet"), m_worksheet}, {tr("&Encoding"), m_encoding}, {tr("&Dates"), m_dates}}) {
        box->setAccessibleName(QString(label).remove(u'&'));
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        m_choices->addRow(label, box);
        connect(box, &QComboBox::currentIndexChanged, this, &SheetDialog::refresh);
    }
    m_choices->insertRow(2, tr("Preview"), m_sample);
    m_choices->setFieldGrowthPolicy(QFormLayout::FieldsStayAtSizeHint);
    for (QWidget* choice : std::initializer_list<QWidget*>{m_worksheet, m_encoding, m_sample})
        m_choices->setRowVisible(choice, false);
    m_summary->setWordWrap(true);
    for (const Section& section : inventory::previewSections({}, {}))
        m_tabs->addTab(newSectionTable(section.title), section.title);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_merge = buttons->addButton(tr("&Merge"), QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        m_lab->mergeSheet(m_sheet);
        accept();
    });

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_summary);
    layout->addLayout(m_choices);
    layout->addWidget(m_tabs, 1);
    layout->addWidget(buttons);
    resize(900, 560);
    refresh();
}

void SheetDialog::refresh()
{
    m_merge->setEnabled(false);
    m_summary->setText(tr("Reading…"));
    const inventory::SheetOptions options{static_cast<inventory::DateOrder>(m_dates->currentData().toInt()),
                                          m_encoding->currentData().toString(), m_worksheet->currentText()};
    whenReady(m_lab->previewSheet(m_path, options), this,
              [this, reading = ++m_reading](const Lab::Answer<SheetPreview>& preview) {
                  if (reading == m_reading)
                      present(preview ? *preview : SheetPreview{.sheet = std::unexpected(preview.error())});
              });
}

void SheetDialog::present(const SheetPreview& preview)
{
    m_choices->setRowVisible(m_encoding, preview.isText);
    m_choices->setRowVisible(m_sample, !preview.sample.isEmpty());
    m_sample->setText(preview.sample.join(u'\n'));
    m_sheet = preview.sheet.value_or(inventory::Sheet());
    m_merge->setEnabled(preview.sheet.has_value());
    presentSections(inventory::previewSections(m_sheet, preview.outcome));
    if (!preview.isValidText) {
        m_summary->setText(tr("The file is in another encoding. Choose the one in which its text reads right."));
        m_encoding->setFocus();
    } else if (!preview.sheet) {
        m_summary->setText(preview.sheet.error().message());
        if (preview.sheet.error().kind() == inventory::Error::Kind::AmbiguousDate)
            m_dates->setFocus();
    } else {
        m_summary->setText(tr("After the merge: %1").arg(preview.outcome.text()));
    }
    if (m_worksheet->count() == 0 && !m_sheet.otherWorksheets.isEmpty()) {
        const QSignalBlocker blocker(m_worksheet);
        m_worksheet->addItems(QStringList{m_sheet.worksheet} + m_sheet.otherWorksheets);
        m_choices->setRowVisible(m_worksheet, true);
    }
}

void SheetDialog::presentSections(const QList<Section>& sections)
{
    for (int tab = 0; tab < m_tabs->count(); ++tab) {
        showSectionIn(qobject_cast<QTreeView*>(m_tabs->widget(tab)), sections[tab]);
        m_tabs->setTabText(tab, QString("%1 (%2)").arg(sections[tab].title).arg(sections[tab].rows.size()));
    }
}

WaitingRowsDialog::WaitingRowsDialog(Lab& lab, QWidget* parent)
    : QDialog(parent),
      m_lab(&lab),
      m_summary(theme::label(theme::TextRole::Body, {})),
      m_table(newSectionTable(tr("Waiting rows")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Unmatched spreadsheet rows"));
    m_summary->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* drop = buttons->addButton(tr("&Drop the selected rows"), QDialogButtonBox::ActionRole);
    drop->setAutoDefault(false);
    const auto enableDropping = [this, drop] { drop->setEnabled(m_table->selectionModel()->hasSelection()); };
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, enableDropping);
    connect(m_table->model(), &QAbstractItemModel::modelReset, this, enableDropping);
    connect(drop, &QPushButton::clicked, this, &WaitingRowsDialog::dropSelected);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_lab, &Lab::reloaded, this, &WaitingRowsDialog::refresh);

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_summary);
    layout->addWidget(m_table, 1);
    layout->addWidget(buttons);
    resize(900, 420);
    refresh();
}

void WaitingRowsDialog::refresh()
{
    whenReady(m_lab->waitingRows(), this, [this](const Lab::Answer<QList<inventory::WaitingRow>>& rows) {
        showSectionIn(m_table, rows ? inventory::waitingRowSection(*rows) : Section());
        if (!rows)
            m_summary->setText(rows.error().message());
        else if (rows->isEmpty())
            m_summary->setText(tr("Every spreadsheet row has found its card."));
        else
            m_summary->setText(tr("These rows of merged spreadsheets fit no card yet. Each joins its card when a scan "
                                  "shows that, or when you give a card the row's tag or serial."));
    });
}

void WaitingRowsDialog::dropSelected()
{
    const Section& section = qobject_cast<SectionTableModel*>(m_table->model())->section();
    QList<qint64> ids;
    for (const QModelIndex& index : m_table->selectionModel()->selectedRows())
        ids << section.rows[index.row()].id.toLongLong();
    m_lab->dropWaitingRows(ids);
}

} // namespace dieshot
