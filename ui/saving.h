#pragma once

#include <QEvent>
#include <QList>
#include <QString>

#include <functional>

class QWidget;

namespace dieshot {

/// Tells a widget's window how a save has ended.
struct SavedEvent : QEvent
{
    static constexpr auto kind = static_cast<Type>(User + 1);

    SavedEvent(QString savedPath, QString whyNot) : QEvent(kind), path(std::move(savedPath)), error(std::move(whyNot))
    {
    }

    QString path;
    /// Empty if all went well.
    QString error;
};

/// Runs on another thread.
using MakeBytes = std::function<QByteArray()>;

struct FileForm
{
    QString description;
    QString suffix;
    /// Takes what is needed from the widgets, once the file has been chosen.
    std::function<MakeBytes()> prepare = {};
};

/// Opens a dialog and returns. `then` gets the form that the name's suffix asks for, or else the chosen one.
void askForFileToWrite(QWidget* origin, const QString& title, const QString& stem, const QList<FileForm>& forms,
                       const std::function<void(const QString& path, const FileForm& form)>& then);

void saveInBackground(QWidget* origin, const QString& path, const MakeBytes& makeBytes);

/// Both of the above.
void askAndSave(QWidget* origin, const QString& title, const QString& stem, const QList<FileForm>& forms);

/// Opens a dialog and returns. It offers `filter`, and then all files.
void askForFilesToRead(QWidget* origin, const QString& title, const QString& filter,
                       const std::function<void(const QString& path)>& each, const QString& folder = {});

} // namespace dieshot
