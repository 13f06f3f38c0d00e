#include "core/backends/common/pci_function.h"

#include "core/model/vendors.h"

#include <map>

namespace dieshot {
namespace {

bool isGpuClass(quint32 classCode)
{
    constexpr quint32 display = 0x03;
    constexpr quint32 accelerator = 0x12;
    return classCode >> 16U == display || classCode >> 16U == accelerator;
}

} // namespace

PciFunction::PciFunction(SysFolder folder, PciAddress address)
    : m_folder(std::move(folder)), m_address(address), m_uevent(m_folder.fields("uevent", u'='))
{
}

Maybe<quint32> PciFunction::id(const QString& file, const QString& ueventField, int part) const
{
    bool isNumber = false;
    const quint32 announced = m_uevent.value(ueventField).section(u':', part, part).toUInt(&isNumber, 16);
    if (isNumber)
        return announced;
    const Maybe<qint64> stored = m_folder.integer(file);
    return stored ? Maybe<quint32>(static_cast<quint32>(*stored)) : std::unexpected(stored.error());
}

std::optional<QString> PciFunction::maker() const
{
    return vendor::withPciId(vendorId().value_or(0));
}

QStringList PciFunction::renderNodes() const
{
    QStringList paths;
    for (const SysFolder& node : (m_folder / "drm").numbered("renderD"))
        paths << "/dev/dri/" + node.name();
    return paths;
}

std::optional<QString> PciFunction::driver() const
{
    const QString name = m_uevent.value("DRIVER", m_folder.linkName("driver"));
    return name.isEmpty() && m_uevent.isEmpty() ? std::nullopt : std::optional(name);
}

bool PciFunction::isSuspended() const
{
    return m_folder.text("power/runtime_status").value_or(QString()).startsWith(u"suspend");
}

std::optional<PciFunction> PciFunction::bridge() const
{
    const SysFolder above = m_folder.resolved().parent();
    const auto address = PciAddress::parse(above.name());
    return address ? std::optional(PciFunction(above, *address)) : std::nullopt;
}

QList<PciFunction> findGpuFunctions(const SysFolder& sysfs)
{
    std::map<PciAddress, PciFunction> found;
    for (const SysFolder& folder : (sysfs / "bus/pci/devices").children()) {
        const auto address = PciAddress::parse(folder.name());
        if (!address)
            continue;
        // Servers have hundreds of functions, so the class decides before anything else is read.
        const Maybe<qint64> stated = folder.integer("class");
        if (isGpuClass(stated ? static_cast<quint32>(*stated) : PciFunction(folder, *address).classCode().value_or(0)))
            found.try_emplace(*address, folder, *address);
    }
    // Copies of sysfs often hold only the DRM class.
    for (const SysFolder& card : (sysfs / "class/drm").numbered("card")) {
        const SysFolder folder = card / "device";
        if (const auto address
            = PciAddress::parse(folder.fields("uevent", u'=').value("PCI_SLOT_NAME", folder.resolved().name())))
            found.try_emplace(*address, folder, *address);
    }

    QList<PciFunction> functions;
    for (const auto& [address, function] : found)
        functions << function;
    return functions;
}

std::optional<PciFunction> findGpuFunction(const SysFolder& sysfs, PciAddress address)
{
    const QList<PciFunction> functions = findGpuFunctions(sysfs);
    const auto found = std::ranges::find(functions, address, &PciFunction::address);
    return found == functions.end() ? std::nullopt : std::optional(*found);
}

QList<PciFunction> findGpuFunctions(const SysFolder& sysfs, const QString& maker, const QStringList& drivers)
{
    QList<PciFunction> functions = findGpuFunctions(sysfs);
    functions.removeIf([&](const PciFunction& function) {
        return function.maker() != maker || !drivers.contains(function.driver().value_or(drivers.first()));
    });
    return functions;
}

QList<PciFunction> boundCards(const SysFolder& sysfs, const QString& maker)
{
    if (maker == vendor::nvidia)
        return findGpuFunctions(sysfs, maker, {"nvidia"});
    if (maker == vendor::amd)
        return findGpuFunctions(sysfs, maker, {"amdgpu", "radeon"});
    return findGpuFunctions(sysfs, maker, {"i915", "xe"});
}

Maybe<QString> moduleVersion(const SysFolder& sysfs, const QString& module)
{
    Maybe<QString> version = (sysfs / "module" / module).text("version");
    if (!version && version.error().reason == Absence::Unsupported)
        return unsupported(module + " is part of the kernel, and has no version of its own");
    return version;
}

} // namespace dieshot
