#include "core/present/software_sections.h"

#include "core/cards/frameworks.h"
#include "core/model/property_rows.h"
#include "core/model/words.h"
#include "core/present/renderers.h"

namespace dieshot {
namespace {

QString precedenceText(const Software& software, const Installation& copy)
{
    if (copy.precedence == Precedence::Shadowed)
        return Words::tr("shadowed");
    const bool isCompiler = software.kind == SoftwareKind::Compiler;
    if (copy.precedence == Precedence::OffPath)
        return isCompiler ? Words::tr("not on the PATH") : Words::tr("not on the loader's path");
    const auto soname = copy.properties.text("software.soname"_key);
    return copy.precedence && software.copies.size() > 1 && soname ? Words::tr("the loader's choice for ") + *soname
                                                                   : QString();
}

void addCopy(Section& section, const Software& software, const Installation& copy)
{
    QStringList remarks{precedenceText(software, copy), copy.version ? QString() : copy.version.error().detail};
    remarks.removeAll(QString());
    Section::Row& row
        = section.addRow({software.name, copy.version ? *copy.version : formatAbsence(copy.version.error().reason),
                          copy.origin, copy.path, remarks.join("; ")});
    row.id = software.name + copy.path;
    const bool isBroken = !copy.version && copy.version.error().reason == Absence::Failed;
    if (isBroken)
        row.tone = Section::Row::Tone::Warning;
    else if (&copy != &software.copies.first())
        row.tone = Section::Row::Tone::Dimmed;
    for (const PropertyGroup& group : groupedRows(copy.properties)) {
        for (const PropertyRow& each : group.rows) {
            QString value = each.isMissing ? each.value + ": " + each.remark : each.value;
            if (!each.isMissing && each.info.key == "software.ptx_versions"_key && value.contains(u','))
                value = value.section(", ", 0, 0) + " to " + value.section(", ", -1);
            if (each.info.key != "software.soname"_key && !(each.isMissing && isBroken))
                row.details.emplace_back(each.info.label, value);
        }
    }
}

Section machineSummary(const Snapshot& snapshot)
{
    Section section{"Machine", {{"Part"}, {"Description"}}};
    for (const Key& key : {"host.os"_key, "host.kernel"_key, "host.cpu"_key}) {
        if (const auto text = snapshot.host.text(key))
            section.addRow({describe(key).label, *text});
    }
    for (const Device* gpu : snapshot.devicesOf(DeviceKind::Gpu)) {
        QStringList facts{gpu->displayName()};
        for (const Key& key : {"compute.target"_key, "memory.total"_key, "driver.version"_key, "status"_key})
            facts << describe(key).label.toLower() + u' ' + formatProperty(gpu->properties, key);
        section.addRow({"GPU " + gpu->number, facts.join(", ")});
    }
    return section;
}

} // namespace

QList<Section::Column> softwareColumns()
{
    return {{Words::tr("Name")},
            {Words::tr("Version")},
            {Words::tr("Origin"), ColumnKind::Secondary},
            {Words::tr("Path"), ColumnKind::Path},
            {Words::tr("Remarks"), ColumnKind::Remark}};
}

QList<Section> softwareSections(const Snapshot& snapshot)
{
    QList<Section> sections;
    Section missing{Words::tr("Not installed"), {{Words::tr("Kind")}, {Words::tr("Names"), ColumnKind::Path}}};
    for (const auto& [kind, title] : {std::pair{SoftwareKind::Driver, Words::tr("Drivers")},
                                      {SoftwareKind::Toolkit, Words::tr("Toolkits")},
                                      {SoftwareKind::Library, Words::tr("Libraries")},
                                      {SoftwareKind::Compiler, Words::tr("Compilers")}}) {
        Section section{title, softwareColumns()};
        QStringList notInstalled;
        for (const Software& software : snapshot.stack) {
            if (software.kind != kind || isFramework(software))
                continue;
            for (const Installation& copy : software.copies)
                addCopy(section, software, copy);
            if (software.copies.isEmpty())
                notInstalled << software.name;
        }
        if (!notInstalled.isEmpty())
            missing.addRow({title, notInstalled.join(", ")}).tone = Section::Row::Tone::Dimmed;
        sections << section;
    }
    Section frameworks{Words::tr("Python frameworks"), softwareColumns()};
    for (const Software& software : snapshot.stack) {
        if (isFramework(software))
            addCopy(frameworks, software, software.copies.first());
    }
    sections << frameworks << missing;
    sections.removeIf([](const Section& section) { return section.rows.isEmpty(); });
    return sections;
}

Section environmentSection(const Snapshot& snapshot)
{
    Section section{Words::tr("Environment"), {{Words::tr("Variable")}, {Words::tr("Value"), ColumnKind::Path}}};
    for (const auto& [name, value] : snapshot.environment.asKeyValueRange())
        section.addRow({name, value}).id = name;
    return section;
}

QString softwareAsMarkdown(const Snapshot& snapshot)
{
    return renderMarkdown(QList{machineSummary(snapshot)} << softwareSections(snapshot)
                                                          << environmentSection(snapshot));
}

QString whyNoSoftware(const Snapshot& snapshot)
{
    if (!snapshot.stack.isEmpty())
        return {};
    const BackendStatus* backend = snapshot.backend(BackendRole::Software);
    if (!backend)
        return Words::tr("No software is listed, because the stack backend was not run or has not answered.");
    return backend->detail.isEmpty() ? Words::tr("The software has not been listed yet.")
                                     : Words::tr("No software is listed: ") + backend->detail;
}

} // namespace dieshot
