#include "ui/pages/totals_page.h"

#include "core/present/conclusions.h"
#include "core/present/inventory_sections.h"
#include "core/present/value_sections.h"
#include "ui/base/theme.h"
#include "ui/models/section_model.h"
#include "ui/widgets/table_panel.h"
#include "ui/widgets/tree_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QSettings>

namespace dieshot {

using inventory::Card;
using inventory::Field;

TotalsPage::TotalsPage(Lab& lab)
    : Page("totals", tr("Totals"), Scope::Inventory),
      m_lab(&lab),
      m_fields(new QComboBox),
      m_groupModel(new SectionModel({}, this)),
      m_groups(new TreeView(m_groupModel, tr("Totals by the chosen field"))),
      m_note(theme::label(theme::TextRole::Dim)),
      m_models(new TablePanel),
      m_drivers(new TablePanel)
{
    QVBoxLayout* column = makeScrollingColumn();
    column->addWidget(makeGroupsPanel());
    column->addWidget(m_models);
    column->addWidget(m_drivers);
    column->addStretch();
}

QWidget* TotalsPage::makeGroupsPanel()
{
    m_fields->setAccessibleName(tr("Field to total by"));
    m_fields->setToolTip(tr("Choose a field, or type any property's key and press Enter."));
    m_fields->setEditable(true);
    m_fields->lineEdit()->setAccessibleName(m_fields->accessibleName());
    m_fields->setInsertPolicy(QComboBox::NoInsert);
    m_fields->setCompleter(nullptr);
    m_fields->setMinimumWidth(220);
    m_fields->setMaxVisibleItems(20);
    connect(m_fields, &QComboBox::textActivated, this, &TotalsPage::chooseField);
    connect(m_fields->lineEdit(), &QLineEdit::returnPressed, this, [this] { chooseField(m_fields->currentText()); });
    m_groups->setRootIsDecorated(false);
    m_groups->setFrameShape(QFrame::NoFrame);
    m_note->setWordWrap(true);

    auto* heading = new QHBoxLayout;
    heading->addWidget(theme::label(theme::TextRole::Strong, tr("Cards and value by")));
    heading->addWidget(m_fields);
    heading->addStretch();
    auto* panel = new Panel;
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(16, 12, 16, 14);
    column->addLayout(heading);
    column->addWidget(m_groups);
    column->addWidget(m_note);
    return panel;
}

void TotalsPage::present(const PageContext& /*context*/)
{
    if (std::exchange(m_revision, m_lab->revision()) != m_lab->revision())
        refresh();
}

void TotalsPage::restore(const QSettings& settings)
{
    m_key = settings.value("totals/field", m_key).toString();
}

void TotalsPage::remember(QSettings& settings) const
{
    settings.setValue("totals/field", m_key);
}

void TotalsPage::chooseField(const QString& text)
{
    // Two entries may read alike, such as a card's vendor and an asset field of that name.
    const int entry
        = m_fields->itemText(m_fields->currentIndex()) == text ? m_fields->currentIndex() : m_fields->findText(text);
    const QString key = entry >= 0 ? m_fields->itemData(entry).toString() : text.trimmed();
    if (!key.isEmpty() && std::exchange(m_key, key) != key)
        refresh();
}

void TotalsPage::refresh()
{
    const Field field(m_key);
    whenReady(m_lab->cards({.neededFields = {field}}), this, [this, field](const Lab::Answer<QList<Card>>& cards) {
        showGroups(cards ? valueSection(*cards, field) : Section{.notes = {cards.error().message()}});
        if (cards)
            showCounts(cards);
        else // An unknown field must not cost the other totals, or the list of fields.
            whenReady(m_lab->cards({}), this, [this](const Lab::Answer<QList<Card>>& all) { showCounts(all); });
    });
}

void TotalsPage::showCounts(const Lab::Answer<QList<Card>>& cards)
{
    const QList<Section> totals = cards
        ? totalSections(*cards)
        : QList{Section{.title = tr("There are no totals"), .notes = {cards.error().message()}}};
    const QString count = counted(cards ? cards->size() : 0, tr("1 card"), tr("%1 cards"));
    setConclusion({cards ? tr("The inventory has %1 of %2.")
                               .arg(count, counted(totals.first().rows.size(), tr("1 model"), tr("%1 models")))
                         : QString()});
    m_models->setSection(totals.first());
    m_drivers->setSection(totals.value(1));
    offerFields(cards.value_or(QList<Card>()));
}

void TotalsPage::offerFields(const QList<Card>& cards)
{
    QStringList keys{"room", "owner", "host", "model", "vendor", "memory", "driver", "state"};
    // Each card has its own tag, serial and notes, so those make no groups.
    const QStringList leftOut{"room", "owner", "tag", "serial", "notes"};
    for (const QString& name : assetNamesOf(cards)) {
        if (!leftOut.contains(name))
            keys << "asset." + name;
    }
    m_fields->clear();
    for (const QString& key : std::as_const(keys))
        m_fields->addItem(key == "model" ? tr("Model") : Field(key).label(), key);
    m_fields->setCurrentIndex(m_fields->findData(m_key));
    if (m_fields->currentIndex() < 0)
        m_fields->setEditText(m_key);
}

void TotalsPage::showGroups(const Section& section)
{
    m_groupModel->setSection(section);
    m_groups->setVisible(!section.rows.isEmpty());
    m_note->setText(section.notes.join(u'\n'));
    m_note->setVisible(!section.notes.isEmpty());
    if (section.rows.isEmpty())
        return;

    constexpr int widestGroupColumn = 360;
    for (int column = 0; column + 1 < section.columns.size(); ++column) {
        m_groups->resizeColumnToContents(column);
        m_groups->setColumnWidth(column, std::min(widestGroupColumn, m_groups->columnWidth(column) + 16));
    }
    // A long table scrolls by itself, so that the other totals stay within reach.
    constexpr qsizetype mostRowsInView = 14;
    const auto rows = static_cast<int>(std::min(section.rows.size(), mostRowsInView));
    m_groups->setFixedHeight(m_groups->header()->sizeHint().height() + rows * m_groups->sizeHintForRow(0)
                             + m_groups->horizontalScrollBar()->sizeHint().height());
}

} // namespace dieshot
