#include "core/inventory/collect/ssh.h"

#include "core/inventory/collect/remote_scan.h"
#include "core/platform/child_setup.h"
#include "core/platform/environment.h"
#include "core/platform/files.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>

namespace dieshot::inventory {
namespace {

// The ssh that is started for a jump host gets none of our options, and would wait for a password on the terminal. It
// does get our environment, and so puts its questions to this program. Were that merely to fail, ssh would try the
// empty password three times, which can lock the account. So it ends that ssh, unless there are other keys to try.
constexpr const char* answerer = R"sh(#!/bin/sh
case $SSH_ASKPASS_PROMPT:$1 in none:* | confirm:* | *"passphrase for"*) exit 1 ;; esac
printf '\n@dieshot asked %s\n' "$1" >&2
kill $PPID
exit 1
)sh";

QString adviceOn(const QString& messages)
{
    if (messages.contains(u"REMOTE HOST IDENTIFICATION HAS CHANGED"))
        return "Its host key has changed. Find out why before you remove the old one with ssh-keygen -R.";
    if (messages.contains(u"Host key verification failed"))
        return "Its host key is not known. Log in once with ssh in a terminal, to check the key and accept it.";
    if (messages.contains(u"Permission denied ("))
        return "dieshot never asks for a password. Install your key on the host with ssh-copy-id, and add it to "
               "ssh-agent.";
    return {};
}

} // namespace

Ssh::Ssh(const QString& config) : m_answerer(m_folder.filePath("answerer"))
{
    if (const QStringList folders = platform::foldersOf("PATH"); !folders.isEmpty())
        m_program = QStandardPaths::findExecutable("ssh", folders);
    if (!m_folder.isValid() || !platform::writeAtomically(m_answerer, answerer)
        || !QFile::setPermissions(m_answerer, QFile::ReadOwner | QFile::ExeOwner)
        || !QFileInfo(m_answerer).isExecutable())
        m_answerer = "false";

    // In batch mode a host whose key is unknown or has changed fails. A connection that is open already is used, but
    // none is left behind, since ssh would then discard the jump host's messages.
    m_options = {"-T", "-x"};
    for (const QString& option :
         QStringList{"BatchMode=yes", "RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no",
                     "ControlMaster=no", "ControlPersist=no", "LogLevel=ERROR"})
        m_options << "-o" << option;
    if (!config.isEmpty())
        m_options << "-F" << QFileInfo(config).absoluteFilePath();
}

QString Ssh::whyNotAsked(const QString& host) const
{
    // A ProxyCommand hands the name to a shell.
    static const QRegularExpression destination(R"(^(ssh://)?(\w[\w.+\\@-]*@)?[\w:][\w.:%+/-]*\z)");
    if (!host.contains(destination))
        return "is not a valid host name, so it was not given to ssh";
    return m_program.isEmpty() ? QString("was not contacted, since this machine has no ssh on its PATH") : QString();
}

platform::ProgramPool::Command Ssh::command(const QString& host, const QString& remoteCommand,
                                            const QByteArray& input) const
{
    const QStringList launch{"-c", R"(export SSH_ASKPASS="$1" SSH_ASKPASS_REQUIRE=force; shift; exec "$@")", "sh",
                             m_answerer, m_program};
    return {
        .program = "/bin/sh", .arguments = launch + m_options + QStringList{"--", host, remoteCommand}, .input = input};
}

platform::ProgramPool::Command Ssh::session(const QString& host, const QByteArray& script) const
{
    platform::ProgramPool::Command ssh = command(host, "sh -s", script);
    for (const QString& option : QStringList{"-C", "-oServerAliveInterval=5", "-oServerAliveCountMax=3"})
        ssh.arguments.insert(ssh.arguments.indexOf("--"), option);
    return ssh;
}

bool isRemoteStatus(const platform::ProgramPool::Failure& failure)
{
    constexpr int statusOfSsh = 255;
    return failure.hasExited && failure.how != platform::describeExit(statusOfSsh, QProcess::NormalExit);
}

SshFailure readSshFailure(const platform::ProgramPool::Failure& failure)
{
    static const QRegularExpression asked(R"(@dieshot asked \s*(.{0,200}))");
    static const QRegularExpression misconfigured(
        "bad configuration options|Bad owner or permissions on|Can.t open user config file");
    static const QRegularExpression refused(
        R"(Permission denied \(|Host key verification failed|Too many authentication failures|Unable to negotiate with)");
    static const QRegularExpression unreachable(
        "ssh: connect to host|Could not resolve hostname|forwarding (request )?failed|timed out");
    // When a jump host's ssh ends, for whatever cause, ours adds such lines too.
    static const QRegularExpression hungUp(
        R"(.*_exchange_identification.*|Connection (closed|reset) by \S+ port \d+|banner exchange: .*Broken pipe)");

    if (const auto question = asked.match(failure.output); question.hasMatch())
        return {
            {QString("was not reached, since a jump host asks a question: \"%1\"").arg(question.captured(1).trimmed()),
             AttemptCause::Refused}};
    auto own = failure;
    const bool isExplained = own.output.contains(refused) || own.output.contains(unreachable);
    if (isExplained)
        own.output.remove(hungUp);
    if (own.output.contains(misconfigured))
        return {{describeFailure(own)}};
    return {{describeFailure(own), own.output.contains(refused) ? AttemptCause::Refused : AttemptCause::Unreachable},
            failure.hasExited && !isExplained && failure.output.contains(hungUp),
            adviceOn(own.output)};
}

} // namespace dieshot::inventory
