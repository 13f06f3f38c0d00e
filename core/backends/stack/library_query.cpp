#include "core/backends/stack/library_query.h"

#include "core/backends/common/nvidia.h"
#include "core/backends/stack/recorder.h"
#include "core/platform/environment.h"

#include <QFileInfo>

#include <cstdio>

namespace dieshot::stack {
namespace {

/// Sets our answers apart from what the library prints.
const QString marker = QStringLiteral("\ndieshot-answer ");

template<class Signature>
Signature* functionIn(const platform::SharedLibrary& library, const char* name)
{
    return reinterpret_cast<Signature*>(library.symbol(name));
}

template<class Number>
QString dotted(const Number& major, const Number& minor, const Number& patch)
{
    return QString("%1.%2.%3").arg(major).arg(minor).arg(patch);
}

Maybe<QString> ask(const platform::SharedLibrary& library, const KnownLibrary& known)
{
    const char* name = known.function;
    if (!library.symbol(name))
        return unsupported(QString("The library lacks %1").arg(QLatin1StringView(name)));
    const auto checked = [&](int status, const QString& version) -> Maybe<QString> {
        constexpr int cudaStub = 34;
        if (status == cudaStub && known.kind == SoftwareKind::Driver)
            return failed("It is the CUDA Toolkit's stub, not the driver's library");
        return status == 0 ? Maybe<QString>(version)
                           : unsupported(QString("%1: error %2").arg(QLatin1StringView(name)).arg(status));
    };

    std::array<int, 64> numbers{}; // With room for the rest of oneMKL's struct.
    std::array<size_t, 3> sizes{};
    std::array<char, 256> text{};
    int status = 0;
    switch (known.query) {
    case Query::Property:
        for (int part = 0; part < 3 && status == 0; ++part)
            status = functionIn<int(int, int*)>(library, name)(part, &numbers.at(part));
        return checked(status, dotted(numbers[0], numbers[1], numbers[2]));
    case Query::TwoInts:
        status = functionIn<int(int*, int*)>(library, name)(numbers.data(), &numbers[1]);
        return checked(status, QString("%1.%2").arg(numbers[0]).arg(numbers[1]));
    case Query::ThreeSizes:
        status = functionIn<int(size_t*, size_t*, size_t*)>(library, name)(sizes.data(), &sizes[1], &sizes[2]);
        return checked(status, dotted(sizes[0], sizes[1], sizes[2]));
    case Query::Returned:
        return decodeVersion(known.query, static_cast<qint64>(functionIn<size_t()>(library, name)()));
    case Query::Text: // The fourth part is a commit.
        status = functionIn<int(char*, size_t)>(library, name)(text.data(), text.size() - 1);
        return checked(status, QString::fromUtf8(text.data()).section(u'.', 0, 2));
    case Query::Nvml: // CUDA's major number comes before the driver's release.
        status = functionIn<int(char*, unsigned)>(library, name)(text.data(), text.size() - 1);
        return checked(status, QString::fromUtf8(text.data()).section(u'.', 1));
    case Query::Mkl:
        functionIn<void(int*)>(library, name)(numbers.data());
        return QString("%1.%2").arg(numbers[0]).arg(numbers[2]);
    case Query::Dnnl: {
        const int* parts = functionIn<const int*()>(library, name)();
        return dotted(parts[0], parts[1], parts[2]);
    }
    default:
        status = functionIn<int(int*)>(library, name)(numbers.data());
        return checked(status, decodeVersion(known.query, numbers[0]));
    }
}

void say(const QString& topic, const QString& text)
{
    std::ignore = std::fputs(qUtf8Printable(marker + topic + u' ' + text.simplified() + u'\n'), stdout);
    std::ignore = std::fflush(stdout);
}

QString heard(const QString& output, const QString& topic)
{
    return output.section(marker + topic + u' ', 1, 1).section(u'\n', 0, 0);
}

void record(const platform::ProgramPool::Outcome& outcome, const KnownLibrary& library, const Maybe<QString>& fromFile,
            Installation& copy)
{
    const QString output = outcome ? *outcome : outcome.error().output;
    const QString version = heard(output, "version");
    const QString refusal = heard(output, "refusal");
    Missing why{Absence::Failed, heard(output, "error")};
    if (why.detail.isEmpty()) {
        const QString lastWords = output.trimmed().section(u'\n', -1).simplified().left(200);
        why.detail = "The process that loaded it "
            + (outcome ? QString("ended without an answer") : outcome.error().how)
            + (lastWords.isEmpty() || marker.contains(lastWords.section(u' ', 0, 0))
                   ? QString()
                   : "; its last output: " + lastWords);
    }

    if (!version.isEmpty()) {
        // The file's name may be more exact, as 13.0.88 is than 13.0.
        const bool fileSaysMore = fromFile && (*fromFile + u'.').startsWith(version + u'.');
        copy.version = fileSaysMore ? *fromFile : version;
        if (!fileSaysMore)
            copy.note = "from " + QString::fromLatin1(library.function);
    } else if (!refusal.isEmpty()) {
        // It loads, and so is sound. CUDA 11's runtime tells its version only where there is a driver.
        why = {Absence::Unsupported, refusal};
        copy.version = fromFile ? fromFile : std::unexpected(why);
    } else {
        copy.version = std::unexpected(
            Missing{why.reason, fromFile ? QString("%1. Its files say %2").arg(why.detail, *fromFile) : why.detail});
        copy.note.clear();
    }
    if (*library.builtFor != '\0') {
        const QString cuda = heard(output, "cuda");
        recorderOf(copy).put("software.built_for_cuda"_key,
                             cuda.isEmpty() ? std::unexpected(why) : Maybe<QString>(cuda));
    }
}

} // namespace

void queryLibrary(platform::ProgramPool& pool, const KnownLibrary& library, Installation& copy)
{
    const Maybe<QString> fromFile = copy.version;
    if (!fromFile)
        copy.version = failed("It has not answered yet");
    // The library's own folder goes first, or a copy that is not the default would get another's parts.
    const QString folder = copy.precedence == Precedence::Default ? QString() : QFileInfo(copy.path).path();
    pool.add({platform::ownProgram(), {"library-version", QString::fromLatin1(library.stem), copy.path}, folder},
             [&library, fromFile, &copy](const auto& outcome) { record(outcome, library, fromFile, copy); });
}

void answerLibraryQuery(std::span<char*> arguments)
{
    const auto known = std::ranges::find_if(knownLibraries(), [&](const KnownLibrary& each) {
        return arguments.size() == 2 && qstrcmp(each.stem, arguments[0]) == 0;
    });
    if (known == knownLibraries().end())
        return;
    const auto library = platform::SharedLibrary::load(QFile::decodeName(arguments[1]));
    const Maybe<QString> version
        = library ? ask(*library, *known) : failed("It does not load: " + library.error().message);
    if (version)
        say("version", *version);
    else
        say(version.error().reason == Absence::Unsupported ? QString("refusal") : QString("error"),
            version.error().detail);
    if (auto* builtFor = library ? functionIn<size_t()>(*library, known->builtFor) : nullptr)
        say("cuda", nvidia::cudaVersionText(static_cast<int>(builtFor())));
    std::_Exit(EXIT_SUCCESS); // Exit handlers can hang too.
}

} // namespace dieshot::stack
