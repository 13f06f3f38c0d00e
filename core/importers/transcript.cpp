#include "core/importers/transcript.h"

#include "core/model/catalog.h"

namespace dieshot::importers {
namespace {

bool isPlaceholder(const Key& key, const Value& value)
{
    // Zeros, crosses, or the number that a spreadsheet has made of a serial.
    static const QRegularExpression blank(R"(^((GPU-|MIG-|0x)?[0xX.-]*|\d[.,]\d+E\+\d+)$)");
    if (key == "serial"_key || key == "uuid"_key || key == "vbios.version"_key || key == "part_number"_key)
        return value.text().value_or(QString()).contains(blank);
    static const QRegularExpression neverZero(
        R"((^|\.|_)(total|limit|max_clock|units|bus_width|generation|width|slowdown|shutdown|l2|l3)$|^temperature\.memory)");
    return value.number() == 0 && key.contains(neverZero);
}

} // namespace

void Transcriber::put(const Key& key, const Maybe<Value>& value) const
{
    if (value && isPlaceholder(key, *value))
        m_out.missing(key,
                      {Absence::Unsupported, "The tool prints the placeholder " + formatValue(*value, Unit::Count)});
    else
        m_out.put(key, value);
}

void Transcriber::take(std::initializer_list<Spelling> spellings) const
{
    for (const auto& [key, paths, unit] : spellings) {
        // One release may leave a field as "N/A" that another fills.
        std::optional<Maybe<Value>> best;
        for (const QString& path : QString::fromLatin1(paths).split(u'|')) {
            const Field* field = m_fields->find(path);
            if (!field || (best && *best))
                continue;
            if (Maybe<Value> value = valueIn(field->text, describe(key).unit, QString::fromLatin1(unit));
                value || !best)
                best = std::move(value);
        }
        if (best)
            put(key, *best);
    }
}

void Transcriber::takeNumbers(const QString& paths, const QList<Key>& keys) const
{
    const QList<qint64> numbers = numbersIn(m_fields->textAt(paths));
    for (qsizetype i = 0; numbers.size() == keys.size() && i < keys.size(); ++i)
        put(keys[i], numbers[i]);
}

void Transcriber::takePciId(const Key& key, const QString& paths, BareId bare) const
{
    if (const auto id = pciIdIn(m_fields->textAt(paths), bare))
        put(key, pciIdText(*id));
}

void Transcriber::takeAddress(const QString& paths) const
{
    // clinfo writes "PCI-E, " before it, and extends the sign of AMD's bus number.
    putAddress(PciAddress::parse(m_fields->textAt(paths).section(u' ', -1).replace(":ffffff", ":")));
}

void Transcriber::putAddress(std::optional<PciAddress> address) const
{
    if (address && address != PciAddress() && PciAddress::parse(address->toString()))
        put("pci.address"_key, address->toString());
}

void Transcriber::putName(QString name) const
{
    static const QRegularExpression cut(R"(^(\.{3}|…)|(\.{3}|…|&#8230;|&hellip;)$)");
    if (name.contains(cut))
        m_out.value("name"_key, name.replace(cut, "…"), "The tool truncated the value", Cause::CutShort);
    else
        put("name"_key, valueIn(name, Unit::Text));
}

void Transcriber::putGfxTarget(const QString& text) const
{
    // Until 2025 rocm-smi gave the stepping two decimal digits where the minor version is 0: gfx90a was gfx9010.
    static const QRegularExpression misspelt(R"(\bgfx([7-9]|1\d)0(0\d|1[0-5])\b)");
    static const QRegularExpression target(R"(\bgfx([6-9]\d|1\d\d)[0-9a-f]\b)");
    if (const auto match = target.match(text); match.hasMatch())
        put("compute.target"_key, match.captured());
    else if (const auto parts = misspelt.match(text); parts.hasMatch())
        put("compute.target"_key,
            QString("gfx%1%2").arg(parts.captured(1).toInt() * 10).arg(parts.captured(2).toInt(), 0, 16));
}

void Transcriber::putStatus(DeviceStatus status, const QString& detail, Cause cause) const
{
    recordStatus(m_out, status, detail, cause);
}

Transcriber Transcript::addCard(const Field& fields, const QString& vendor)
{
    Properties& properties = devices.emplace_back().properties;
    const Recorder out(properties, tool);
    recordStatus(out, DeviceStatus::Ok);
    if (!vendor.isEmpty())
        out.value("vendor"_key, vendor);
    return {fields, properties, tool};
}

Transcriber Transcript::addUnreadCard(const Field& fields, const QString& vendor)
{
    const Transcriber out = addCard(fields, vendor);
    devices.last().properties.remove("status"_key);
    return out;
}

void Transcript::checkEnd(const QString& announced, qsizetype held, bool hasItsEnding)
{
    unlistedDevices = hasItsEnding ? std::max<qsizetype>(0, announced.toInt() - held) : 0;
    if (announced.toLongLong() > held)
        whyCutShort = QString("it announces %1 devices and holds %2").arg(announced).arg(held);
    else if (!hasItsEnding)
        whyCutShort = "it ends before the tool's last lines";
}

void Transcript::checkNumbering(const QList<uint>& numbers)
{
    isSelection = isSelection
        || std::ranges::any_of(numbers, [&](uint number) { return std::cmp_greater_equal(number, numbers.size()); });
}

} // namespace dieshot::importers
