#include "core/inventory/store/address.h"

#include "core/inventory/store/records.h"
#include "core/platform/files.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QUrl>

namespace dieshot::inventory {
namespace {

/// It does not repeat the text, since there is no telling which part of it is the password.
[[noreturn]] void refuseUrl()
{
    refuse("the database should be a file's path, or a URL such as postgresql://USER@HOST:PORT/NAME, with special "
           "characters percent-encoded");
}

/// Turns "a:5433,[::1]" into libpq's two lists, "a,::1" and "5433,". A host without a port has the default one.
std::pair<QString, QString> hostsAndPortsOf(const QString& servers)
{
    static const QRegularExpression server(R"(^(?|\[([\da-fA-F:.]+)\]|([^:\[\]]*))(?::(\d{1,5}))?\z)");
    QStringList hosts;
    QStringList ports;
    for (const QString& each : servers.split(u',')) {
        const auto parts = server.match(each);
        if (!parts.hasMatch())
            refuseUrl();
        hosts << parts.captured(1);
        ports << parts.captured(2);
    }
    return {hosts.join(u','), ports.join(QString()).isEmpty() ? QString() : ports.join(u',')};
}

/// Parses the URL without QUrl, which refuses several hosts, and a socket's folder as the host.
Address parseUrl(const QString& text)
{
    static const QRegularExpression url(R"(^postgres(?:ql)?://(?:(?<user>[^:?]*)(?::(?<password>[^?]*))?@)?)"
                                        R"((?<servers>[^/?@]*))"
                                        R"((?:/(?<dbname>[^?@]*))?(?:\?(?<query>.*))?\z)");
    static const QRegularExpression parameter("^([a-z_]+)=(.*)$");
    const auto parts = url.match(text);
    if (!parts.hasMatch())
        refuseUrl();

    Address address;
    const auto set = [&](const QString& name, const QString& encoded) {
        if (!encoded.isEmpty())
            address.parameters.insert(name, QUrl::fromPercentEncoding(encoded.toUtf8()));
    };
    for (const QString& name : QStringList{"user", "password", "dbname"})
        set(name, parts.captured(name));
    const auto [hosts, ports] = hostsAndPortsOf(parts.captured("servers"));
    set("host", hosts);
    set("port", ports);
    for (const QString& item : parts.captured("query").split(u'&', Qt::SkipEmptyParts)) {
        const auto pair = parameter.match(item);
        if (!pair.hasMatch())
            refuseUrl();
        set(pair.captured(1), pair.captured(2));
    }
    return address;
}

} // namespace

Address Address::parse(const QString& text)
{
    static const QRegularExpression notAPath(R"(://|^postgres(ql)?:|:[^/]*@|\bpassword\s*=)",
                                             QRegularExpression::CaseInsensitiveOption);
    const QString given = text.isEmpty() ? qEnvironmentVariable("DIESHOT_DB") : text;
    if (given.isEmpty())
        return {.file
                = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/dieshot/inventory.sqlite",
                .isDefault = true};
    if (given.contains(notAPath))
        return parseUrl(given);
    return {QFileInfo(platform::onDisk(given)).absoluteFilePath()};
}

QString Address::fileOf(const QString& text)
{
    try {
        return parse(text).file;
    } catch (const Error&) {
        return {};
    }
}

QString Address::shown() const
{
    if (!isServer())
        return file;
    const QString user = parameters.value("user");
    const QStringList ports = parameters.value("port").split(u',');
    QStringList servers;
    for (const QString& host : parameters.value("host").split(u',')) {
        const QString port = ports.value(ports.size() == 1 ? 0 : servers.size()); // A single port is that of all hosts.
        servers << (host.contains(u':') ? QString("[%1]").arg(host) : host)
                + (port.isEmpty() ? QString() : u':' + port);
    }
    return "postgresql://" + (user.isEmpty() ? QString() : user + u'@') + servers.join(u',') + u'/'
        + parameters.value("dbname");
}

QString withoutPasswords(QString message)
{
    static const QRegularExpression inUrl(R"((postgres(?:ql)?:/+[^:\s/@]*:).*@(?!HOST))",
                                          QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression parameter(R"((password\s*=\s*)[^&\s]+)", QRegularExpression::CaseInsensitiveOption);
    return message.replace(parameter, "\\1***").replace(inUrl, "\\1***@");
}

} // namespace dieshot::inventory
