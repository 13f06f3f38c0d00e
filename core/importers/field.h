#pragma once

#include <QJsonValue>
#include <QList>
#include <QRegularExpression>
#include <expected>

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
    /// Sets the field at one such path, and makes those above it.
    void add(const QString& path, const QString& value);
    /// Empty if there is none.
    QString textAt(const QString& paths) const;
    QList<Field> childrenNamed(const QString& wanted) const;
};

/// A `{"value", "unit"}` becomes one text.
Field fromJson(const QJsonValue& json, const QString& name = {});

/// A field per line, which `form` splits into name and text. A line that it does not match is a name alone.
QList<Field> fromLines(const QString& text, const QRegularExpression& form);
/// A field per line, split at the first colon.
QList<Field> linesWithColons(const QString& text);

/// The fields before the first that `starts` matches by name, and then those of each run that such a field begins.
QList<Field> splitAt(const QList<Field>& lines, const QRegularExpression& starts);

constexpr int deepestNesting = 64;
inline const QString tooDeep = QStringLiteral("it is nested more than 64 levels deep");

/// A line's field, and how far it is indented.
struct IndentedField
{
    qsizetype indent;
    Field field;
};

/// A field holds the lines below it that are indented further.
std::expected<Field, QString> nestByIndentation(const QList<IndentedField>& lines);

/// The lines that are not blank. `colon` stands between a name and its text.
QList<IndentedField> indentedFields(const QStringList& lines, const QRegularExpression& colon);
/// Whether all are indented alike, as after a forum has removed the spaces.
bool haveLostTheirIndentation(const QList<IndentedField>& lines);

/// Whether the line is someone's mark for lines that were left out, such as "[...]".
bool isElision(const QString& line);

/// The trimmed cells of a table's row between its bars; none for any other line.
QStringList cellsOfRow(const QString& line);

} // namespace dieshot::importers
