#include "ui/pages/inventory_page.h"

#include "core/compare/comparison.h"
#include "core/inventory/edit/asset_values.h"
#include "core/present/conclusions.h"
#include "core/report/inventory_exports.h"
#include "ui/base/theme.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/card_table.h"
#include "ui/widgets/collect_dialog.h"
#include "ui/widgets/column_chooser.h"
#include "ui/widgets/edit_cards_dialog.h"
#include "ui/widgets/inventory_dialogs.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDateEdit>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace dieshot {

using inventory::Card;
using inventory::Field;

namespace {

QString useAtLastScan(const QList<Card>& cards)
{
    QStringList counts;
    for (const auto& [use, phrase] : {std::pair<QString, QString>{"free", InventoryPage::tr("%1 free")},
                                      {"busy", InventoryPage::tr("%1 busy")},
                                      {"faulty", InventoryPage::tr("%1 faulty")}}) {
        if (const qsizetype count = std::ranges::count(cards, use, &Card::use); count > 0)
            counts << phrase.arg(count);
    }
    const QString all
        = counted(cards.size(), InventoryPage::tr("1 card is listed."), InventoryPage::tr("%1 cards are listed."));
    return counts.isEmpty() ? all : InventoryPage::tr("%1 At the last scan: %2.").arg(all, counts.join(", "));
}

} // namespace

InventoryPage::InventoryPage(Workspace& workspace)
    : Page("inventory", tr("Inventory"), Scope::Inventory),
      m_workspace(&workspace),
      m_lab(&workspace.lab()),
      m_filter(new QLineEdit),
      m_retired(new QCheckBox(tr("Show re&tired"))),
      m_notice(new Banner(Panel::Tone::Information)),
      m_table(new CardTable),
      m_count(theme::label(theme::TextRole::Dim)),
      m_edit(new QPushButton(tr("E&dit…"))),
      m_columns(new ColumnChooser),
      m_date(new QDateEdit(QDate::currentDate())),
      m_compare(new QPushButton(tr("Co&mpare")))
{
    QVBoxLayout* column = makeColumn();
    column->setSpacing(8);
    column->addLayout(makeTools());
    column->addWidget(m_notice);
    column->addWidget(m_table, 1);
    column->addLayout(makeFooter());

    m_table->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_table, &QWidget::customContextMenuRequested, this, [this](const QPoint& point) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fillMenu(*menu);
        menu->popup(m_table->viewport()->mapToGlobal(point));
    });
    QHeaderView* header = m_table->horizontalHeader();
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(header, &QWidget::customContextMenuRequested, this,
            [this, header](const QPoint& point) { m_columns->menu()->popup(header->mapToGlobal(point)); });
    connect(m_table, &CardTable::activated, this, [this](const QModelIndex& cell) {
        if (!cell.flags().testFlag(Qt::ItemIsEditable))
            openSelected(inventory::Span().last, false);
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &InventoryPage::showSelection);
    connect(&m_table->cardModel(), &CardTableModel::edited, m_lab, &Lab::setAsset);
    showSelection();
}

QLayout* InventoryPage::makeTools()
{
    m_filter->setPlaceholderText(tr("Filter by words, or by use=free memory>=24GB driver<550"));
    m_filter->setAccessibleName(tr("Filter"));
    m_filter->setClearButtonEnabled(true);
    connect(m_filter, &QLineEdit::textChanged, this, &InventoryPage::refresh);
    connect(m_retired, &QCheckBox::toggled, this, &InventoryPage::refresh);

    auto* collect = new QPushButton(tr("C&ollect…"));
    connect(collect, &QPushButton::clicked, this, [this] { (new CollectDialog(*m_lab, window()))->show(); });

    auto* add = new QPushButton(tr("&Add"));
    add->setMenu(new QMenu(add));
    add->menu()->addAction(tr("This &machine"), this,
                           [this] { addToInventory(this, *m_lab, m_workspace->documents().first()); });
    add->menu()->addAction(tr("&Files…"), this, [this] { askToAddFiles(this, *m_lab); });
    add->menu()->addAction(tr("Asset data from a &spreadsheet…"), this, [this] { askToMergeSheet(this, *m_lab); });
    add->menu()->addAction(tr("A &column…"), this, [this] {
        askForText(this, tr("Add a column"),
                   tr("The name of a new asset field, which lasts once a card has a value in it,\nor a property's key "
                      "such as compute.capability"),
                   {}, [this](const QString& heading) { addColumn(heading); });
    });

    auto* save = new QPushButton(tr("E&xport"));
    save->setMenu(new QMenu(save));
    for (const inventory::ExportFormat& format : inventory::exportFormats()) {
        save->menu()->addAction(format.description + "…", this, [this, name = format.name] {
            if (const auto shown = query())
                askToExport(this, *m_lab, name, *shown);
        });
    }

    auto* tools = new QHBoxLayout;
    tools->addWidget(m_filter, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_retired, collect, add, save})
        tools->addWidget(widget);
    return tools;
}

