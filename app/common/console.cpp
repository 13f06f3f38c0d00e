#include "app/common/console.h"

#include <cstdio>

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

void tell(const QString& message)
{
    std::ignore = std::fputs(("dieshot: " + printable(message) + u'\n').toUtf8().constData(), stderr);
}

int runMain(const std::function<ExitStatus()>& body)
{
    try {
        return static_cast<int>(body());
    } catch (const Fatal& fatal) {
        tell(fatal.message());
        return static_cast<int>(fatal.status());
    }
}

} // namespace dieshot
