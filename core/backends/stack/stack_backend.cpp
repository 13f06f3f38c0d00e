#include "core/backends/stack/stack_backend.h"

#include "core/backends/common/gpu_variables.h"
#include "core/backends/stack/compilers.h"
#include "core/backends/stack/libraries.h"
#include "core/backends/stack/library_query.h"
#include "core/backends/stack/places.h"
#include "core/backends/stack/toolkits.h"
#include "core/platform/shared_library.h"
#include "core/python/environment.h"
#include "core/python/installed.h"

#include <QCoreApplication>
#include <QStandardPaths>

#include <list>

namespace dieshot {
namespace {

using namespace stack;

class StackBackend : public Backend
{
public:
    explicit StackBackend(BackendOptions options) : m_options(std::move(options)) {}

    std::expected<CardCount, Unavailable> open() override
    {
        return CardCount{1,
                         platform::loaderPathHasRelativeEntry()
                             ? QString("LD_LIBRARY_PATH has an empty or relative entry, so a program may "
                                       "get other libraries from its own folder")
                             : QString()};
    }

    void read(const protocol::Read& /*request*/, const Send& send) override
    {
        // A worker has no application object, and the pools' event loops need one.
        int noArguments = 0;
        std::optional<QCoreApplication> application;
        if (!QCoreApplication::instance())
            application.emplace(noArguments, nullptr);

        const QStringList roots = installationRoots(m_options.deep);
        add(kernelDrivers(SysFolder(m_options.sysfs)));

        const LibraryFiles files(loaderCache(), roots);
        QList<Installation> hipRuntimes;
        for (const KnownLibrary& library : knownLibraries()) {
            Software& entry = m_entries.emplace_back(
                Software{QString::fromLatin1(library.name), library.kind, files.copiesOf(library)});
            if (library.fileName == FileName::HipRelease)
                hipRuntimes = QList(entry.copies.cbegin(), entry.copies.cend());
            for (Installation& copy : entry.copies) {
                const bool isTried
                    = m_options.deep || (m_options.triesLibraries && copy.precedence == Precedence::Default);
                if (!platform::SharedLibrary::looksWhole(copy.path))
                    copy.version = failed("The file is empty, truncated or not a library");
                else if (library.query != Query::None && (!copy.version || *library.builtFor != '\0' || isTried))
                    queryLibrary(m_pool, library, copy);
            }
        }
        add(toolkits(roots, hipRuntimes));
        add(python::installedFrameworks(python::activePackageFolders(), false));
        for (Software& compiler : findCompilers(roots)) {
            Software& entry = m_entries.emplace_back(std::move(compiler));
            for (Installation& copy : entry.copies)
                queryCompiler(m_pool, entry.name, copy);
        }

        m_pool.run(m_options.timeout, [&] { send(report()); });
        send(report());
    }

private:
    void add(const QList<Software>& entries) { m_entries.insert(m_entries.end(), entries.begin(), entries.end()); }

    QString loaderCache() const
    {
        QString listing;
        platform::ProgramPool pool;
        pool.add({QStandardPaths::findExecutable("ldconfig", {"/sbin", "/usr/sbin", "/usr/bin"}), {"-p"}},
                 [&](const auto& outcome) { listing = outcome.value_or(QString()); });
        pool.run(m_options.timeout, [] {});
        return listing;
    }

    Report report() const
    {
        Report all{.environment = gpuVariables()};
        for (const SoftwareKind kind :
             {SoftwareKind::Driver, SoftwareKind::Toolkit, SoftwareKind::Library, SoftwareKind::Compiler}) {
            for (const Software& entry : m_entries) {
                if (entry.kind == kind)
                    all.stack << entry;
            }
        }
        return all;
    }

    BackendOptions m_options;
    /// The pool's commands point into these.
    std::list<Software> m_entries;
    platform::ProgramPool m_pool;
};

} // namespace

std::unique_ptr<Backend> makeStackBackend(const BackendOptions& options)
{
    return std::make_unique<StackBackend>(options);
}

} // namespace dieshot
