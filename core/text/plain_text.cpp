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

QByteArray withControlsEscaped(const QByteArray& utf8)
{
    QByteArray escaped;
    qsizetype copied = 0;
    for (qsizetype i = 0; i < utf8.size(); ++i) {
        const auto byte = static_cast<uchar>(utf8[i]);
        const bool isC1 = byte >= 0x80 && byte < 0xa0 && i > 0 && utf8[i - 1] == '\xc2'; // U+009B is "ESC [" in one.
        if (isC1 || byte == 0x7f || (byte < 0x20 && byte != '\n' && byte != '\t')) {
            escaped += QByteArrayView(utf8).sliced(copied, i - copied - (isC1 ? 1 : 0));
            escaped += "\\u00" + utf8.sliced(i, 1).toHex();
            copied = i + 1;
        }
    }
    return copied == 0 ? utf8 : escaped + utf8.sliced(copied);
}

QString withControlsEscaped(const QString& text)
{
    return QString::fromUtf8(withControlsEscaped(text.toUtf8()));
}

void TextOutput::line(const QString& text, TextStyle style)
{
    line(QList{Piece{text, style}});
}

void TextOutput::line(const QList<Piece>& pieces)
{
    for (const auto& [text, style] : pieces) {
        const QString safe = printable(text);
        if (const QString words = style == TextStyle::Plain ? QString() : safe.trimmed(); !words.isEmpty()) {
            const qsizetype start = m_text.size() + safe.indexOf(words);
            m_styled << Stretch{start, start + words.size(), style};
        }
        m_text += safe;
    }
    while (m_text.endsWith(u' '))
        m_text.chop(1);
    m_text += u'\n';
}

void TextOutput::table(const QList<QStringList>& rows, const QString& indent, const CellStyle& styleOf)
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
    for (qsizetype row = 0; row < rows.size(); ++row) {
        QList<Piece> pieces{Piece{indent}};
        for (qsizetype column = 0; column < rows[row].size(); ++column)
            pieces << Piece{rows[row][column].leftJustified(widths[column]) + "  ",
                            styleOf ? styleOf(row, column) : TextStyle::Plain};
        line(pieces);
    }
}

void TextOutput::gap()
{
    if (!m_text.isEmpty() && !m_text.endsWith(u"\n\n"))
        line();
}

QByteArray TextOutput::bytesInColour() const
{
    // Only the terminal's own palette suits both light and dark backgrounds.
    static const QStringList codes{"0", "1", "2", "32", "1;33", "1;31"};
    QString coloured;
    qsizetype done = 0;
    for (const auto& [start, end, style] : m_styled) {
        coloured += m_text.sliced(done, start - done) + "\x1b[" + codes[std::to_underlying(style)] + u'm'
            + m_text.sliced(start, end - start) + "\x1b[0m";
        done = end;
    }
    return (coloured + m_text.sliced(done)).toUtf8();
}

} // namespace dieshot
