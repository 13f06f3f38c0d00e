add_library(dieshot_model STATIC
    model/backend_list.cpp
    model/benchmark.cpp
    model/catalog.cpp
    model/catalog_cuda.cpp
    model/catalog_runtimes.cpp
    model/catalog_shared.cpp
    model/device.cpp
    model/json.cpp
    model/json_limits.cpp
    model/json_node.cpp
    model/json_software.cpp
    model/numa.cpp
    model/pci_address.cpp
    model/properties.cpp
    model/property_rows.cpp
    model/reading.cpp
    model/redact.cpp
    model/selection.cpp
    model/snapshot.cpp
    model/snapshot_format.cpp
    model/units.cpp
    model/value.cpp)
dieshot_target(dieshot_model)
target_link_libraries(dieshot_model PUBLIC Qt6::Core)

# Everything that both programs use. It loads no vendor library.
add_library(dieshot_core STATIC
    analysis/amd_peaks.cpp
    analysis/derived.cpp
    analysis/formula.cpp
    analysis/intel_peaks.cpp
    analysis/limit_rows.cpp
    analysis/nvidia_architectures.cpp
    analysis/nvidia_peaks.cpp
    analysis/ranks.cpp
    analysis/reachability.cpp
    analysis/runtime_notices.cpp
    analysis/software_rows.cpp
    analysis/summary.cpp
    analysis/topology.cpp
    analysis/topology_tree.cpp
    bench/benchmark_run.cpp
    bench/benchmark_run.h
    bench/plan.cpp
    importers/load.cpp
    monitor/history.cpp
    monitor/live_machine.cpp
    monitor/live_machine.h
    platform/child_process.cpp
    platform/child_process.h
    platform/child_setup.cpp
    platform/files.cpp
    platform/parent_link.cpp
    platform/process_table.cpp
    platform/program_pool.cpp
    platform/shared_library.cpp
    probe/backend_runner.cpp
    probe/backend_runner.h
    probe/findings.cpp
    probe/limits_run.cpp
    probe/limits_run.h
    probe/merge.cpp
    probe/prober.cpp
    probe/prober.h
    probe/protocol.cpp
    probe/route.cpp
    probe/worker.cpp
    probe/worker.h
    report/html_report.cpp
    report/markdown.cpp
    report/svg_charts.cpp)
dieshot_target(dieshot_core)
target_link_libraries(dieshot_core PUBLIC dieshot_model PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(dieshot_core SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
set_property(SOURCE report/html_report.cpp PROPERTY COMPILE_DEFINITIONS DIESHOT_VERSION="${PROJECT_VERSION}")
qt_add_resources(dieshot_core report PREFIX / BASE ../resources FILES
    ../resources/report/property_groups.mustache
    ../resources/report/report.css
    ../resources/report/report.mustache)

# What runs inside a worker.
add_library(dieshot_backends STATIC
    backends/amdgpu/amd_cards.cpp
    backends/amdgpu/amdgpu_backend.cpp
    backends/amdgpu/amdgpu_sysfs.cpp
    backends/amdgpu/kfd.cpp
    backends/backend.cpp
    backends/common/attributes.cpp
    backends/common/drm_clients.cpp
    backends/common/gpu_variables.cpp
    backends/common/hwmon.cpp
    backends/common/limited_context.cpp
    backends/common/nvidia.cpp
    backends/common/pci_function.cpp
    backends/common/processes.cpp
    backends/common/rate_meter.cpp
    backends/common/sys_folder.cpp
    backends/common/vendor_library.cpp
    backends/cuda/cuda_api.cpp
    backends/cuda/cuda_attributes.cpp
    backends/cuda/cuda_backend.cpp
    backends/cuda/cuda_compute.cpp
    backends/cuda/cuda_limits.cpp
    backends/hip/hip_api.cpp
    backends/hip/hip_backend.cpp
    backends/hip/hip_device.cpp
    backends/hip/hip_limits.cpp
    backends/host/cpu_layout.cpp
    backends/host/host_backend.cpp
    backends/host/numa_layout.cpp
    backends/intelgpu/intel_card.cpp
    backends/intelgpu/intelgpu_backend.cpp
    backends/levelzero/levelzero_api.cpp
    backends/levelzero/levelzero_backend.cpp
    backends/levelzero/levelzero_device.cpp
    backends/levelzero/sysman.cpp
    backends/nvml/nvml_api.cpp
    backends/nvml/nvml_backend.cpp
    backends/nvml/nvml_facts.cpp
    backends/nvml/nvml_links.cpp
    backends/nvml/nvml_processes.cpp
    backends/nvml/nvml_state.cpp
    backends/opencl/opencl_api.cpp
    backends/opencl/opencl_backend.cpp
    backends/opencl/opencl_device.cpp
    backends/pci/pci_backend.cpp
    backends/pci/pci_names.cpp
    backends/pci/pcie_link.cpp
    backends/registry.cpp
    backends/serve.cpp
    backends/stack/compilers.cpp
    backends/stack/known_libraries.cpp
    backends/stack/libraries.cpp
    backends/stack/library_query.cpp
    backends/stack/packages.cpp
    backends/stack/places.cpp
    backends/stack/stack_backend.cpp
    backends/stack/toolkits.cpp
    bench/compute.cpp
    bench/memory_benchmarks.cpp
    bench/sampler.cpp
    bench/suite.cpp)
dieshot_target(dieshot_backends)
target_link_libraries(dieshot_backends PUBLIC dieshot_core PRIVATE PkgConfig::hwloc PkgConfig::libpci)
target_include_directories(dieshot_backends SYSTEM PRIVATE ${LEVEL_ZERO_INCLUDE_DIR} ${OPENCL_INCLUDE_DIR})
dieshot_embed_kernels(dieshot_backends memory)
dieshot_embed_kernels(dieshot_backends uses_heap)
dieshot_embed_kernels(dieshot_backends uses_printf)
