#include "core/text/decoding.h"

#include <QRegularExpression>
#include <QStringDecoder>

namespace dieshot {
namespace {

/// It is Latin-1, but for these in place of control characters.
QString fromWindows1252(const QByteArray& bytes)
{
    constexpr QStringView from0x80(u"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ");
    static_assert(from0x80.size() == 32);
    QString text = QString::fromLatin1(bytes);
    for (QChar& c : text) {
        if (c.unicode() >= 0x80 && c.unicode() < 0xa0)
            c = from0x80[c.unicode() - 0x80];
    }
    return text;
}

} // namespace

QString decodedText(const QByteArray& bytes)
{
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    const QString text = decoder.decode(bytes);
    // Excel's plain CSV is in the system's code page. Where a text has any valid UTF-8, it is only damaged.
    const auto isUnicode = [](QChar c) { return c.unicode() > 127 && c != QChar::ReplacementCharacter; };
    return decoder.hasError() && std::ranges::none_of(text, isUnicode) ? fromWindows1252(bytes) : text;
}

QString cleanedText(const QByteArray& bytes)
{
    static const QRegularExpression colours(R"(\x1b\[[0-9;?]*[A-Za-z])");
    static const QRegularExpression fence("^[ \\t]*(```|~~~).*$", QRegularExpression::MultilineOption);
    return decodedText(bytes)
        .replace("\r\n", "\n")
        .replace(u'\r', u'\n')
        .remove(colours)
        .remove(fence)
        .replace(QChar::Nbsp, u' ');
}

} // namespace dieshot
