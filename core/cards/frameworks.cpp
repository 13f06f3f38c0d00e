#include "core/cards/frameworks.h"

#include "core/cards/support_tables.h"

#include <QRegularExpression>

namespace dieshot {
namespace {

const QMap<QString, QString>& frameworkNames()
{
    static const QMap<QString, QString> byPackage{
        {"torch", "PyTorch"}, {"jax", "JAX"}, {"tensorflow", "TensorFlow"}, {"cupy", "CuPy"}};
    return byPackage;
}

/// Stands in the list of found libraries for one whose files are gone.
const QString noLibrary = QStringLiteral("none");

Key toolkitKeyOf(const Framework& framework)
{
    return framework.builtFor == BuiltFor::Rocm ? "software.built_for_rocm"_key : "software.built_for_cuda"_key;
}

Framework frameworkOf(const Software& software)
{
    const Installation& copy = software.copies.first();
    const Properties& facts = copy.properties;
    const auto text = [&](const Key& key) { return facts.text(key).value_or(QString()); };
    const auto texts = [&](const Key& key) { return facts.texts(key).value_or(QStringList()); };

    Framework framework{frameworkNames().key(software.name), copy.version.value_or(QString())};
    if (const auto builtFor = enumNamed<BuiltFor>(text("software.built_for"_key)))
        framework.builtFor = *builtFor;
    else if (const Reading* reading = facts.find("software.built_for"_key); !reading->outcome)
        framework.builtFor = std::unexpected(reading->outcome.error());
    framework.toolkit = text(toolkitKeyOf(framework));
    if (const auto targets = facts.texts("software.kernel_targets"_key))
        framework.targets = *targets;
    else if (const Reading* reading = facts.find("software.kernel_targets"_key); reading && !reading->outcome)
        framework.targets = std::unexpected(reading->outcome.error());
    framework.path = copy.path;
    framework.installer = text("software.installer"_key);
    framework.isRequested = facts.flag("software.requested"_key).value_or(false);

    // These names go into commands that people paste, and a snapshot may come from anyone.
    static const QRegularExpression plainName(R"(^\w[\w.-]*(==[\w.+*]+)?\z)");
    framework.parts = texts("software.parts"_key).filter(plainName);
    const QStringList needed = texts("software.needed_libraries"_key);
    const QStringList found = texts("software.found_libraries"_key);
    const QStringList unusable = texts("software.unusable_libraries"_key);
    for (qsizetype i = 0; i < std::min(needed.size(), found.size()); ++i) {
        if (needed[i].contains(plainName))
            framework.mismatches << LibraryMismatch{needed[i], found[i] == noLibrary ? QString() : found[i],
                                                    unusable.contains(found[i])};
    }
    return framework;
}

} // namespace

QString Framework::name() const
{
    return frameworkNames().value(package);
}

void Framework::completeFromVersion()
{
    static const QRegularExpression label(R"(\+(?:.*\.)?(cpu|xpu|cuda|cu|rocm)(\d+(?:\.\d+)?)?(?![a-z]))");
    const auto match = label.match(version);
    const QString word = match.captured(1);
    const auto stated = enumNamed<BuiltFor>(word == "cu" ? QString("cuda") : word);
    if (!stated)
        return;
    if (!builtFor)
        builtFor = *stated;
    const QString number = match.captured(2);
    if (builtFor == *stated && toolkit.isEmpty()) // In "cu124", the last digit is the minor release.
        toolkit = word == "cu" && number.size() > 1 ? number.chopped(1) + u'.' + number.back() : number;
}

bool isOfNvidiasContainer(const QString& version)
{
    static const QRegularExpression label(R"([+.]nv\d\d)");
    return version.contains(label);
}

Software asSoftware(const Framework& framework, const QString& source)
{
    Installation copy{.version = framework.version,
                      .path = framework.path,
                      .origin = framework.installer == "conda" ? QString("conda") : QString("python")};
    if (framework.version.isEmpty())
        copy.version = unsupported("The package's files state no version");
    const Recorder out(copy.properties, source);
    out.put("software.built_for"_key, framework.builtFor, [](BuiltFor each) { return Value(nameOf(each)); });
    if (!framework.toolkit.isEmpty())
        out.value(toolkitKeyOf(framework), framework.toolkit);
    if ((framework.builtFor == BuiltFor::Cuda || framework.builtFor == BuiltFor::Rocm)
        && !framework.compilesAtRunTime())
        out.put("software.kernel_targets"_key, framework.targets);
    if (!framework.installer.isEmpty())
        out.value("software.installer"_key, framework.installer);
    if (!framework.parts.isEmpty())
        out.value("software.parts"_key, framework.parts);
    if (framework.isRequested)
        out.value("software.requested"_key, true);

    QStringList needed;
    QStringList found;
    QStringList unusable;
    for (const LibraryMismatch& each : framework.mismatches) {
        needed << each.needed;
        found << (each.found.isEmpty() ? noLibrary : each.found);
        if (each.isUnusable)
            unusable << found.last();
    }
    if (!unusable.isEmpty())
        out.value("software.unusable_libraries"_key, unusable);
    if (!needed.isEmpty()) {
        out.value("software.needed_libraries"_key, needed);
        out.value("software.found_libraries"_key, found);
    }
    // It has no kind of its own, since earlier releases refuse a snapshot with a kind that they do not know.
    return {framework.name(), SoftwareKind::Library, {copy}};
}

bool isFramework(const Software& software)
{
    return !software.copies.isEmpty() && software.copies.first().properties.find("software.built_for"_key)
        && !frameworkNames().key(software.name).isEmpty();
}

QList<Framework> frameworksIn(const QList<Software>& stack)
{
    QList<Framework> frameworks;
    for (const Software& software : stack) {
        if (isFramework(software))
            frameworks << frameworkOf(software);
    }
    return frameworks;
}

std::optional<Software> describedFramework(const QString& package, const QString& version, const QString& cuda,
                                           const QString& rocm, const QString& source)
{
    Framework framework{.package = package.toLower(), .version = version.trimmed(), .isRequested = true};
    if (framework.name().isEmpty() || majorAndMinor(framework.version).isNull())
        return std::nullopt;
    for (const auto& [builtFor, release] : {std::pair(BuiltFor::Cuda, cuda), std::pair(BuiltFor::Rocm, rocm)}) {
        if (const Version number = majorAndMinor(release.trimmed()); !number.isNull()) {
            framework.builtFor = builtFor;
            framework.toolkit = number.toString();
        }
    }
    framework.completeFromVersion();
    if (!framework.builtFor)
        framework.builtFor = BuiltFor::Cpu;
    if (isOfNvidiasContainer(framework.version))
        framework.installer = "ngc";
    return asSoftware(framework, source);
}

} // namespace dieshot
