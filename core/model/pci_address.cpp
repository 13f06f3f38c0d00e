#include "core/model/pci_address.h"

#include <QStringList>

namespace dieshot {
namespace {

std::optional<quint32> hexField(const QString& text, quint32 largest)
{
    const bool onlyDigits
        = std::ranges::all_of(text, [](QChar c) { return QStringView(u"0123456789abcdefABCDEF").contains(c); });
    bool isNumber = false;
    const quint32 value = text.toUInt(&isNumber, 16);
    return onlyDigits && isNumber && value <= largest ? std::optional(value) : std::nullopt;
}

QString hex(quint32 value, int width)
{
    return QString::number(value, 16).rightJustified(width, u'0');
}

} // namespace

std::optional<PciAddress> PciAddress::parse(const QString& text)
{
    QStringList fields = text.trimmed().split(u':');
    if (fields.size() == 2)
        fields.prepend("0");
    if (fields.size() != 3)
        return std::nullopt;
    const auto domain = hexField(fields[0], 0xffffffff);
    const auto bus = hexField(fields[1], 0xff);
    const auto device = hexField(fields[2].section(u'.', 0, 0), 0x1f);
    const auto function = hexField(fields[2].section(u'.', 1), 7);
    if (!domain || !bus || !device || !function)
        return std::nullopt;
    return PciAddress{*domain, *bus, *device, *function};
}

QString PciAddress::toString() const
{
    return QString("%1:%2:%3.%4").arg(hex(domain, 4), hex(bus, 2), hex(device, 2), hex(function, 1));
}

QString pciIdText(quint32 id)
{
    return hex(id & 0xffffU, 4);
}

} // namespace dieshot