QLayout* InventoryPage::makeFooter()
{
    m_date->setCalendarPopup(true);
    m_date->setDisplayFormat("yyyy-MM-dd");
    m_date->setAccessibleName(tr("Date to compare at"));
    m_compare->setToolTip(
        tr("The selected cards as they were on that date. A single card is compared with its latest scan."));
    connect(m_date, &QDateEdit::dateChanged, this, &InventoryPage::showSelection);
    connect(m_compare, &QPushButton::clicked, this, [this] {
        openSelected(m_date->date().endOfDay().toSecsSinceEpoch(), m_table->selectedCards().size() == 1);
    });

    m_edit->setToolTip(tr("Gives the selected cards the same owner, room or other asset data."));
    connect(m_edit, &QPushButton::clicked, this, &InventoryPage::editSelected);
    connect(m_columns, &ColumnChooser::changed, this, &InventoryPage::refresh);

    auto* footer = new QHBoxLayout;
    footer->addWidget(m_count, 1);
    footer->addWidget(m_columns);
    footer->addWidget(m_edit);
    footer->addSpacing(16);
    footer->addWidget(theme::label(theme::TextRole::Dim, tr("As of")));
    footer->addWidget(m_date);
    footer->addWidget(m_compare);
    return footer;
}

void InventoryPage::present(const PageContext& /*context*/)
{
    if (std::exchange(m_revision, m_lab->revision()) != m_lab->revision())
        refresh();
}

bool InventoryPage::search(const QString& text, WithoutMatch /*otherwise*/)
{
    if (std::exchange(m_searched, text) != text)
        refresh();
    return true;
}

void InventoryPage::restore(const QSettings& settings)
{
    m_columns->restore(settings);
}

void InventoryPage::remember(QSettings& settings) const
{
    m_columns->remember(settings);
}

std::optional<inventory::CardQuery> InventoryPage::query()
{
    try {
        return inventory::CardQuery{inventory::Filter::typed(m_searched + u' ' + m_filter->text()),
                                    m_retired->isChecked(),
                                    std::ranges::any_of(m_columns->columns(), &Field::needsAllProperties)};
    } catch (const inventory::Error& error) {
        m_notice->setMessages({error.message()});
        return std::nullopt;
    }
}

void InventoryPage::refresh()
{
    m_mustAskAgain = m_isAsking; // Typing must not queue a question for each key.
    const auto asked = m_isAsking ? std::nullopt : query();
    if (!asked)
        return;
    m_isAsking = true;
    whenReady(m_lab->cards(*asked), this, [this, asked](const Lab::Answer<QList<Card>>& cards) {
        m_isAsking = false;
        showCards(cards.value_or(QList<Card>()), asked->filter);
        if (!cards)
            m_notice->setMessages({cards.error().message()});
        if (m_mustAskAgain)
            refresh();
    });
}

