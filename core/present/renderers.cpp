#include "core/present/renderers.h"

#include "core/text/csv.h"

#include <QRegularExpression>

namespace dieshot {
namespace {

QString markdownText(const QString& text)
{
    // An underscore inside a word is no markup, and paths and targets are full of those.
    static const QRegularExpression markup(R"(([\\`*\[\]<>|~&$@#]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])))");
    static const QRegularExpression control(R"([\p{Cc}\p{Cf}])");
    return text.simplified().remove(control).replace(markup, R"(\\1)");
}

QString markdownLine(const QStringList& cells)
{
    QString line;
    for (const QString& cell : cells)
        line += "| " + markdownText(cell) + u' ';
    return line + "|\n";
}

QString markdownTable(const Section& section)
{
    QString text = markdownLine(section.headings()) + QString("|---").repeated(section.columns.size()) + "|\n";
    for (const Section::Row& row : section.rows) {
        QStringList cells = row.texts();
        cells.resize(section.columns.size());
        QStringList remarks{cells.takeLast()};
        for (const auto& [label, value] : row.details)
            remarks << label + ": " + value;
        remarks.removeAll(QString());
        text += markdownLine(cells << remarks.join("; "));
    }
    return text;
}

TextStyle textStyleOf(const Section::Row& row, TextLayout layout)
{
    if (row.tone == Section::Row::Tone::Warning && layout.coloursWarnings)
        return TextStyle::Warning;
    return row.tone == Section::Row::Tone::Dimmed ? TextStyle::Dim : TextStyle::Plain;
}

} // namespace

void renderText(TextOutput& out, const Section& section, TextLayout layout)
{
    if (section.rows.isEmpty() && section.notes.isEmpty())
        return;
    const QString step = "  ";
    QString indent = step.repeated(layout.depth);
    out.gap();
    if (layout.showsTitle) {
        out.line(indent + section.title, TextStyle::Heading);
        indent += step;
    }

    QList<QStringList> lines;
    QList<TextStyle> styles;
    if (layout.showsHeadings && !section.rows.isEmpty()) {
        lines << section.headings();
        styles << TextStyle::Heading;
        if (section.columns.last().kind == ColumnKind::Remark)
            lines.last().removeLast();
    }
    for (const Section::Row& row : section.rows) {
        lines << row.texts();
        for (const auto& [label, value] : row.details)
            lines << (QStringList(section.columnOf(ColumnKind::Path)) << label + ": " + value);
        styles.resize(lines.size(), textStyleOf(row, layout));
    }
    out.table(lines, indent, [&](qsizetype line, qsizetype /*column*/) { return styles[line]; });
    for (const QString& note : section.notes)
        out.line(indent + note);
}

TextOutput renderText(const QList<Section>& sections, TextLayout layout)
{
    TextOutput out;
    for (const Section& section : sections)
        renderText(out, section, layout);
    return out;
}

QString renderMarkdown(const QList<Section>& sections)
{
    QStringList blocks;
    for (const Section& section : sections) {
        if (!section.rows.isEmpty() && !section.title.isEmpty())
            blocks << "### " + markdownText(section.title) + u'\n';
        if (!section.rows.isEmpty())
            blocks << markdownTable(section);
        for (const QString& note : section.notes)
            blocks << markdownText(note) + u'\n';
    }
    return blocks.join(u'\n');
}

QByteArray renderCsv(const Section& section)
{
    QStringList cells;
    for (const Section::Column& column : section.columns)
        cells << csvText(column.title);
    QString text = cells.join(u',') + u'\n';
    for (const Section::Row& row : section.rows) {
        cells.clear();
        for (const Section::Cell& cell : row.cells)
            cells << (cell.value ? csvValue(*cell.value) : csvText(cell.text));
        text += cells.join(u',') + u'\n';
    }
    return text.toUtf8();
}

} // namespace dieshot
