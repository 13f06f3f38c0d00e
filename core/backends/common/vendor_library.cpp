#include "core/backends/common/vendor_library.h"

#include <QUuid>

#include <cerrno>

namespace dieshot {
namespace {

std::expected<platform::SharedLibrary, Unavailable> loadFirstOf(const QStringList& names)
{
    std::optional<Unavailable> broken;
    for (const QString& name : names) {
        const auto library = platform::SharedLibrary::load(name);
        if (library)
            return *library;
        if (!library.error().isAbsent && !broken)
            broken
                = Unavailable{BackendState::Failed, QString("%1 does not load: %2").arg(name, library.error().message),
                              Cause::DoesNotLoad};
    }
    return std::unexpected(
        broken.value_or(Unavailable{BackendState::Absent, names.first() + " is not installed", Cause::NotInstalled}));
}

} // namespace

std::expected<platform::SharedLibrary, Unavailable> VendorLibrary::load(const QStringList& names)
{
    const QByteArray stem = names.first().section(u'/', -1).section(u'.', 0, 0).toLatin1();
    const trace::Call traced("dlopen", {trace::argument(stem.constData())});
    auto library = loadFirstOf(names);
    if (library)
        traced.end(0);
    else
        traced.end(library.error().state == BackendState::Absent ? ENOENT : ENOEXEC);
    return library;
}

void* VendorLibrary::symbol(const char* name) const
{
    void* address = m_library.symbol(name);
    if (!address)
        trace::noteMissingFunction(name);
    return address;
}

Maybe<void> VendorLibrary::check(const char* call, int code, const char* meaning) const
{
    if (code == 0)
        return {};
    Missing error{Absence::Failed, QString::fromLatin1(call) + ": ", {Cause::Unspecified, code}};
    const auto known = std::ranges::find(m_errors, code, &VendorError::code);
    if (known == m_errors.end()) {
        error.detail += QString("error %1").arg(code);
    } else {
        error.reason = known->reason;
        error.cause.kind = known->cause;
        error.detail += QString("%1 (%2)").arg(QLatin1StringView(known->name),
                                               QLatin1StringView(meaning ? meaning : known->meaning));
    }
    if (!m_errorsSeen.contains(code))
        m_errorsSeen.insert(code, error);
    return std::unexpected(error);
}

std::unexpected<Missing> VendorLibrary::lacks(const char* call)
{
    return unsupported(QString::fromLatin1(call) + ": this version of the library lacks the function");
}

Maybe<QString> driverText(QByteArrayView bytes)
{
    QString text = QString::fromUtf8(bytes).trimmed();
    if (text.count(QChar::ReplacementCharacter) * 2 > text.size())
        return failed("The driver's answer is not text");
    const bool isFiller = std::ranges::all_of(text, [](QChar c) { return QStringView(u"0x.-: ").contains(c); });
    if (isFiller || text == "N/A" || text.compare("unknown", Qt::CaseInsensitive) == 0)
        return unsupported(text.isEmpty() ? QString("The driver's answer is empty")
                                          : QString("The driver returns the placeholder \"%1\"").arg(text));
    return text;
}

Maybe<QString> uuidText(QByteArrayView bytes)
{
    const QUuid uuid = QUuid::fromRfc4122(bytes);
    if (uuid.isNull())
        return unsupported("The driver returns an empty UUID");
    return uuid.toString(QUuid::WithoutBraces);
}

} // namespace dieshot
