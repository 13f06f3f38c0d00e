#pragma once

#include <QMap>
#include <QString>

namespace dieshot::inventory {

/// Where a store is: an SQLite file or a PostgreSQL database.
struct Address
{
    /// Empty for PostgreSQL.
    QString file = {};
    /// libpq's connection parameters.
    QMap<QString, QString> parameters = {};

    /// Takes a path or a `postgresql://` URL. Empty stands for DIESHOT_DB, or else the user's own file.
    static Address parse(const QString& text);

    bool isServer() const { return file.isEmpty(); }
    /// For people; without the password.
    QString shown() const;
};

/// With the password of any URL or connection string in it masked.
QString withoutPasswords(QString message);

} // namespace dieshot::inventory
