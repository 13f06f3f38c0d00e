// Stands in for every vendor library at once, with the answers of a file that `dieshot-cli record` has written. It is
// preloaded, because a recording also says which libraries and functions are absent, and which files fail or hang.
//
// REPLAY_FILE names the recording, and REPLAY_ROOT the folder that holds its files. Each call and each file that the
// recording lacks is added to the file "lacks" in that folder.

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QtEndian>

#include <csignal>
#include <dlfcn.h>
#include <filesystem>
#include <span>
#include <unistd.h>

namespace {

/// No function that reads a card has more arguments, or one that is neither an integer nor a pointer.
using Registers = std::array<quint64, 6>;

struct Recording
{
    QJsonArray missingFunctions;
    QHash<QString, QList<QJsonObject>> calls;
    QHash<QString, QJsonObject> files;
};

const Recording& recording()
{
    static const Recording loaded = [] {
        QFile file(qEnvironmentVariable("REPLAY_FILE"));
        const QJsonObject all
            = file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
        Recording read{all["missing_functions"].toArray(), {}, {}};
        for (const QJsonValue call : all["calls"].toArray())
            read.calls[call["function"].toString()] << call.toObject();
        for (const QJsonValue entry : all["files"].toArray())
            read.files.insert(entry["file"].toString(), entry.toObject());
        return read;
    }();
    return loaded;
}

void noteLack(const QString& what)
{
    QFile file(qEnvironmentVariable("REPLAY_ROOT") + "/lacks");
    if (file.open(QIODevice::Append))
        file.write(what.toUtf8() + '\n');
}

void hangOrCrash(const QJsonObject& entry)
{
    while (entry["never_returns"] == "hang")
        ::pause();
    if (entry["never_returns"] == "crash") {
        std::ignore = std::signal(SIGSEGV, SIG_DFL);
        std::ignore = std::raise(SIGSEGV);
    }
}

char* asPointer(quint64 value)
{
    return std::bit_cast<char*>(value);
}

bool matches(const QString& input, quint64 value)
{
    if (input == "any")
        return true;
    if (input == "out")
        return value != 0;
    if (input.startsWith(u"text:"))
        return value != 0 && input.mid(5) == QLatin1StringView(asPointer(value));
    if (input.startsWith(u"struct:"))
        return value != 0 && input.mid(7).toUInt() == qFromUnaligned<quint32>(asPointer(value));
    return input.startsWith(u"0x") ? input.toULongLong(nullptr, 16) == value
                                   : input.toUInt() == static_cast<quint32>(value);
}

/// A question that was asked several times gets its answers in their order, and then the last one again.
std::optional<QJsonObject> findAnswer(const QString& function, const Registers& registers)
{
    QList<QJsonObject> answers = recording().calls.value(function);
    answers.removeIf([&](const QJsonObject& call) {
        const QStringList inputs = call["inputs"].toVariant().toStringList();
        for (qsizetype index = 0; index < inputs.size(); ++index) {
            if (!matches(inputs[index], registers.at(index)))
                return true;
        }
        return false;
    });
    if (answers.isEmpty())
        return std::nullopt;
    static QHash<QStringList, qsizetype> timesAsked;
    const qsizetype turn = timesAsked[answers.first()["inputs"].toVariant().toStringList() << function]++;
    return answers.value(turn, answers.last());
}

int answer(const QString& function, const Registers& registers)
{
    const auto call = findAnswer(function, registers);
    if (!call) {
        QStringList shown;
        for (const quint64 value : std::span(registers).first(3))
            shown << "0x" + QString::number(value, 16);
        noteLack(QString("the call %1(%2, …)").arg(function, shown.join(", ")));
        return -1;
    }
    hangOrCrash(*call);
    for (const QJsonValue output : call->value("outputs").toArray()) {
        char* target = asPointer(registers.at(output["argument"].toInt()));
        if (output["extension"].toBool()) // Level Zero's structs have its address after their type.
            target = qFromUnaligned<char*>(target + sizeof(void*));
        const QByteArray bytes
            = output["text"].toString().toLatin1() + QByteArray::fromHex(output["hex"].toString().toLatin1());
        std::ranges::copy(bytes, target + output["offset"].toInt());
    }
    return call->value("status").toInt();
}

/// libpci's pci_lookup_name, which returns its buffer.
char* lookUpPciName(quint64 access, quint64 buffer, quint64 size, quint64 flags, quint64 vendor, quint64 device)
{
    return answer("pci_lookup_name", {access, buffer, size, flags, vendor, device}) == 0 ? asPointer(buffer) : nullptr;
}

QStringList& boundNames()
{
    static QStringList names;
    return names;
}

template<size_t index>
int entryPoint(quint64 a, quint64 b, quint64 c, quint64 d, quint64 e, quint64 f)
{
    return answer(boundNames().at(index), {a, b, c, d, e, f});
}

void* entryPointFor(const QString& name)
{
    constexpr size_t mostFunctions = 256;
    static constexpr auto all = []<size_t... indices>(std::index_sequence<indices...>) {
        return std::array{&entryPoint<indices>...};
    }(std::make_index_sequence<mostFunctions>());
    if (!boundNames().contains(name))
        boundNames() << name;
    return reinterpret_cast<void*>(all.at(boundNames().indexOf(name)));
}

/// The function of the C library that this one has replaced.
template<class Function>
Function* original(const char* name)
{
    static auto* const lookUp = reinterpret_cast<decltype(::dlsym)*>(::dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
    return reinterpret_cast<Function*>(lookUp(RTLD_NEXT, name));
}

void* standIn = nullptr;
thread_local std::array<char, 1024> loadError{};

/// The recording's entry for a file below the root.
std::optional<std::pair<QString, QJsonObject>> recordedFile(const char* path)
{
    const char* root = std::getenv("REPLAY_ROOT");
    if (!root || !std::string_view(path).starts_with(root))
        return std::nullopt;
    std::error_code ignored;
    const QString name = QString::fromStdString(
        std::filesystem::weakly_canonical(path, ignored).lexically_relative(root).lexically_normal().string());
    return std::pair(name, recording().files.value(name));
}

std::FILE* openFile(const char* path, const char* mode)
{
    if (const auto found = recordedFile(path)) {
        const auto& [name, entry] = *found;
        hangOrCrash(entry);
        if (entry.contains("system_error")) {
            errno = entry["system_error"].toInt();
            return nullptr;
        }
        if (name.startsWith(u"sys/") && !entry.contains("text") && !entry.contains("hex"))
            noteLack("the file " + name);
    }
    return original<std::FILE*(const char*, const char*)>("fopen64")(path, mode);
}

} // namespace

// Their own names keep them apart from the C library's declarations.
extern "C" {
void* replayDlopen(const char* path, int flags) asm("dlopen");
void* replayDlsym(void* library, const char* name) asm("dlsym");
char* replayDlerror() asm("dlerror");
std::FILE* replayFopen(const char* path, const char* mode) asm("fopen");
std::FILE* replayFopen64(const char* path, const char* mode) asm("fopen64");
int replayAccess(const char* path, int mode) asm("access");
}

void* replayDlopen(const char* path, int flags)
{
    const QByteArray stem = QString::fromUtf8(path).section(u'/', -1).section(u'.', 0, 0).toLatin1();
    const auto load = findAnswer("dlopen", {std::bit_cast<quint64>(stem.constData())});
    if (!load)
        return original<decltype(::dlopen)>("dlopen")(path, flags);
    hangOrCrash(*load);
    if (const int error = load->value("status").toInt(); error != 0) {
        qstrncpy(loadError.data(), (QByteArray(path) + ": " + std::strerror(error)).constData(), loadError.size());
        return nullptr;
    }
    Dl_info self{};
    ::dladdr(static_cast<void*>(&standIn), &self);
    standIn = original<decltype(::dlopen)>("dlopen")(self.dli_fname, RTLD_LAZY);
    return standIn;
}

void* replayDlsym(void* library, const char* name)
{
    if (std::string_view(name) == "pci_lookup_name")
        return reinterpret_cast<void*>(&lookUpPciName);
    if (!standIn || library != standIn)
        return original<decltype(::dlsym)>("dlsym")(library, name);
    const QString function = QString::fromLatin1(name);
    // That one returns a text, and is not recorded.
    const bool isAbsent = recording().missingFunctions.contains(function) || function == "nvmlErrorString";
    return isAbsent ? nullptr : entryPointFor(function);
}

char* replayDlerror()
{
    thread_local std::array<char, 1024> told{};
    told = std::exchange(loadError, {});
    return told.front() != '\0' ? told.data() : original<decltype(::dlerror)>("dlerror")();
}

std::FILE* replayFopen(const char* path, const char* mode)
{
    return openFile(path, mode);
}

std::FILE* replayFopen64(const char* path, const char* mode)
{
    return openFile(path, mode);
}

int replayAccess(const char* path, int mode)
{
    const auto found = mode == (R_OK | W_OK) ? recordedFile(path) : std::nullopt;
    if (!found || !found->second.contains("system_error"))
        return original<decltype(::access)>("access")(path, mode);
    errno = found->second["system_error"].toInt();
    return -1;
}
