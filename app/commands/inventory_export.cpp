#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/exchange/backup.h"
#include "core/report/inventory_exports.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryExportCommand : public InventoryCommand
{
public:
    InventoryExportCommand()
        : InventoryCommand("export", "Export the cards for another program, or back up the inventory",
                           "export --format json --output lab.json")
    {
        QStringList formats;
        for (const ExportFormat& format : exportFormats())
            formats << format.name;
        m_cards.addOptions(options());
        options()
            .choice("--format", m_format, formats,
                    "The output format. json is a backup of the whole inventory. The formats are", "csv")
            .excludes
            = "--json";
        options().flag("--salvage", m_salvages, "Back up the intact parts of a damaged inventory");
    }

private:
    ExitStatus run() override
    {
        const auto write = exportFormat(output().isJson ? QString("json") : m_format).write;
        const bool isWholeStore = write == nullptr;
        if (isWholeStore && (output().isMasked || !m_cards.terms.isEmpty()))
            reject("a backup holds the whole inventory, so it takes neither --redact nor a filter; `inventory list "
                   "--json` takes both");
        if (!isWholeStore && m_salvages)
            reject("--salvage goes with --format json");

        const auto database = store().openExisting(isWholeStore ? Access::AsItIs : Access::Read);
        const Export result = isWholeStore
            ? backupOf(*database, m_salvages ? OnDamage::Salvage : OnDamage::Refuse)
            : write(shown(findCards(*database, {Filter(m_cards.terms), m_cards.includesRetired, true})));
        for (const QString& remark : result.remarks)
            tell(remark);
        if (result.isBinary)
            output().deliverBinary(result.bytes);
        else
            output().deliver(result.bytes, isWholeStore ? platform::Readers::OwnerOnly : platform::Readers::Usual);
        return ExitStatus::Done;
    }

    CardTerms m_cards;
    QString m_format;
    bool m_salvages = false;
};

} // namespace

std::unique_ptr<Command> makeInventoryExportCommand()
{
    return std::make_unique<InventoryExportCommand>();
}

} // namespace dieshot::cli
