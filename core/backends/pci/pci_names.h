#pragma once

#include <QString>

#include <optional>

struct pci_access; // NOLINT(readability-identifier-naming): libpci's

namespace dieshot {

/// Names from this machine's pci.ids. It never asks the network.
class PciNames
{
public:
    PciNames();
    ~PciNames();
    PciNames(const PciNames&) = delete;
    PciNames& operator=(const PciNames&) = delete;

    std::optional<QString> vendor(quint32 vendorId) const;
    std::optional<QString> device(quint32 vendorId, quint32 deviceId) const;

private:
    pci_access* m_access;
};

} // namespace dieshot
