#pragma once

#include "core/platform/descriptor.h"
#include "core/platform/files.h"

#include <QString>

#include <expected>

namespace dieshot::platform {

/// An output that grows by whole batches: after a failure a file ends with the last batch that was written whole.
class Journal
{
public:
    struct Failure
    {
        /// One line with the output's name and the cause.
        QString message;
        /// The pipe's reader has gone, or was not reading when the user interrupted. The output itself is not at fault.
        bool isOfTheReader = false;
    };

    /// An empty path is standard output. A file keeps what it holds, and a new one appears with its first batch.
    explicit Journal(QString path, Readers readers = Readers::Usual) : m_path(std::move(path)), m_readers(readers) {}

    std::expected<void, Failure> append(const QByteArray& batch);

private:
    std::expected<void, Failure> openWith(const QByteArray& batch);
    std::expected<void, Failure> write(const QByteArray& batch);
    std::unexpected<Failure> failure(int error) const;

    QString m_path;
    Readers m_readers;
    Descriptor m_output;
};

} // namespace dieshot::platform
