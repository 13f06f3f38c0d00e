#include "ui/widgets/inventory_dialogs.h"

#include "core/inventory/edit/adding.h"
#include "core/model/redact.h"
#include "core/remote/remote_machine.h"
#include "core/report/inventory_exports.h"
#include "ui/base/saving.h"
#include "ui/state/lab.h"
#include "ui/widgets/add_files_dialog.h"
#include "ui/widgets/sheet_dialogs.h"

#include <QFileInfo>
#include <QInputDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>

namespace dieshot {
namespace {

using namespace inventory;

QMessageBox* openBox(QWidget* origin, const QString& title, const QString& text, QMessageBox::StandardButtons buttons)
{
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, text, buttons, origin->window());
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    QMetaObject::invokeMethod(box, "open", Qt::QueuedConnection); // Once the caller has added its buttons.
    return box;
}

void addScan(QWidget* origin, Lab* lab, const NewScan& newScan, const QString& name)
{
    const auto store = [=](const QString& host) {
        NewScan named = newScan;
        named.host = host;
        lab->add(named);
    };
    if (!needsHostName(newScan.snapshot))
        store({});
    else
        askForText(origin, Lab::tr("Add to the inventory"), Lab::tr("Which host is %1 from?").arg(name),
                   QFileInfo(name).baseName(), store);
}

/// A single file needs no table if it is a backup, cannot be read, or holds one scan with nothing wrong.
void addFiles(QWidget* origin, Lab* lab, const QStringList& paths)
{
    whenReady(lab->readScanFiles(paths), origin, [=](const Lab::Answer<QList<ScanFile>>& files) {
        const ScanFile only = files && files->size() == 1 ? files->first() : ScanFile();
        if (!files)
            Q_EMIT lab->failed(files.error().message());
        else if (!only.error.isEmpty())
            Q_EMIT lab->failed(only.path + ": " + only.error);
        else if (only.isBackup)
            lab->restore(only.path);
        else if (only.scans.size() == 1 && !ScanFilesModel(*files).hasProblems())
            lab->add(only.scans.first());
        else
            (new AddFilesDialog(*lab, *files, origin->window()))->open();
    });
}

} // namespace

void askForText(QWidget* origin, const QString& title, const QString& question, const QString& suggestion,
                const std::function<void(const QString&)>& then)
{
    auto* dialog = new QInputDialog(origin->window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(question);
    dialog->findChild<QLabel*>()->setTextFormat(Qt::PlainText);
    dialog->setTextValue(suggestion);
    QObject::connect(dialog, &QInputDialog::textValueSelected, origin, then);
    dialog->open();
}

void addToInventory(QWidget* origin, Lab& lab, const Document& document)
{
    if (document.recording) {
        Q_EMIT lab.failed(Lab::tr("%1 is a recording, which holds samples and is no scan").arg(document.name()));
        return;
    }
    if (document.id.isOtherHost()) {
        if (document.link().isLive())
            lab.add(remote::scanOf(document.snapshot, document.id.name));
        else
            Q_EMIT lab.failed(Lab::tr("%1 does not answer just now").arg(document.name()));
        return;
    }
    addScan(origin, &lab, {document.isLive() ? withoutCommands(document.snapshot) : document.snapshot},
            document.name());
}

void askToAddFiles(QWidget* origin, Lab& lab)
{
    askForAllFilesToRead(origin, Lab::tr("Add to the inventory"),
                         Lab::tr("Snapshots, other tools' output and backups (*.json *.xml *.txt *.csv *.log)"),
                         [origin, &lab](const QStringList& paths) { addFiles(origin, &lab, paths); });
}

void askToMergeSheet(QWidget* origin, Lab& lab)
{
    askForFilesToRead(origin, Lab::tr("Merge a spreadsheet"),
                      Lab::tr("Workbooks and tables saved as text (*.xlsx *.xlsm *.csv *.tsv *.txt)"),
                      [origin, &lab](const QString& path) { (new SheetDialog(lab, path, origin->window()))->open(); });
}

void askToExport(QWidget* origin, Lab& lab, const QString& format, const CardQuery& query)
{
    const auto write = [=, &lab](const QString& path, const FileForm&) {
        whenReady(lab.exportTo(path, format, query), origin, [=, &lab](const Lab::Answer<QStringList>& remarks) {
            if (remarks)
                Q_EMIT lab.told(Lab::tr("Saved %1").arg(path));
            for (const QString& message : remarks ? *remarks : QStringList{remarks.error().message()})
                Q_EMIT lab.failed(message);
        });
    };
    const ExportFormat form = exportFormat(format);
    askForFileToWrite(origin, Lab::tr("Export the inventory"),
                      form.name == form.suffix ? QString("inventory") : form.name, {{form.description, form.suffix}},
                      write);
}

void askToDelete(QWidget* origin, Lab& lab, const QList<CardOrHost>& subjects, const QString& what)
{
    QMessageBox* box = openBox(
        origin, Lab::tr("Delete from the inventory"),
        Lab::tr("Delete %1, with history and asset data? That cannot be undone. Retiring keeps both.").arg(what),
        QMessageBox::Cancel);
    QObject::connect(box->addButton(Lab::tr("&Delete"), QMessageBox::DestructiveRole), &QPushButton::clicked, &lab,
                     [subjects, &lab] { lab.erase(subjects); });
    box->setDefaultButton(QMessageBox::Cancel);
}

} // namespace dieshot
