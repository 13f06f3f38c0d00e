#pragma once

#include <QStringList>

namespace dieshot {

/// The known word that `typed` is a slip of the keyboard for, or is the start of. It is empty where none is close.
QString closestWord(const QString& typed, const QStringList& known);

/// Such as `"jsno" is not one of csv, json; did you mean json?`.
QString notOneOf(const QString& typed, const QStringList& known);

/// The end of a message, `; did you mean json?`. It is empty for an empty suggestion.
QString didYouMean(const QString& suggestion);

} // namespace dieshot
