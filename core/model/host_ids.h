#pragma once

#include "core/model/properties.h"

#include <functional>

/// The ids by which a machine is known again. The host backend and the collecting script both go through here, so they
/// give one machine the same text. Only a keyed hash is recorded, since the ids themselves are confidential.
namespace dieshot {

/// The path is relative to the root folder.
inline const QString machineIdFile = QStringLiteral("etc/machine-id");
/// The paths are relative to sysfs, and the most reliable comes first.
QStringList hardwareIdFiles();

/// The files below the root folder by which the engines that hand out GPUs mark a container.
QStringList containerMarks();
/// The same files, plus the one that marks a system container such as LXC. In any container, the ids belong to the
/// image or to the outer host.
QStringList marksOfBorrowedIds();

/// Records `host.machine_id` and `host.hardware_id`, or why there is none. `read` gives the text of one of the files
/// above.
void recordHostIds(const Recorder& host, bool isInAContainer,
                   const std::function<Maybe<QString>(const QString&)>& read);

} // namespace dieshot
