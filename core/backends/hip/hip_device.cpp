#include "core/backends/hip/hip_device.h"

#include "core/backends/common/attributes.h"
#include "core/model/vendors.h"

#include "core/model/catalog.h"

#include <QtEndian>

namespace dieshot::hip {
namespace {

const QMap<Key, Attribute>& attributes()
{
    static const QMap<Key, Attribute> all{
#define HIP_ATTRIBUTE(vendorName, number, key) {key, Attribute{number}},
#define HIP6_ATTRIBUTE HIP_ATTRIBUTE
#include "core/backends/hip/hip_attributes.def"
#undef HIP6_ATTRIBUTE
#undef HIP_ATTRIBUTE
    };
    return all;
}

/// HIP answers 0 for the limits and sizes that it has not filled in.
Maybe<Value> interpret(const Key& key, int answer)
{
    const bool isAmount = describe(key).unit != Unit::Flag && !key.startsWith(u"hip.") && key != "compute.mode"_key;
    return isAmount && answer == 0 ? Maybe<Value>(positive(0)) : interpretAttribute(key, answer);
}

Maybe<QString> textAt(const PropertyBytes& properties, size_t offset)
{
    const char* start = &properties.bytes.at(offset);
    return driverText({start, static_cast<qsizetype>(qstrnlen(start, textBytes))});
}

template<class Number>
Number numberAt(const PropertyBytes& properties, size_t offset)
{
    return qFromUnaligned<Number>(&properties.bytes.at(offset));
}

QStringList languageFeatures(quint32 bits)
{
    return namesOfBits(bits,
                       {"global 32-bit atomics", "global float exchange", "shared 32-bit atomics",
                        "shared float exchange", "float atomic add", "global 64-bit atomics", "shared 64-bit atomics",
                        "double precision", "warp vote", "warp ballot", "warp shuffle", "funnel shift",
                        "system-wide fence", "counting barriers", "surface functions", "3D grids",
                        "dynamic parallelism"});
}

void readStruct(const Recorder& out, const PropertyBytes& properties, const Layout& layout)
{
    out.put("name"_key, textAt(properties, 0));
    out.value("memory.total"_key, numberAt<quint64>(properties, layout.totalMemory));
    out.value("hip.language_features"_key, languageFeatures(numberAt<quint32>(properties, layout.featureBits)));
    if (layout.layeredTextures == 0)
        return;
    size_t offset = layout.layeredTextures;
    for (const Key& key :
         {"texture.1d_layered.width"_key, "texture.1d_layered.layers"_key, "texture.2d_layered.width"_key,
          "texture.2d_layered.height"_key, "texture.2d_layered.layers"_key}) {
        out.put(key, interpret(key, numberAt<int>(properties, offset)));
        offset += sizeof(int);
    }
}

} // namespace

bool readDevice(const Recorder& out, const Api& api, int device)
{
    const auto ask
        = [&](const Key& key) { return api.hipDeviceGetAttribute.getFirst(attributes().value(key), device); };
    for (const Key& key : attributes().keys())
        out.put(key, ask(key), [&](int answer) { return interpret(key, answer); });

    const Maybe<PropertyBytes> properties = api.getProperties.getFirst(device);
    if (!properties) {
        for (const Key& key : {"name"_key, "memory.total"_key, "hip.target"_key})
            out.missing(key, properties.error());
        return false;
    }
    readStruct(out, *properties, api.layout);

    const Maybe<QString> fullTarget = textAt(*properties, api.layout.targetName); // "gfx90a:sramecc+:xnack-"
    const QStringList parts = fullTarget.value_or(QString()).split(u':');
    const bool isAmd = parts.first().startsWith(u"gfx");
    out.put("hip.target"_key, fullTarget, [&](const QString&) { return parts.first(); });
    out.put("hip.target_features"_key, fullTarget, [&](const QString&) { return parts.mid(1); });
    if (const QString forced = qEnvironmentVariable("HSA_OVERRIDE_GFX_VERSION"); isAmd && !forced.isEmpty())
        out.missing("compute.target"_key,
                    {Absence::Unsupported, "HIP's answer is set by HSA_OVERRIDE_GFX_VERSION=" + forced});
    else if (isAmd)
        out.value("compute.target"_key, parts.first());

    if (isAmd)
        out.missing("ecc.enabled"_key, {Absence::Unsupported, "ROCm reports ECC as off even where it is on"});

    // An override changes the name, but not the width of a wavefront.
    if (isAmd && ask("compute.warp_size"_key) != 64)
        out.missing("compute.units"_key, {Absence::Unsupported, "On RDNA, HIP usually counts pairs of compute units"});
    else
        out.put("compute.units"_key, ask("hip.multiprocessors"_key));
    if (ask("hip.integrated"_key).value_or(0) != 0)
        out.value("integrated"_key, true);
    return isAmd;
}

Maybe<QString> readUuid(const Api& api, int device)
{
    const Maybe<Uuid> uuid = api.hipDeviceGetUuid.getFirst(device);
    if (!uuid)
        return std::unexpected(uuid.error());
    const QString digits = QString::fromLatin1(QByteArrayView(uuid->bytes));
    bool isNumber = false;
    if (digits.toULongLong(&isNumber, 16) == 0 || !isNumber)
        return unsupported("HIP gives no unique id for this card");
    return vendor::amdUuid(digits);
}

} // namespace dieshot::hip
