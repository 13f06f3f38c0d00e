#include "core/text/plain_text.h"

namespace dieshot {

QString printable(const QString& text)
{
    QString safe = text;
    for (QChar& c : safe) {
        if (c.isSpace())
            c = u' ';
        else if (c.category() == QChar::Other_Control || c.category() == QChar::Other_Format)
            c = QChar::ReplacementCharacter;
    }
    return safe;
}

void TextOutput::line(const QString& text)
{
    QString safe = printable(text);
    while (safe.endsWith(u' '))
        safe.chop(1);
    m_text += safe + u'\n';
}

void TextOutput::table(const QList<QStringList>& rows, const QString& indent)
{
    constexpr qsizetype widestColumn = 56;
    QList<qsizetype> widths;
    for (const QStringList& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (qsizetype column = 0; column < row.size(); ++column) {
            if (row[column].size() <= widestColumn && (column + 1 < row.size() || &row == &rows.first()))
                widths[column] = std::max(widths[column], row[column].size());
        }
    }
    for (const QStringList& row : rows) {
        QString text = indent;
        for (qsizetype column = 0; column < row.size(); ++column)
            text += row[column].leftJustified(widths[column]) + "  ";
        line(text);
    }
}

void TextOutput::gap()
{
    if (!m_text.isEmpty() && !m_text.endsWith(u"\n\n"))
        line();
}

} // namespace dieshot
