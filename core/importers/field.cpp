#include "core/importers/field.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QLocale>

namespace dieshot::importers {

const Field* Field::find(const QString& paths) const
{
    for (const QString& path : paths.split(u'|')) {
        const Field* at = this;
        for (const QString& step : path.split(u'>')) {
            const auto next = std::ranges::find_if(
                at->children, [&](const Field& child) { return child.name.compare(step, Qt::CaseInsensitive) == 0; });
            at = next == at->children.end() ? nullptr : &*next;
            if (!at)
                break;
        }
        if (at)
            return at;
    }
    return nullptr;
}

QString Field::textAt(const QString& paths) const
{
    const Field* field = find(paths);
    return field ? field->text : QString();
}

QList<Field> Field::childrenNamed(const QString& wanted) const
{
    QList<Field> named = children;
    named.removeIf([&](const Field& child) { return child.name != wanted; });
    return named;
}

Field fromJson(const QJsonValue& json, const QString& name)
{
    Field field{name};
    if (!json[u"value"].isUndefined() && json[u"unit"].isString()) {
        field.text = fromJson(json[u"value"]).text + u' ' + json[u"unit"].toString();
    } else if (json.isObject()) {
        const QJsonObject object = json.toObject();
        for (auto member = object.begin(); member != object.end(); ++member)
            field.children << fromJson(member.value(), member.key());
    } else if (json.isArray()) {
        for (const auto& item : json.toArray())
            field.children << fromJson(item);
    } else {
        field.text = json.isDouble() ? QString::number(json.toDouble(), 'f', QLocale::FloatingPointShortest)
                                     : json.toVariant().toString().trimmed();
    }
    return field;
}

QList<Field> fromLines(const QString& text, const QRegularExpression& form)
{
    QList<Field> fields;
    for (const QString& padded : text.split(u'\n')) {
        // People set lines in bold, to point at them.
        const QString line = padded.trimmed().remove("**").left(4096);
        const auto match = form.match(line);
        fields << (match.hasMatch() ? Field{match.captured(1).simplified(), match.captured(2).trimmed()}
                                    : Field{line.simplified()});
    }
    return fields;
}

QList<Field> splitAt(const QList<Field>& lines, const QRegularExpression& starts)
{
    QList<Field> runs{Field()};
    for (const Field& line : lines) {
        if (starts.match(line.name).hasMatch())
            runs << Field{line.name, line.text};
        runs.last().children << line;
    }
    return runs;
}

} // namespace dieshot::importers
