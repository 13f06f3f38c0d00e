// A stand-in for libnvidia-ml.so.1.
#include "core/backends/nvml/nvml_types.h"
#include "tests/fakes/scenario.h"

#include <bit>
#include <deque>
#include <span>

namespace {

using namespace dieshot::nvml;

/// What a handle stands for.
struct Place
{
    int card = -1;
    int slice = -1;
};

Handle handleAt(Place place)
{
    return std::bit_cast<Handle>(Place{place.card + 1, place.slice + 1});
}

Place placeOf(Handle handle)
{
    const auto shifted = std::bit_cast<Place>(handle);
    return {shifted.card - 1, shifted.slice - 1};
}

/// System calls are looked up in the machine's own list, and else in the first card's recording.
QJsonObject ask(const QString& name, Place place = {})
{
    if (place.card < 0) {
        const QJsonValue own = fake::machine().value("nvml")["calls"];
        const QJsonValue recorded = fake::card(0).value("nvml")["calls"][name];
        return fake::reply(own[name].isObject() || own["*"].isObject() ? own : QJsonObject{{name, recorded}}, name);
    }
    const QJsonValue card = fake::card(place.card);
    return fake::reply((place.slice < 0 ? card : card["slices"][place.slice])["nvml"]["calls"], name, place.card);
}

Status statusOf(const QJsonObject& reply, Status otherwise = Status::notSupported)
{
    if (reply.contains("error"))
        return static_cast<Status>(reply["error"].toInt());
    return reply.contains("value") ? Status::success : otherwise;
}

template<class Number>
bool put(const QJsonValue& value, Number& out)
{
    out = static_cast<Number>(value.toInteger());
    return true;
}

bool put(const QJsonValue& value, PciInfo& out)
{
    fake::writeText(value["busId"], out.busId.data(), out.busId.size());
    return put(value["pciDeviceId"], out.deviceAndVendor) && put(value["pciSubSystemId"], out.subsystemAndVendor);
}

bool put(const QJsonValue& value, MemoryV1& out)
{
    return put(value["total"], out.total) && put(value["free"], out.free) && put(value["used"], out.usedOrReserved);
}

bool put(const QJsonValue& value, MemoryV2& out)
{
    return out.version == memoryVersion2 && put(value["total"], out.total) && put(value["reserved"], out.reserved)
        && put(value["free"], out.free) && put(value["used"], out.used);
}

bool put(const QJsonValue& value, Bar1Memory& out)
{
    return put(value["bar1Total"], out.total) && put(value["bar1Free"], out.free) && put(value["bar1Used"], out.used);
}

bool put(const QJsonValue& value, Utilization& out)
{
    return put(value["gpu"], out.corePercent) && put(value["memory"], out.memoryPercent);
}

bool put(const QJsonValue& value, TemperatureV1& out)
{
    return out.version == temperatureVersion1 && put(value, out.celsius);
}

bool put(const QJsonValue& value, MarginV1& out)
{
    return out.version == marginVersion1 && put(value, out.celsius);
}

bool put(const QJsonValue& value, SliceAttributes& out)
{
    return put(value["multiprocessorCount"], out.multiprocessors)
        && put(value["sharedCopyEngineCount"], out.copyEngines);
}

bool put(const QJsonValue& value, SramStatus& out)
{
    return out.version == sramVersion1 && put(value["bThresholdExceeded"], out.isThresholdExceeded);
}

bool put(const QJsonValue& value, RepairStatus& out)
{
    return out.version == repairVersion1 && put(value["bChannelRepairPending"], out.isChannelPending)
        && put(value["bTpcRepairPending"], out.isTpcPending);
}

bool put(const QJsonValue& value, UnrepairableMemory& out)
{
    return put(value.isObject() ? value["bUnrepairableMemory"] : value, out.isSet);
}

bool put(const QJsonValue& value, FabricInfoV1& out)
{
    return put(value["status"], out.status) && put(value["state"], out.state);
}

/// The scenario may name the only version that its driver knows.
bool put(const QJsonValue& value, FabricInfo& out)
{
    return out.version == value["version"].toInteger(out.version) && put(value["status"], out.status)
        && put(value["state"], out.state) && put(value["healthMask"], out.healthMask);
}

bool put(const QJsonValue& value, Licenses& out)
{
    const QJsonValue first = value["gridLicensableFeatures"][0];
    return put(value["isGridLicenseSupported"], out.isSupported) && put(value["licensableFeaturesCount"], out.count)
        && put(first["featureState"], out.features[0].isLicensed)
        && put(first["featureEnabled"], out.features[0].isEnabled);
}

bool put(const QJsonValue& value, GpmSupport& out)
{
    return out.version == gpmSupportVersion && put(value, out.isSupported);
}

/// Most functions: an optional handle, enums that select, as in "nvmlDeviceGetClockInfo(1)", and outputs.
template<class... Arguments>
Status answer(const QString& name, Arguments... arguments)
{
    Place place;
    QStringList selectors;
    [[maybe_unused]] const auto note = [&]<class T>(T argument) {
        if constexpr (std::same_as<T, Handle>)
            place = placeOf(argument);
        else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>)
            selectors << QString::number(static_cast<unsigned>(argument));
    };
    (note(arguments), ...);

