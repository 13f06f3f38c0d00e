#include "core/model/host_ids.h"

#include <QMessageAuthenticationCode>
#include <QRegularExpression>
#include <QSet>

namespace dieshot {
namespace {

/// Stores hold these hashes, so neither the key nor the form may ever change.
QString hashedId(const QString& file, const QString& id)
{
    constexpr qsizetype bytesKept = 16;
    const QByteArray message = (file.section(u'/', -1) + u':' + id).toUtf8();
    return QString::fromLatin1(QMessageAuthenticationCode::hash(message, "dieshot.host-id", QCryptographicHash::Sha256)
                                   .first(bytesKept)
                                   .toHex());
}

/// Whether the id is a placeholder that many machines share. `id` must hold only lower-case letters and digits.
bool isPlaceholderId(const QString& id)
{
    static const QRegularExpression known(
        "^(03000200040005000006000700080009|00020003000400050006000700080009" // AMI's default, in both byte orders.
        "|4c4c454400002010802080c04f202020" // A Dell board without a service tag.
        "|10000000000080000040000000000000|123490en400015)$"
        R"(|1234567|7856341234127856|serial|default|filled|xxxx|^\D*$)");
    constexpr qsizetype shortest = 5;
    constexpr qsizetype fewestKindsOfCharacter = 3;
    return id.size() < shortest || QSet<QChar>(id.begin(), id.end()).size() < fewestKindsOfCharacter
        || id.contains(known);
}

/// The hash of the first file that holds a true id, or else the reason of the first file.
Maybe<QString> firstTrueId(const QStringList& files, const std::function<Maybe<QString>(const QString&)>& read)
{
    static const QRegularExpression filler("[^0-9a-z]");
    QList<Missing> reasons;
    for (const QString& file : files) {
        const Maybe<QString> text = read(file);
        const QString id = text.value_or(QString()).toLower().remove(filler);
        if (!isPlaceholderId(id))
            return hashedId(file, id);
        reasons << (text ? Missing{Absence::Unsupported, file.section(u'/', -1) + " is blank or holds a placeholder"}
                         : text.error());
    }
    return std::unexpected(reasons.first());
}

} // namespace

QStringList hardwareIdFiles()
{
    return {"class/dmi/id/product_uuid", "class/dmi/id/board_serial", "class/dmi/id/product_serial"};
}

QStringList containerMarks()
{
    return {".dockerenv", "run/.containerenv", "run/secrets/kubernetes.io", ".singularity.d"};
}

QStringList marksOfBorrowedIds()
{
    return containerMarks() << "run/systemd/container";
}

void recordHostIds(const Recorder& host, bool isInAContainer, const std::function<Maybe<QString>(const QString&)>& read)
{
    const Maybe<QString> borrowed = unsupported("A container has no such id of its own");
    host.put("host.machine_id"_key, isInAContainer ? borrowed : firstTrueId({machineIdFile}, read));
    host.put("host.hardware_id"_key, isInAContainer ? borrowed : firstTrueId(hardwareIdFiles(), read));
}

} // namespace dieshot
