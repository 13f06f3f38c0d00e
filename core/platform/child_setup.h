#pragma once

#include <QProcess>

/// What all our child processes have in common.
namespace dieshot::platform {

/// Puts the child in the C locale, with its output merged and no input or core file, and has the kernel kill it
/// when this thread ends. `inherited` stay open in it.
void confine(QProcess& child, const QList<int>& inherited = {});

/// Such as "died of SIGSEGV".
QString describeExit(int code, QProcess::ExitStatus status);

} // namespace dieshot::platform