    QJsonObject reply = ask(selectors.isEmpty() ? name : name + u'(' + selectors.join(u',') + u')', place);
    if (name == "nvmlInit_v2")
        return statusOf(reply, Status::success);
    if (!reply.contains("error") && name == "nvmlDeviceGetCount_v2")
        reply["value"] = fake::machine().value("cards").toArray().size();
    if (!reply.contains("error") && name == "nvmlDeviceGetIndex")
        reply["value"] = place.card;
    if (statusOf(reply) != Status::success)
        return statusOf(reply);

    const QJsonValue value = reply.value("value");
    qsizetype next = 0;
    bool fits = true;
    [[maybe_unused]] const auto write = [&]<class T>(T argument) {
        if constexpr (std::is_pointer_v<T> && !std::same_as<T, Handle>)
            fits = put(value.isArray() ? value[next++] : value, *argument) && fits;
    };
    (write(arguments), ...);
    return fits ? Status::success : Status::wrongStructVersion;
}

Status answerText(const QString& name, Place place, char* buffer, unsigned size)
{
    const QJsonObject reply = ask(name, place);
    if (statusOf(reply) == Status::success)
        fake::writeText(reply["value"], buffer, size);
    return statusOf(reply);
}

Status answer(const QString& name, char* buffer, unsigned size)
{
    return answerText(name, {}, buffer, size);
}

Status answer(const QString& name, Handle handle, char* buffer, unsigned size = 64)
{
    return answerText(name, placeOf(handle), buffer, size);
}

Status answer(const QString& /*name*/, unsigned index, Handle* handle)
{
    const Place place{static_cast<int>(index)};
    *handle = handleAt(place);
    return statusOf(ask("nvmlDeviceGetHandle", place),
                    fake::card(index).isEmpty() ? Status::invalidArgument : Status::success);
}

Status answer(const QString& name, const char* busId, Handle* handle)
{
    for (unsigned index = 0; !fake::card(index).isEmpty(); ++index) {
        if (fake::card(index).value("cuda")["pci_bus_id"].toString() == QLatin1StringView(busId))
            return answer(name, index, handle);
    }
    return Status::notFound;
}

Status answer(const QString& name, Handle card, unsigned index, Handle* slice)
{
    const Place place{placeOf(card).card, static_cast<int>(index)};
    *slice = handleAt(place);
    return statusOf(ask(name, placeOf(card)),
                    fake::card(place.card).value("slices")[index].isObject() ? Status::success : Status::notFound);
}

Status answer(const QString& name, Handle handle, int count, FieldValue* fields)
{
    for (FieldValue& field : std::span(fields, count)) {
        const QString scope = field.scope > 0 ? QString(",%1").arg(field.scope) : QString();
        const QJsonObject reply = ask(QString("%1(%2%3)").arg(name).arg(field.field).arg(scope), placeOf(handle));
        field.status = statusOf(reply);
        field.type = reply["value"].toInt() < 0 ? signedValue : unsignedValue;
        field.bits = static_cast<unsigned>(reply["value"].toInt());
    }
    return Status::success;
}

Status answer(const QString& name, Handle handle, RetirementCause cause, unsigned* count,
              unsigned long long* /*addresses*/)
{
    const unsigned room = *count;
    const Status status = answer(name, handle, cause, count);
    return status == Status::success && *count > room ? Status::insufficientSize : status;
}

/// The scenario gives the samples as pairs of microseconds and value.
Status answer(const QString& name, Handle handle, SampleKind /*kind*/, unsigned long long /*after*/, ValueType* type,
              unsigned* count, Sample* samples)
{
    const QJsonObject reply = ask(name, placeOf(handle));
    const QJsonArray pairs = reply["value"].toArray();
    *type = unsignedValue;
    *count = std::min(*count, static_cast<unsigned>(pairs.size()));
    for (unsigned i = 0; i < *count; ++i) {
        put(pairs[i][0], samples[i].microseconds);
        put(pairs[i][1], samples[i].bits);
    }
    return statusOf(reply);
}

