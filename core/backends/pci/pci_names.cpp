#include "core/backends/pci/pci_names.h"

#include <array>

extern "C" {
#include <pci/pci.h>
}

namespace dieshot {
namespace {

template<class... Ids>
std::optional<QString> lookUp(pci_access* access, int what, Ids... ids)
{
    std::array<char, 256> buffer{};
    const char* name
        = pci_lookup_name(access, buffer.data(), buffer.size(), what | PCI_LOOKUP_NO_NUMBERS, static_cast<int>(ids)...);
    return name ? std::optional(QString::fromUtf8(name)) : std::nullopt;
}

} // namespace

PciNames::PciNames() : m_access(pci_alloc())
{
    // The one access method that touches no device; looking names up needs none, but pci_init picks one.
    m_access->method = PCI_ACCESS_DUMP;
    std::array parameter = std::to_array("dump.name");
    std::array nothing = std::to_array("/dev/null");
    pci_set_param(m_access, parameter.data(), nothing.data());
    pci_init(m_access);
}

PciNames::~PciNames()
{
    pci_cleanup(m_access);
}

std::optional<QString> PciNames::vendor(quint32 vendorId) const
{
    return lookUp(m_access, PCI_LOOKUP_VENDOR, vendorId);
}

std::optional<QString> PciNames::device(quint32 vendorId, quint32 deviceId) const
{
    return lookUp(m_access, PCI_LOOKUP_DEVICE, vendorId, deviceId);
}

} // namespace dieshot
