#include "ui/shell/record_machine.h"

#include "ui/base/saving.h"

#include <QCoreApplication>
#include <QMessageBox>
#include <QProcess>
#include <QProgressDialog>

namespace dieshot {
namespace {

class MachineRecorder
{
    Q_DECLARE_TR_FUNCTIONS(dieshot::MachineRecorder)

public:
    static void ask(QWidget* window)
    {
        askForFileToWrite(window, tr("Record this machine"), "dieshot-recording", {{tr("Machine recording"), "json"}},
                          [window](const QString& path, const FileForm& /*form*/) { start(window, path); });
    }

private:
    static void start(QWidget* window, const QString& path)
    {
        auto* progress = new QProgressDialog(tr("Recording what the GPU drivers answer…"), tr("Cancel"), 0, 0, window);
        progress->setWindowTitle(tr("Record this machine"));
        auto* process = new QProcess(progress);
        // Asked to end, the command first removes its temporary file, which is not redacted.
        QObject::connect(progress, &QProgressDialog::canceled, process, &QProcess::terminate);
        QObject::connect(qApp, &QCoreApplication::aboutToQuit, process, [process] {
            process->disconnect();
            process->terminate();
            process->waitForFinished(1000);
        });
        const auto end = [=](bool isSaved, const QString& messages) {
            if (!progress->wasCanceled())
                tellOutcome(window, isSaved, path, messages);
            progress->hide();
            progress->deleteLater();
        };
        QObject::connect(process, &QProcess::finished, progress, [=](int status, QProcess::ExitStatus how) {
            end(how == QProcess::NormalExit && status == 0, QString::fromUtf8(process->readAllStandardError()));
        });
        QObject::connect(process, &QProcess::errorOccurred, progress, [=](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart)
                end(false, process->program() + ": " + process->errorString());
        });
        progress->show();
        process->start(QCoreApplication::applicationDirPath() + "/dieshot-cli", {"record", "--output", path});
    }

    static void tellOutcome(QWidget* window, bool isSaved, const QString& path, const QString& messages)
    {
        const QString advice
            = tr("It holds the GPUs' sysfs files and their drivers' answers, without names, serial numbers "
                 "or UUIDs. You can read it in a text editor. Nothing has been sent anywhere: to have "
                 "dieshot tested against your GPU, attach the file to an issue.");
        const QString outcome = isSaved ? tr("The recording was saved as %1.").arg(path) + "\n\n" + advice
                                        : tr("The recording could not be saved.");
        auto* box
            = new QMessageBox(isSaved ? QMessageBox::Information : QMessageBox::Warning, tr("Record this machine"),
                              (outcome + "\n\n" + messages).trimmed(), QMessageBox::Ok, window);
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    }
};

} // namespace

void askAndRecordMachine(QWidget* window)
{
    MachineRecorder::ask(window);
}

} // namespace dieshot