template<class Record>
    requires requires(Record record) { record.pid; }
Status answer(const QString& name, Handle handle, unsigned* count, Record* records)
{
    const QJsonObject reply = ask(name, placeOf(handle));
    if (statusOf(reply) != Status::success)
        return statusOf(reply);
    const QJsonArray processes = reply["value"].toArray();
    if (std::exchange(*count, static_cast<unsigned>(processes.size())) < processes.size())
        return Status::insufficientSize;
    for (qsizetype i = 0; i < processes.size(); ++i) {
        put(processes[i]["pid"], records[i].pid);
        put(processes[i]["usedGpuMemory"], records[i].usedBytes);
    }
    return Status::success;
}

/// The scenario gives each sample's `pid` and `smUtil`.
Status answer(const QString& name, Handle handle, ProcessLoad* samples, unsigned* count, unsigned long long /*since*/)
{
    const QJsonObject reply = ask(name, placeOf(handle));
    const QJsonArray loads = reply["value"].toArray();
    *count = std::min(*count, static_cast<unsigned>(loads.size()));
    for (unsigned i = 0; i < *count; ++i) {
        put(loads[i]["pid"], samples[i].pid);
        put(loads[i]["smUtil"], samples[i].corePercent);
    }
    return statusOf(reply);
}

/// What a GpmSample stands for: the scenario's reply when it was taken, which has the metrics by their ids.
struct TakenSample
{
    QJsonValue metrics;
    int number = 0;
};

Status answer(const QString& /*name*/, GpmSample* sample)
{
    static std::deque<TakenSample> all;
    *sample = reinterpret_cast<GpmSample>(&all.emplace_back());
    return Status::success;
}

Status answer(const QString& name, Handle handle, GpmSample sample)
{
    static int taken = 0;
    const QJsonObject reply = ask(name, placeOf(handle));
    *reinterpret_cast<TakenSample*>(sample) = {reply["value"], ++taken};
    return statusOf(reply);
}

Status answer(const QString& name, Handle handle, unsigned gpuInstance, GpmSample sample)
{
    return answer(QString("%1(%2)").arg(name).arg(gpuInstance), handle, sample);
}

Status answer(const QString& /*name*/, GpmQuery* query)
{
    const auto* earlier = reinterpret_cast<const TakenSample*>(query->earlier);
    const auto* later = reinterpret_cast<const TakenSample*>(query->later);
    if (query->version != gpmQueryVersion || earlier->number == 0 || earlier->number >= later->number)
        return Status::invalidArgument;
    for (GpmMetric& metric : std::span(query->metrics).first(query->count)) {
        const QJsonValue value = later->metrics[QString::number(metric.id)];
        metric.status = value.isUndefined() ? Status::notSupported : Status::success;
        metric.value = value.toDouble(qQNaN());
    }
    return Status::success;
}

template<const char* name, class Signature>
struct Entry;

template<const char* name, class... Parameters>
struct Entry<name, Status(Parameters...)>
{
    static Status call(Parameters... arguments) { return answer(QString::fromLatin1(name), arguments...); }
};

} // namespace

// An indirect function lets a template's instance be exported under a C name, so that the stand-in has
// exactly the functions and signatures that the product declares.
#define NVML_FUNCTION(name, ...)                                                                                       \
    static constexpr char name##Text[] = #name;                                                                        \
    extern "C" auto* name##Resolve()                                                                                   \
    {                                                                                                                  \
        return &Entry<name##Text, Status(__VA_ARGS__)>::call;                                                          \
    }                                                                                                                  \
    extern "C" Status name(__VA_ARGS__) __attribute__((ifunc(#name "Resolve")));
#include "core/backends/nvml/nvml_functions.def"
#undef NVML_FUNCTION

extern "C" const char* nvmlErrorString(Status /*status*/)
{
    return fake::machine().value("is_stub").toBool() ? "WARNING: this is a stub library" : "an error";
}

/// As early 535 drivers had it: records of 32 bytes where the header says 24.
extern "C" Status nvmlDeviceGetComputeRunningProcesses_v3(Handle handle, unsigned* count, void* records)
{
    struct Wide
    {
        unsigned pid;
        unsigned long long usedBytes;
        std::array<unsigned, 4> more;
    };
    return answer("nvmlDeviceGetComputeRunningProcesses_v3", handle, count, static_cast<Wide*>(records));
}