void InventoryPage::showCards(const QList<Card>& cards, const inventory::Filter& filter)
{
    m_assetNames << assetNamesOf(cards);
    m_assetNames.removeDuplicates();
    m_columns->setAssetNames(m_assetNames);
    m_table->setCards(cards, m_columns->columns(filter.fields()));
    m_notice->setMessages({});
    if (m_lab->hosts().isEmpty())
        setConclusion({tr(
            "The inventory is empty. Collect from your hosts over ssh or Slurm, or add this machine or saved files.")});
    else if (cards.isEmpty())
        setConclusion({tr("No card matches.")});
    else
        setConclusion({useAtLastScan(cards)});
    showSelection();
}

void InventoryPage::showSelection()
{
    const qsizetype selected = m_table->selectedCards().size();
    m_count->setText(selected == 0 ? QString() : tr("%1 selected").arg(selected));
    m_edit->setEnabled(selected > 0);
    const bool comparesWithItsPast = selected == 1 && m_date->date() < QDate::currentDate();
    m_compare->setEnabled((selected > 1 || comparesWithItsPast) && selected <= Comparison::mostColumns);
}

void InventoryPage::fillMenu(QMenu& menu)
{
    const QList<Card> cards = m_table->selectedCards();
    QList<inventory::CardOrHost> subjects;
    for (const Card& card : cards)
        subjects << inventory::CardOrHost{false, card.id};
    const bool retires
        = std::ranges::any_of(cards, [](const Card& card) { return card.state != inventory::CardState::Retired; });
    const auto add = [&](bool applies, const QString& text, const std::function<void()>& act) {
        menu.addAction(text, this, act)->setEnabled(applies);
    };

    add(!cards.isEmpty() && cards.size() <= Comparison::mostColumns, cards.size() > 1 ? tr("Com&pare") : tr("&Open"),
        [this] { openSelected(inventory::Span().last, false); });
    add(!cards.isEmpty(), tr("&Edit…"), [this] { editSelected(); });
    add(!cards.isEmpty(), tr("&Copy"), [this] { m_table->copy(); });
    menu.addSeparator();
    add(cards.size() == 2, tr("&Merge into one card"), [this, subjects] {
        const auto [kept, other] = std::minmax({subjects.first().id, subjects.last().id});
        m_lab->merge(kept, other);
    });
    add(cards.size() == 1, tr("&Undo a merge"), [this, subjects] { m_lab->unmerge(subjects.first().id); });
    add(!cards.isEmpty(), retires ? tr("&Retire") : tr("&Return to service"),
        [=, this] { m_lab->setRetired(subjects, retires); });
    add(!cards.isEmpty(), tr("&Delete…"), [this, subjects] {
        askToDelete(this, *m_lab, subjects,
                    subjects.size() == 1 ? tr("card %1").arg(subjects.first().id)
                                         : tr("%1 cards").arg(subjects.size()));
    });
}

void InventoryPage::addColumn(const QString& heading)
{
    // A plain word such as "vendor" may well mean the seller, so only a key with a dot is taken for a property's.
    const Field property(heading.trimmed());
    const QString assetName = inventory::assetName(heading);
    if (property.kind() == Field::Kind::Property && heading.contains(u'.')) {
        m_columns->showField(property);
    } else if (!assetName.isEmpty()) {
        m_assetNames << assetName;
        m_assetNames.removeDuplicates();
        m_columns->setAssetNames(m_assetNames);
        m_columns->showField(Field("asset." + assetName));
    }
    refresh();
}

void InventoryPage::editSelected()
{
    const Field current = m_table->cardModel().columns().value(m_table->currentIndex().column(), Field("id"));
    const QString chosen = current.kind() == Field::Kind::Asset ? current.name() : QString("owner");
    (new EditCardsDialog(*m_lab, m_table->selectedCards(), m_assetNames, chosen, window()))->open();
}

void InventoryPage::openSelected(inventory::Time until, bool andLatest)
{
    QList<inventory::CardId> cards;
    for (const Card& card : m_table->selectedCards().mid(0, Comparison::mostColumns))
        cards << card.id;
    QList<inventory::Time> times{until};
    if (andLatest)
        times << inventory::Span().last;
    m_workspace->openStored(m_lab->scansOf(cards, times));
}

} // namespace dieshot
