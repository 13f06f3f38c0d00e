#pragma once

#include "app/common/options.h"
#include "core/model/device_list.h"
#include "core/platform/files.h"
#include "core/text/plain_text.h"

namespace dieshot::cli {

/// Where a command's answer goes, and in which form: --json, --output and --redact.
struct Output
{
    bool isJson = false;
    QString path;
    bool isMasked = false;

    void addOptions(Options& options);
    bool isFile() const { return !path.isEmpty() && path != "-"; }

    /// Throws as `deliver` would for a file that cannot be written, so that this is known before the work is done.
    void checkWritable() const;
    /// Writes to the file, or else to standard output.
    void deliver(const QByteArray& bytes, platform::Readers readers = platform::Readers::Usual) const;
    /// In colour where it goes to a terminal.
    void deliver(const TextOutput& text) const;
    void deliver(const QJsonObject& json) const;
    /// For what is no text. It is refused to a terminal.
    void deliverBinary(const QByteArray& bytes) const;
    /// Delivers a sentence that says what a command did; with --json as `{"done": …}`.
    void deliverNews(const QString& news) const;

    /// Each of these is masked if --redact was given. Devices are chosen before that, so that a UUID still selects.
    Snapshot shown(const Snapshot& snapshot) const;
    DeviceList shown(const DeviceList& devices) const;
    QString shownId(const Snapshot& snapshot, const QString& deviceId) const;
};

/// `{"devices": […]}`: each device as in a snapshot, with its `number` and `host`.
QJsonObject devicesAsJson(const DeviceList& devices, const QList<DeviceRef>& chosen);

/// A reading for a table, or a dash where it is missing; `show` has the reason.
QString cell(const Device& device, const Key& key);
QString cellWithLimit(const Device& device, const Key& key, const Key& limitKey);

} // namespace dieshot::cli
