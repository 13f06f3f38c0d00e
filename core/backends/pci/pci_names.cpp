#include "core/backends/pci/pci_names.h"

#include "core/backends/common/trace.h"
#include "core/platform/shared_library.h"

#include <array>

extern "C" {
#include <pci/pci.h>
}

namespace dieshot {
namespace {

/// The system's own libpci knows where its pci.ids is, which differs between distributions.
template<class Function>
Function* fromLibpci(const char* name)
{
    static const auto library = platform::SharedLibrary::load("libpci.so.3");
    return library ? reinterpret_cast<Function*>(library->symbol(name)) : nullptr;
}

#define LIBPCI(function) fromLibpci<decltype(function)>(#function)

template<class... Ids>
std::optional<QString> lookUp(pci_access* access, int what, Ids... ids)
{
    std::array<char, 256> buffer{};
    const int flags = what | PCI_LOOKUP_NO_NUMBERS;
    // A card's name may come from here, and each machine has its own release of pci.ids.
    const trace::Call traced("pci_lookup_name",
                             {{}, trace::argument(buffer.data()), {}, trace::argument(flags), trace::argument(ids)...});
    const char* name = access
        ? LIBPCI(pci_lookup_name)(access, buffer.data(), buffer.size(), flags, static_cast<int>(ids)...)
        : nullptr;
    traced.end(name ? 0 : 1);
    return name ? std::optional(QString::fromUtf8(name)) : std::nullopt;
}

} // namespace

PciNames::PciNames() : m_access(LIBPCI(pci_alloc) ? LIBPCI(pci_alloc)() : nullptr)
{
    if (!m_access)
        return;
    // The one access method that touches no device; looking names up needs none, but pci_init picks one.
    m_access->method = PCI_ACCESS_DUMP;
    std::array parameter = std::to_array("dump.name");
    std::array nothing = std::to_array("/dev/null");
    LIBPCI(pci_set_param)(m_access, parameter.data(), nothing.data());
    LIBPCI(pci_init)(m_access);
}

PciNames::~PciNames()
{
    if (m_access)
        LIBPCI(pci_cleanup)(m_access);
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
