#pragma once

#include "core/backends/backend.h"
#include "core/platform/parent_link.h"
#include "core/platform/shared_library.h"

#include <span>
#include <tuple>

namespace dieshot {

/// One of a vendor's error codes. We carry the names ourselves because a stub library has none.
struct VendorError
{
    qint64 code;
    const char* name;
    Absence reason;
    const char* meaning;
};

/// A failed call. Its detail reads "call: ERROR_NAME (meaning)".
struct CallError : Missing
{
    /// Unset where the library lacks the function.
    std::optional<qint64> code;
};

template<class T = void>
using Called = std::expected<T, CallError>;

/// The answer without its error's code.
template<class T>
Maybe<T> asMaybe(const Called<T>& answer)
{
    if (!answer)
        return std::unexpected<Missing>(answer.error());
    if constexpr (std::is_void_v<T>)
        return {};
    else
        return *answer;
}

/// A vendor's library, loaded at run time. An API derives from it and lists its VendorFunctions.
class VendorLibrary
{
public:
    VendorLibrary(platform::SharedLibrary library, std::span<const VendorError> errors)
        : m_library(library), m_errors(errors)
    {
    }
    VendorLibrary(const VendorLibrary&) = delete;
    VendorLibrary& operator=(const VendorLibrary&) = delete;

    /// Loads the first of `names` that is installed.
    static std::expected<platform::SharedLibrary, Unavailable> load(const QStringList& names);

    QString path() const { return m_library.path(); }
    void* symbol(const char* name) const { return m_library.symbol(name); }

    Called<> check(const char* call, qint64 code) const;
    static std::unexpected<CallError> lacks(const char* call);

    /// The first failure with each code since the last time that this was asked.
    QMap<qint64, CallError> takeErrorsSeen() const { return std::exchange(m_errorsSeen, {}); }

private:
    platform::SharedLibrary m_library;
    std::span<const VendorError> m_errors;
    mutable QMap<qint64, CallError> m_errorsSeen;
};

template<class Signature>
class VendorFunction;

/// The one way in which a vendor's function is called: the symbol is optional, the result is checked,
/// and the supervisor can see the call's name while it runs.
template<class Status, class... Parameters>
class VendorFunction<Status(Parameters...)>
{
    template<size_t index>
    using Output = std::remove_pointer_t<std::tuple_element_t<index, std::tuple<Parameters...>>>;

public:
    using Signature = Status(Parameters...);

    VendorFunction(const VendorLibrary& library, const char* name)
        : m_library(&library), m_name(name), m_function(reinterpret_cast<Signature*>(library.symbol(name)))
    {
    }

    bool exists() const { return m_function != nullptr; }

    Called<> operator()(Parameters... arguments) const
    {
        if (!m_function)
            return VendorLibrary::lacks(m_name);
        const platform::CallMarker marker(m_name);
        return m_library->check(m_name, static_cast<qint64>(m_function(arguments...)));
    }

    /// Calls it for as long as it answers `notReady`.
    Called<> poll(Status notReady, Parameters... arguments) const
    {
        if (!m_function)
            return VendorLibrary::lacks(m_name);
        const platform::CallMarker marker(m_name);
        Status status = notReady;
        while (status == notReady)
            status = m_function(arguments...);
        return m_library->check(m_name, static_cast<qint64>(status));
    }

    /// For a function whose last parameter is its output.
    template<class... Inputs>
    auto get(Inputs... inputs) const
    {
        // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver overwrites it.
        return fill(Output<sizeof...(Inputs)>{}, inputs...);
    }

    /// The same for an output that must be prepared, such as a struct that states its version.
    template<class Result, class... Inputs>
    Called<Result> fill(Result output, Inputs... inputs) const
    {
        if (const Called<> called = (*this)(inputs..., &output); !called)
            return std::unexpected(called.error());
        return output;
    }

    /// For a function whose first parameter is its output.
    template<class... Inputs>
    auto getFirst(Inputs... inputs) const
    {
        using Result = Output<0 * sizeof...(Inputs)>; // Dependent, so that functions without parameters compile.
        Result output{};
        if (const Called<> called = (*this)(&output, inputs...); !called)
            return Called<Result>(std::unexpected(called.error()));
        return Called<Result>(output);
    }

private:
    const VendorLibrary* m_library;
    const char* m_name;
    Signature* m_function;
};

/// A driver's text, decoded leniently. Empty text, placeholders such as "0" and mere noise are missing.
Maybe<QString> driverText(QByteArrayView bytes);

/// Sixteen bytes in the usual five groups. All zeros identify nothing, and are missing.
Maybe<QString> uuidText(QByteArrayView bytes);

/// `driverText` of what `call(buffer, size)` writes.
template<class Call>
Maybe<QString> readText(Call call)
{
    std::array<char, 256> buffer{};
    if (const Called<> called = call(buffer.data(), buffer.size() - 1); !called)
        return std::unexpected<Missing>(called.error());
    return driverText(buffer.data());
}

} // namespace dieshot

/// For an API whose own header is at hand: a member with the function's name and signature, and an error's row.
#define VENDOR_FUNCTION(name)                                                                                          \
    VendorFunction<decltype(::name)> name                                                                              \
    {                                                                                                                  \
        *this, #name                                                                                                   \
    }
#define VENDOR_ERROR(code, reason, meaning)                                                                            \
    VendorError                                                                                                        \
    {                                                                                                                  \
        code, #code, Absence::reason, meaning                                                                          \
    }
