#pragma once

#include "core/platform/descriptor.h"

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
        /// The pipe's reader has gone, or was given up on; that is no fault of ours.
        bool isOfTheReader = false;
    };

    /// Empty for standard output. An existing file stays whole until the first batch takes its place.
    explicit Journal(QString path) : m_path(std::move(path)) {}

    std::expected<void, Failure> append(const QByteArray& batch);

private:
    std::unexpected<Failure> failure(int error) const;

    QString m_path;
    Descriptor m_output;
};

} // namespace dieshot::platform
