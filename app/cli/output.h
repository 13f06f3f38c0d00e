#pragma once

#include "app/common/arguments.h"
#include "core/model/selection.h"

namespace dieshot::cli {

/// To --output, or else to standard output.
void deliver(const CliArguments& arguments, const QByteArray& bytes);

/// Throws as `deliver` would for an --output that cannot be written, before the work is done.
void checkOutput(const CliArguments& arguments);

/// `{"devices": […]}`: each device as in a snapshot, with its `number` and `host`.
QByteArray devicesAsJson(const QList<ListedDevice>& devices);

/// Such as "GPU 0: NVIDIA H200".
QString heading(const ListedDevice& listed);

/// Plain text for a terminal. Everything that is added is made printable.
class TextOutput
{
public:
    void line(const QString& text = {});
    /// Rows with their columns aligned. An overlong cell does not widen its column for the others.
    void table(const QList<QStringList>& rows, const QString& indent = {});
    /// An empty line, unless nothing or an empty line comes before it.
    void gap();

    QByteArray bytes() const { return m_text.toUtf8(); }

private:
    QString m_text;
};

} // namespace dieshot::cli
