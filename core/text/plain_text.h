#pragma once

#include <QStringList>

#include <functional>

namespace dieshot {

/// Returns the text with control characters replaced, so that a name from a file or a driver cannot steer a terminal.
QString printable(const QString& text);

/// Spells out as `\u001b` each control character but line breaks and tabs. In JSON that means the same, and in any
/// other UTF-8 text it can no longer steer the terminal that shows it.
QByteArray withControlsEscaped(const QByteArray& utf8);
QString withControlsEscaped(const QString& text);

/// How a piece of text looks on a terminal. The last three are for what the health checks have judged.
enum class TextStyle { Plain, Heading, Dim, Good, Warning, Failure };

/// Plain text for a terminal or the clipboard. Everything that is added is made printable. Styles are kept apart from
/// the text, so that no text can turn into an escape sequence.
class TextOutput
{
public:
    struct Piece
    {
        QString text;
        TextStyle style = TextStyle::Plain;
    };
    using CellStyle = std::function<TextStyle(qsizetype row, qsizetype column)>;

    void line(const QString& text = {}, TextStyle style = TextStyle::Plain);
    void line(const QList<Piece>& pieces);
    /// Rows with their columns aligned. An overlong cell does not widen its column for the others.
    void table(const QList<QStringList>& rows, const QString& indent = {}, const CellStyle& styleOf = {});
    /// An empty line, unless nothing or an empty line comes before it.
    void gap();

    QByteArray bytes() const { return m_text.toUtf8(); }
    /// The same, with a terminal's escape sequences for the styles.
    QByteArray bytesInColour() const;

private:
    struct Stretch
    {
        qsizetype start;
        qsizetype end;
        TextStyle style;
    };

    QString m_text;
    QList<Stretch> m_styled;
};

/// "1 card" or "2 cards".
inline QString counted(qint64 count, const QString& noun)
{
    return QString::number(count) + u' ' + noun + (count == 1 ? QString() : QString("s"));
}

} // namespace dieshot
