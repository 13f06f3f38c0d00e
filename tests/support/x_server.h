#pragma once

#include "tests/support/program.h"

#include <QProcess>
#include <QTemporaryDir>

namespace dieshot::test {

/// A real X server of our own, with no window manager. While it lives, programs that are started use it, and keep
/// their settings in `folder`.
class XServer
{
public:
    XServer();
    ~XServer();

    QString path(const QString& relative) const { return m_folder.filePath(relative); }
    /// Whether anything covers the middle of the black screen.
    bool showsAWindow() const;

private:
    QTemporaryDir m_folder;
    QProcess m_server;
    ScopedEnvironment m_environment;
};

} // namespace dieshot::test
