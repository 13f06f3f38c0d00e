#pragma once

#include "core/model/snapshot.h"

namespace dieshot::test {

struct Outcome
{
    /// -1 if it crashed or had to be killed.
    int status = -1;
    QByteArray bytes;
    QString out;
    QString err;

    /// Its output as a snapshot; the test program ends if it is none.
    Snapshot snapshot() const;
};

Outcome runProgram(const QString& program, const QStringList& arguments, const QByteArray& input = {});
Outcome runCli(const QStringList& arguments, const QByteArray& input = {});
QString cliPath();

/// Whether the process still runs; one that only waits to be reaped does not.
bool isAlive(qint64 pid);

/// Sets environment variables, for child processes too, until it goes out of scope.
class ScopedEnvironment
{
public:
    ScopedEnvironment() = default;
    ~ScopedEnvironment();
    ScopedEnvironment(const ScopedEnvironment&) = delete;
    ScopedEnvironment& operator=(const ScopedEnvironment&) = delete;

    /// Without a value it unsets the variable.
    void set(const char* name, const std::optional<QString>& value);

private:
    QMap<QByteArray, std::optional<QByteArray>> m_before;
};

} // namespace dieshot::test
