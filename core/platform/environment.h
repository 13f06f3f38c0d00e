#pragma once

#include <QStringList>

/// What the process's variables say. Nothing is ever taken from the current folder.
namespace dieshot::platform {

/// The absolute folders of a variable such as PATH.
QStringList foldersOf(const char* variable);

/// The loader reads its search path only at the start. So if that has an empty or relative entry, this starts the
/// program anew without it, and returns there with the variable as the user had it.
void keepLoaderOutOfTheCurrentFolder(char** argv);

/// Whether LD_LIBRARY_PATH has an empty or relative entry.
bool loaderPathHasRelativeEntry();

/// The path of the running program's own file.
QString ownProgram();

/// Whether a window has anywhere to open.
bool hasDisplay();

} // namespace dieshot::platform
