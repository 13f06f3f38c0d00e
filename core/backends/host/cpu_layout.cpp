#include "core/backends/host/cpu_layout.h"

#include "core/model/vendors.h"
#include "core/platform/parent_link.h"

#include <hwloc.h>
#include <memory>

namespace dieshot {
namespace {

using Topology = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;

Maybe<Topology> loadTopology()
{
    qputenv("HWLOC_PLUGINS_PATH", ""); // Its plugins link vendor libraries.
    const platform::CallMarker marker("hwloc_topology_load");
    hwloc_topology_t created = nullptr;
    if (hwloc_topology_init(&created) != 0)
        return failed("hwloc_topology_init: " + qt_error_string(errno));
    Topology topology(created, hwloc_topology_destroy);
    // The whole machine even inside a job's cpuset, and without a visit to every core.
    hwloc_topology_set_flags(created, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED | HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    hwloc_topology_set_icache_types_filter(created, HWLOC_TYPE_FILTER_KEEP_ALL);
    if (hwloc_topology_load(created) != 0)
        return failed("hwloc_topology_load: " + qt_error_string(errno));
    return topology;
}

Maybe<int> countOf(hwloc_topology_t topology, hwloc_obj_type_t type)
{
    const int count = hwloc_get_nbobjs_by_type(topology, type);
    return count > 0 ? Maybe<int>(count) : unsupported("The kernel does not describe them");
}

Maybe<QString> processorInfo(hwloc_topology_t topology, const char* name)
{
    for (hwloc_obj_t object : {hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0), hwloc_get_root_obj(topology)}) {
        if (const char* value = object ? hwloc_obj_get_info_by_name(object, name) : nullptr)
            return QString::fromUtf8(value).simplified();
    }
    return unsupported("The kernel does not report it");
}

void readCache(const Recorder& cpu, const Key& key, hwloc_topology_t topology, hwloc_obj_type_t type)
{
    quint64 bytes = 0;
    for (hwloc_obj_t cache = nullptr; (cache = hwloc_get_next_obj_by_type(topology, type, cache));)
        bytes += cache->attr->cache.size;
    if (bytes > 0)
        cpu.value(key, bytes);
    else
        cpu.missing(key, {Absence::Unsupported, "The kernel describes no such cache"});
}

} // namespace

void readCpuLayout(const Recorder& cpu, const Recorder& host)
{
    const Maybe<Topology> loaded = loadTopology();
    if (!loaded) {
        for (const Key& key : {"name"_key, "compute.cores"_key, "cpu.threads"_key})
            cpu.missing(key, loaded.error());
        return;
    }
    hwloc_topology_t topology = loaded->get();
    const Maybe<QString> model = processorInfo(topology, "CPUModel");
    cpu.put("name"_key, model);
    host.put("host.cpu"_key, model);
    cpu.put("vendor"_key, processorInfo(topology, "CPUVendor"), [](const QString& signature) {
        return QMap<QString, QString>{{"GenuineIntel", vendor::intel}, {"AuthenticAMD", vendor::amd}}.value(signature,
                                                                                                            signature);
    });
    cpu.put("compute.units"_key, countOf(topology, HWLOC_OBJ_CORE));
    cpu.put("compute.cores"_key, countOf(topology, HWLOC_OBJ_CORE));
    cpu.put("cpu.threads"_key, countOf(topology, HWLOC_OBJ_PU));
    cpu.put("cpu.packages"_key, countOf(topology, HWLOC_OBJ_PACKAGE));
    host.put("host.numa_nodes"_key, countOf(topology, HWLOC_OBJ_NUMANODE));

    readCache(cpu, "cache.l1"_key, topology, HWLOC_OBJ_L1CACHE);
    readCache(cpu, "cache.l1_instruction"_key, topology, HWLOC_OBJ_L1ICACHE);
    readCache(cpu, "cache.l2"_key, topology, HWLOC_OBJ_L2CACHE);
    readCache(cpu, "cache.l3"_key, topology, HWLOC_OBJ_L3CACHE);
    if (const hwloc_obj* first = hwloc_get_obj_by_type(topology, HWLOC_OBJ_L1CACHE, 0);
        first && first->attr->cache.linesize > 0)
        cpu.value("cache.line_size"_key, first->attr->cache.linesize);
}

} // namespace dieshot
