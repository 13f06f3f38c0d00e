#include "core/backends/stack/compilers.h"

#include "core/backends/stack/places.h"
#include "core/backends/stack/recorder.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>

namespace dieshot::stack {
namespace {

using platform::ProgramPool;
using Outcome = ProgramPool::Outcome;

/// Every match of the pattern's first group, once each and in natural order.
Maybe<QStringList> allIn(const Outcome& outcome, const QString& pattern, const QString& what)
{
    QStringList found;
    for (const auto& match : QRegularExpression(pattern, QRegularExpression::MultilineOption)
                                 .globalMatch(outcome ? *outcome : outcome.error().output))
        found << match.captured(1);
    found.removeDuplicates();
    const auto order = [](const QString& text) { // gfx90a comes before gfx1010, and sm_90a before sm_100.
        return std::pair(text.size() - (text.startsWith(u"sm_") && text.back().isLetter() ? 1 : 0), text);
    };
    std::ranges::sort(found, {}, order);
    if (!found.isEmpty())
        return found;
    if (outcome || outcome.error().hasExited)
        return unsupported("It does not report its " + what);
    return failed("It " + outcome.error().how);
}

void recordVersion(Installation& copy, const Outcome& outcome, const QString& pattern)
{
    const Maybe<QStringList> found = allIn(outcome, pattern, "version");
    if (found)
        copy.version = found->first();
    else if (outcome)
        copy.version = std::unexpected(found.error());
    else
        copy.version
            = failed(QString("It %1. %2")
                         .arg(outcome.error().how, outcome.error().output.trimmed().section(u'\n', -1).left(200))
                         .trimmed());
}

const QString smTargets = QStringLiteral(R"(\b(sm_\d+[a-z]?)\b)");
const QString clangVersion = QStringLiteral(R"(clang version (\d+\.\d+\.\d+))");

void queryNvcc(ProgramPool& pool, Installation& copy)
{
    pool.add({copy.path, {"--version"}},
             [&](const Outcome& outcome) { recordVersion(copy, outcome, R"(, V(\d+\.\d+\.\d+))"); });
    // Unlike --list-gpu-code, the help has the "a" and "f" targets, and is there in every release.
    pool.add({copy.path, {"--help"}}, [&](const Outcome& outcome) {
        const QString help = outcome.value_or(QString())
                                 .section("\n--gpu-code ", 1)
                                 .section("\n--", 0, 0)
                                 .section("Allowed values", 1);
        recorderOf(copy).put("software.nvidia_targets"_key,
                             allIn(outcome ? Outcome(help) : outcome, smTargets, "targets"));
    });

    const QString ptxas
        = QStandardPaths::findExecutable("ptxas", {QFileInfo(copy.path).canonicalPath(), QFileInfo(copy.path).path()});
    if (ptxas.isEmpty()) {
        recorderOf(copy).missing("software.ptx_versions"_key, {Absence::Unsupported, "There is no ptxas beside it"});
        return;
    }
    pool.add({ptxas, {"--list-version"}}, [&pool, &copy, ptxas](const Outcome& outcome) {
        const Maybe<QStringList> versions = allIn(outcome, R"(^(\d+\.\d+)$)", "PTX versions");
        recorderOf(copy).put("software.ptx_versions"_key, versions);
        if (versions)
            return;
        // An older one names its newest version when it refuses a later one.
        pool.add({ptxas, {"--input-as-string", ".version 99.9 .target sm_50", "--output-file", "/dev/null"}},
                 [&copy](const Outcome& refusal) {
                     if (const auto newest = allIn(refusal, R"(current version is '(\d+\.\d+)')", {}))
                         recorderOf(copy).value("software.newest_ptx"_key, newest->first());
                 });
    });
}

void queryAmdTargets(ProgramPool& pool, const QString& clang, Installation& copy)
{
    pool.add({clang, {"--target=amdgcn", "-nogpulib", "--print-supported-cpus"}}, [&](const Outcome& outcome) {
        recorderOf(copy).put("software.amd_targets"_key, allIn(outcome, R"(^\s+(gfx[0-9a-f]{3,4})$)", "AMD targets"));
    });
}

void queryNvidiaTargets(ProgramPool& pool, Installation& copy)
{
    const QStringList listFeatures{"-cc1",      "-triple", "nvptx64", "-target-feature", "+help", "-S", "-x", "c",
                                   "/dev/null", "-o",      "-"};
    pool.add({copy.path, listFeatures}, [&](const Outcome& outcome) {
        recorderOf(copy).put("software.nvidia_targets"_key,
                             allIn(outcome, R"(^\s+(sm_\d+[a-z]?)\s+- Select)", "NVIDIA targets"));
        recorderOf(copy).put("software.ptx_versions"_key, allIn(outcome, R"(^\s+ptx(\d\d+)\s)", "PTX versions"),
                             [](QStringList versions) {
                                 for (QString& version : versions)
                                     version.insert(version.size() - 1, u'.');
                                 return versions;
                             });
    });
}

void recordLlvm(Installation& copy, const Outcome& outcome, const QString& pattern)
{
    recorderOf(copy).put("software.llvm_version"_key, allIn(outcome, pattern, "LLVM version"),
                         [](const QStringList& found) { return found.first(); });
}

void queryHipcc(ProgramPool& pool, Installation& copy)
{
    // Without a target it would look for cards, and wake them.
    pool.add({copy.path, {"--version", "--offload-arch=gfx900"}}, [&](const Outcome& outcome) {
        recordVersion(copy, outcome, R"(HIP version:\s*(\d+\.\d+\.\d+))");
        recordLlvm(copy, outcome, clangVersion);
        const QString folder = allIn(outcome, "^InstalledDir: (/.*)$", {}).value_or(QStringList()).value(0);
        const QString major = copy.properties.text("software.llvm_version"_key).value_or(QString()).section(u'.', 0, 0);
        const QStringList itsClang
            = folder.isEmpty() ? QStringList() : expand(folder + "/clang-" + major) + expand(folder + "/clang");
        if (!itsClang.isEmpty())
            queryAmdTargets(pool, itsClang.first(), copy);
    });
}

QList<Installation> copiesOf(const QString& name, const QStringList& roots)
{
    const QStringList onPath = foldersOf("PATH");
    QStringList folders = onPath;
    for (const QString& root : roots)
        folders << root + "/bin" << root + "/llvm/bin";

    QList<Installation> copies;
    QStringList realFiles;
    QStringList namesTaken;
    QString plainOne;
    for (const QString& folder : std::as_const(folders)) {
        QStringList paths = expand(folder + u'/' + name);
        if (name == "clang")
            paths << expand(folder + "/clang-*").filter(QRegularExpression(R"(/clang-\d+$)"));
        for (const QString& path : std::as_const(paths)) {
            const QFileInfo file(path);
            const QString real = file.canonicalFilePath();
            if (!file.isFile() || !file.isExecutable() || real.endsWith(u"/ccache"))
                continue;
            Precedence precedence = Precedence::OffPath;
            if (onPath.contains(folder))
                precedence = namesTaken.contains(file.fileName()) ? Precedence::Shadowed : Precedence::Default;
            namesTaken << file.fileName();
            if (!realFiles.contains(real))
                copies << Installation{failed("It has not answered yet"), {}, path, originOf(real), precedence};
            if (precedence == Precedence::Default && file.fileName() == name)
                plainOne = real;
            realFiles << real;
        }
    }
    const auto first = std::ranges::find_if(
        copies, [&](const Installation& copy) { return QFileInfo(copy.path).canonicalFilePath() == plainOne; });
    if (first != copies.end())
        std::rotate(copies.begin(), first, first + 1);
    return copies;
}

} // namespace

QList<Software> findCompilers(const QStringList& roots)
{
    QList<Software> compilers;
    for (const QString& name : QStringList{"nvcc", "hipcc", "clang", "icpx"})
        compilers << Software{name, SoftwareKind::Compiler, copiesOf(name, roots)};
    return compilers;
}

void queryCompiler(ProgramPool& pool, const QString& name, Installation& copy)
{
    if (name == "nvcc") {
        queryNvcc(pool, copy);
    } else if (name == "hipcc") {
        queryHipcc(pool, copy);
    } else {
        // The macros give LLVM's number also where the compiler has one of its own.
        pool.add({copy.path, {"-v", "-dM", "-E", "-x", "c", "/dev/null"}}, [&copy, name](const Outcome& outcome) {
            recordVersion(copy, outcome, name == "clang" ? clangVersion : QString(R"(C\+\+ Compiler (\d+\.\d+\.\d+))"));
            recordLlvm(copy, outcome, R"(__clang_version__ .(\d+\.\d+\.\d+))");
        });
        queryNvidiaTargets(pool, copy);
        queryAmdTargets(pool, copy.path, copy);
    }
}

} // namespace dieshot::stack
