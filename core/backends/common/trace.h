#pragma once

#include <QStringList>

#include <vector>

/// The worker's part of `dieshot-cli record`. It notes every vendor call and every look at a file, in the lines that
/// core/record/trace_file.h describes. In any other run these functions do nothing.
namespace dieshot::trace {

/// Starts the trace if the supervisor has asked for one.
void start(const QString& backend);
bool isOn();

/// Notes that the backend has asked whether the path exists, or where it leads.
void notePath(const QString& path);
/// Notes that a file is about to be read, so that a read which never returns is known too.
void noteReading(const QString& path);
void noteContent(const QString& path, const QByteArray& content);
void noteError(const QString& path, int error);
void noteMissingFunction(const char* name);

/// One argument of a call, described by its C type.
struct Argument
{
    enum class Kind { Number, Handle, Text, TextOut, BytesOut, NumberOut, HandleOut, StructOut, Other };

    Kind kind = Kind::Other;
    quint64 number = 0;
    const void* pointer = nullptr;
    /// The size of the number, or of one item at `pointer`.
    size_t size = 0;
    /// The struct that a Level Zero struct is chained to.
    const void* extension = nullptr;
};

/// Vendors declare their handles as pointers to types that they never define.
template<class T>
concept IsHandle
    = std::is_pointer_v<T> && std::is_class_v<std::remove_pointer_t<T>> && !requires(T handle) { sizeof(*handle); };

template<class T>
Argument argument(T value)
{
    using enum Argument::Kind;
    using Target = std::remove_pointer_t<T>;
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
        return {Number, static_cast<quint64>(value), nullptr, sizeof(T)};
    else if constexpr (IsHandle<T>)
        return {Handle, 0, value};
    else if constexpr (std::is_same_v<T, const char*>)
        return {Text, 0, value};
    else if constexpr (!std::is_pointer_v<T> || std::is_function_v<Target> || std::is_const_v<Target>)
        return {};
    else if constexpr (std::is_same_v<Target, char>)
        return {TextOut, 0, value};
    else if constexpr (std::is_void_v<Target>)
        return {BytesOut, 0, value, 1};
    else if constexpr (std::is_pointer_v<Target>)
        return {HandleOut, 0, static_cast<const void*>(value), sizeof(void*)};
    else if constexpr (requires { value->pNext; })
        return {StructOut, 0, value, sizeof(Target), value ? value->pNext : nullptr};
    else
        return {std::is_class_v<Target> ? StructOut : NumberOut, 0, value, sizeof(Target)};
}

/// Notes a call when it begins, and what it has written when it ends.
class Call
{
public:
    Call(const char* function, std::vector<Argument> arguments);
    void end(int status) const;

private:
    struct Output
    {
        size_t argument;
        bool isExtension;
        QByteArray before;
    };

    size_t itemsAt(size_t index) const;
    QByteArray contentOf(const Output& output) const;

    std::vector<Argument> m_arguments;
    /// The function's name, and then its inputs.
    QStringList m_question;
    std::vector<Output> m_outputs;
};

} // namespace dieshot::trace
