#pragma once

#include "core/backends/backend.h"
#include "core/backends/common/trace.h"
#include "core/platform/parent_link.h"
#include "core/platform/shared_library.h"

#include <span>
#include <tuple>

namespace dieshot {

/// One of a vendor's error codes. We carry the names ourselves because a stub library has none.
struct VendorError
{
    int code;
    const char* name;
    Absence reason;
    Cause::Kind cause;
    const char* meaning;
};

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
    void* symbol(const char* name) const;

    /// A failure's detail reads "call: ERROR_NAME (meaning)". `meaning` replaces the error's usual one.
    Maybe<void> check(const char* call, int code, const char* meaning = nullptr) const;
    /// The reason where the library has no such function.
    static std::unexpected<Missing> lacks(const char* call);

    /// The first failure with each code since the last time that this was asked.
    QMap<int, Missing> takeErrorsSeen() const { return std::exchange(m_errorsSeen, {}); }

private:
    platform::SharedLibrary m_library;
    std::span<const VendorError> m_errors;
    mutable QMap<int, Missing> m_errorsSeen;
};

template<class Signature>
class VendorFunction;

/// The one way in which a vendor's function is called: the symbol is optional, the result is checked,
/// the supervisor can see the call's name while it runs, and `dieshot-cli record` gets its answer.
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

    Maybe<void> operator()(Parameters... arguments) const
    {
        if (!m_function)
            return VendorLibrary::lacks(m_name);
        const platform::CallMarker marker(m_name);
        if (!trace::isOn())
            return m_library->check(m_name, static_cast<int>(m_function(arguments...)));
        const trace::Call traced(m_name, {trace::argument(arguments)...});
        const int status = static_cast<int>(m_function(arguments...));
        traced.end(status);
        return m_library->check(m_name, status);
    }

    /// A failure of this function again, for a caller who knows better what its error means there.
    Missing explain(const Missing& failure, Absence reason, const char* meaning) const
    {
        return {reason, m_library->check(m_name, failure.cause.code, meaning).error().detail, failure.cause};
    }

    /// Calls it for as long as it answers `notReady`.
    Maybe<void> poll(Status notReady, Parameters... arguments) const
    {
        if (!m_function)
            return VendorLibrary::lacks(m_name);
        const platform::CallMarker marker(m_name);
        Status status = notReady;
        while (status == notReady)
            status = m_function(arguments...);
        return m_library->check(m_name, static_cast<int>(status));
    }

    /// For a function whose last parameter is its output.
    template<class... Inputs>
    auto get(Inputs... inputs) const
    {
        // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver overwrites it.
        return fill(Output<sizeof...(Inputs)>{}, inputs...);
    }

    /// Like `get`, but for an output that must be prepared, such as a struct that states its version.
    template<class Result, class... Inputs>
    Maybe<Result> fill(Result output, Inputs... inputs) const
    {
        if (const Maybe<void> called = (*this)(inputs..., &output); !called)
            return std::unexpected(called.error());
        return output;
    }

    /// For a function whose first parameter is its output.
    template<class... Inputs>
    auto getFirst(Inputs... inputs) const
    {
        using Result = Output<0 * sizeof...(Inputs)>; // Dependent, so that functions without parameters compile.
        Result output{};
        if (const Maybe<void> called = (*this)(&output, inputs...); !called)
            return Maybe<Result>(std::unexpected(called.error()));
        return Maybe<Result>(output);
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
    if (const Maybe<void> called = call(buffer.data(), buffer.size() - 1); !called)
        return std::unexpected(called.error());
    return driverText(buffer.data());
}

} // namespace dieshot

/// For an API whose own header is at hand: a member with the function's name and signature, and an error's row.
#define VENDOR_FUNCTION(name)                                                                                          \
    VendorFunction<decltype(::name)> name                                                                              \
    {                                                                                                                  \
        *this, #name                                                                                                   \
    }
#define VENDOR_ERROR(code, reason, cause, meaning)                                                                     \
    VendorError                                                                                                        \
    {                                                                                                                  \
        code, #code, Absence::reason, Cause::cause, meaning                                                            \
    }
