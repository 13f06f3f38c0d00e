#include "core/importers/field.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QLocale>

namespace dieshot::importers {

const Field* Field::find(const QString& paths) const
{
    for (const QStringView path : QStringView(paths).tokenize(u'|')) {
        const Field* at = this;
        for (const QStringView step : path.tokenize(u'>')) {
            const auto next = std::ranges::find_if(at->children, [&](const Field& child) {
                return child.name.size() == step.size() && step.compare(child.name, Qt::CaseInsensitive) == 0;
            });
            at = next == at->children.end() ? nullptr : &*next;
            if (!at)
                break;
        }
        if (at)
            return at;
    }
    return nullptr;
}

void Field::add(const QString& path, const QString& value)
{
    Field* at = this;
    for (const QString& step : path.split(u'>')) {
        const auto known = std::ranges::find(at->children, step, &Field::name);
        at = known == at->children.end() ? &at->children.emplace_back(Field{step}) : &*known;
    }
    at->text = value;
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

QList<Field> linesWithColons(const QString& text)
{
    static const QRegularExpression form("^(.*?):(.*)$");
    return fromLines(text, form);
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

std::expected<Field, QString> nestByIndentation(const QList<IndentedField>& lines)
{
    QList<IndentedField> open{{-1, {}}};
    const auto closeInnermost = [&] {
        Field closed = open.takeLast().field;
        open.last().field.children << std::move(closed);
    };
    for (const IndentedField& line : lines) {
        while (open.last().indent >= line.indent)
            closeInnermost();
        if (open.size() > deepestNesting)
            return std::unexpected(tooDeep);
        open << line;
    }
    while (open.size() > 1)
        closeInnermost();
    return open.first().field;
}

QList<IndentedField> indentedFields(const QStringList& lines, const QRegularExpression& colon)
{
    QList<IndentedField> fields;
    for (const QString& line : lines) {
        const QString content = line.trimmed().remove("**");
        if (content.isEmpty() || isElision(content))
            continue;
        const auto split = colon.match(content);
        const qsizetype indent = std::ranges::find_if_not(line, [](QChar c) { return c.isSpace(); }) - line.begin();
        fields << IndentedField{indent,
                                split.hasMatch() ? Field{content.left(split.capturedStart()).trimmed(),
                                                         content.mid(split.capturedEnd()).trimmed()}
                                                 : Field{content}};
    }
    return fields;
}

bool haveLostTheirIndentation(const QList<IndentedField>& lines)
{
    // Some forums leave one space of many.
    return lines.size() > 1 && std::ranges::all_of(lines, [&](const IndentedField& line) {
               return std::abs(line.indent - lines.first().indent) <= 1;
           });
}

bool isElision(const QString& line)
{
    static const QRegularExpression mark(R"(^\s*[\[(<]?\s*(\.{3,}+|…|snip(ped)?|(output )?truncated)\s*[\])>]?\s*$)",
                                         QRegularExpression::CaseInsensitiveOption);
    return line.size() < 200 && line.contains(mark);
}

QStringList cellsOfRow(const QString& line)
{
    const QString row = line.trimmed();
    if (row.size() < 2 || !row.startsWith(u'|') || !row.endsWith(u'|'))
        return {};
    QStringList cells = row.sliced(1).chopped(1).split(u'|');
    for (QString& cell : cells)
        cell = cell.simplified();
    return cells;
}

} // namespace dieshot::importers
