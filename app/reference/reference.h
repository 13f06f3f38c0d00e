#pragma once

#include "app/common/arguments.h"

/// But for the first, each takes one program: itself, and then its commands.
namespace dieshot::reference {

QString commandsAsMarkdown(const QList<CommandHelp>& commands);
QString propertiesAsMarkdown();
QString manualPage(const QList<CommandHelp>& commands);
QString bashCompletion(const QList<CommandHelp>& commands);
QString zshCompletion(const QList<CommandHelp>& commands);

} // namespace dieshot::reference
