#include "core/platform/input_file.h"

#include "core/platform/files.h"

#include <QBuffer>
#include <QFileInfo>

namespace dieshot::platform {

std::expected<void, QString> SizeLimit::check(qint64 size) const
{
    if (size > bytes)
        return std::unexpected("it is larger than the limit of " + QString::fromLatin1(text));
    return {};
}

std::expected<InputFile, QString> InputFile::open(const QString& path)
{
    if (QFileInfo(path).isDir())
        return std::unexpected(QString("it is a folder, not a file"));
    auto file = std::make_unique<QFile>(onDisk(path));
    if (!(path == "-" ? file->open(stdin, QIODevice::ReadOnly) : file->open(QIODevice::ReadOnly)))
        return std::unexpected(file->errorString());

    InputFile input(std::move(file));
    const auto start = input.readFromDevice();
    if (!start)
        return std::unexpected(start.error());
    input.m_start = *start;
    return input;
}

InputFile InputFile::ofBytes(const QByteArray& bytes)
{
    auto buffer = std::make_unique<QBuffer>();
    buffer->setData(bytes);
    buffer->open(QIODevice::ReadOnly);
    InputFile input(std::move(buffer));
    input.m_start = input.m_device->read(blockBytes);
    return input;
}

std::expected<QByteArray, QString> InputFile::readFromDevice()
{
    QByteArray block(blockBytes, Qt::Uninitialized);
    qsizetype filled = 0;
    while (filled < blockBytes) {
        const qint64 count = m_device->read(block.data() + filled, blockBytes - filled);
        const auto* file = qobject_cast<QFile*>(m_device.get());
        if (file && file->error() != QFileDevice::NoError)
            return std::unexpected(file->errorString());
        if (count <= 0)
            break;
        filled += count;
    }
    return filled == blockBytes ? block : block.first(filled);
}

std::expected<QByteArray, QString> InputFile::readBlock(SizeLimit limit)
{
    if (const auto fits = limit.check(m_device->isSequential() ? 0 : m_device->size()); !fits)
        return std::unexpected(fits.error());
    auto block = m_consumed == 0 ? m_start : readFromDevice();
    m_consumed += block ? block->size() : 0;
    if (const auto fits = limit.check(m_consumed); !fits)
        return std::unexpected(fits.error());
    return block;
}

std::expected<QByteArray, QString> InputFile::readAll(SizeLimit limit)
{
    QByteArray bytes;
    if (!m_device->isSequential() && limit.check(m_device->size()))
        bytes.reserve(m_device->size());
    while (true) {
        auto block = readBlock(limit);
        if (!block)
            return block;
        if (block->isEmpty())
            return bytes;
        bytes += *block;
    }
}

std::expected<QByteArray, QString> readInput(const QString& path, bool (*holdsALab)(const QByteArray&))
{
    auto input = InputFile::open(path);
    if (!input)
        return std::unexpected(input.error());
    return input->readAll(holdsALab && holdsALab(input->start()) ? labSizeLimit : usualSizeLimit);
}

} // namespace dieshot::platform
