#pragma once

#include <QJsonValue>
#include <QList>
#include <QRegularExpression>

namespace dieshot::importers {

/// A tool's output as a tree of named texts, whatever its syntax was.
struct Field
{
    QString name = {};
    QString text = {};
    QList<Field> children = {};

    /// `paths` are alternatives separated by '|', each with its names separated by '>'. Letter case does not count, and
    /// of several fields with one name the first does. Null if there is none.
    const Field* find(const QString& paths) const;
    /// Empty if there is none.
    QString textAt(const QString& paths) const;
    QList<Field> childrenNamed(const QString& wanted) const;
};

/// A `{"value", "unit"}` becomes one text.
Field fromJson(const QJsonValue& json, const QString& name = {});

/// A field per line, which `form` splits into name and text. A line that it does not match is a name alone.
QList<Field> fromLines(const QString& text, const QRegularExpression& form);

/// The fields before the first that `starts` matches by name, and then those of each run that such a field begins.
QList<Field> splitAt(const QList<Field>& lines, const QRegularExpression& starts);

} // namespace dieshot::importers
