# Everything that both programs use. It loads no vendor library.
add_library(dieshot_core STATIC)
dieshot_folder(dieshot_core model
    backend_list.cpp benchmark.cpp benchmark_catalog.cpp catalog.cpp catalog_cuda.cpp catalog_runtimes.cpp
    catalog_shared.cpp device.cpp device_list.cpp embedded_snapshots.cpp host_ids.cpp json.cpp json_benchmarks.cpp
    json_limits.cpp json_node.cpp json_software.cpp numa.cpp pci_address.cpp properties.cpp property_rows.cpp redact.cpp search_words.cpp
    snapshot.cpp snapshot_format.cpp stored_causes.cpp units.cpp value.cpp)
dieshot_folder(dieshot_core platform
    child_process.cpp child_setup.cpp client_process.cpp descriptor.cpp device_files.cpp environment.cpp files.cpp
    input_file.cpp input_lines.cpp interrupt.cpp journal.cpp parent_link.cpp process_table.cpp processors.cpp
    program_pool.cpp running_timer.cpp shared_library.cpp)
dieshot_folder(dieshot_core sql
    connection.cpp)
dieshot_folder(dieshot_core text
    csv.cpp decoding.cpp exposition.cpp gzip.cpp host_list.cpp job_names.cpp plain_text.cpp spelling.cpp)
dieshot_folder(dieshot_core cards
    activity.cpp bottleneck.cpp built_in_file.cpp card_knowledge.cpp card_tables.cpp chip_facts.cpp condition.cpp
    derived.cpp driver_log.cpp formula.cpp
    framework_builds.cpp frameworks.cpp limit.cpp peaks.cpp reachability.cpp runtime_notices.cpp same_model.cpp
    support_tables.cpp verdicts.cpp xids.cpp)
dieshot_folder(dieshot_core topology
    ranks.cpp topology.cpp topology_tree.cpp)
dieshot_folder(dieshot_core python
    environment.cpp installed.cpp nvidia_wheels.cpp site.cpp torch_targets.cpp)
dieshot_folder(dieshot_core compare
    acceptance.cpp comparison.cpp comparison_rows.cpp)
dieshot_folder(dieshot_core probe
    backend_runner.cpp cadence.cpp findings.cpp limits_run.cpp merge.cpp needed_runtimes.cpp prober.cpp protocol.cpp route.cpp worker.cpp)
dieshot_folder(dieshot_core importers
    amd_info.cpp amd_smi.cpp amd_smi_text.cpp bug_report.cpp clinfo.cpp delimited.cpp device_query.cpp examples.cpp
    field.cpp forms.cpp framework_reports.cpp hosts.cpp import.cpp intel_tools.cpp joining.cpp kernel_log.cpp load.cpp
    lspci.cpp nvidia_smi.cpp nvidia_smi_csv.cpp nvidia_smi_health.cpp nvidia_smi_loop.cpp nvidia_smi_table.cpp
    nvidia_smi_text.cpp nvidia_smi_xml.cpp recording_form.cpp rocm_smi_text.cpp runs.cpp tool_errors.cpp transcript.cpp
    values.cpp)
dieshot_folder(dieshot_core bench
    benchmark_rows.cpp benchmark_run.cpp compute.cpp device_choice.cpp device_run.cpp plan.cpp)
dieshot_folder(dieshot_core compat
    alternatives.cpp amd_judge.cpp archive_reader.cpp build.cpp byte_stream.cpp cuda_containers.cpp fit.cpp
    framework_fit.cpp inspect.cpp kernel_packs.cpp llvm_containers.cpp message_pack.cpp nvidia_judge.cpp
    package_finder.cpp package_fit.cpp scan.cpp signatures.cpp target.cpp unpack.cpp)
dieshot_folder(dieshot_core record
    file_tree.cpp machine_recording.cpp pseudonyms.cpp trace_file.cpp)
dieshot_folder(dieshot_core health
    cohort.cpp contact.cpp doctor.cpp driver_rules.cpp environment_rules.cpp error_rules.cpp layer_rules.cpp
    link_rules.cpp machine_rules.cpp mode_rules.cpp nvlink_rules.cpp operation_rules.cpp past_rules.cpp python_rules.cpp
    rule.cpp software_rules.cpp speed_rules.cpp stated_causes.cpp twin_rules.cpp)
dieshot_folder(dieshot_core monitor
    alerts.cpp events.cpp free_cards.cpp history.cpp history_builder.cpp history_row.cpp monitored_devices.cpp opening.cpp
    prometheus.cpp recording.cpp recording_lines.cpp resuming.cpp sample_formats.cpp time_plot.cpp)
dieshot_folder(dieshot_core machine
    local_machine.cpp local_machine_runs.cpp machine.h)
dieshot_folder(dieshot_core inventory/store
    address.cpp archive.cpp database.cpp edit_log.cpp property_lines.cpp schema.cpp tables.cpp times.cpp)
dieshot_folder(dieshot_core inventory/identity
    coverage.cpp facts.cpp host_identity.cpp identity.cpp matching.cpp present_state.cpp sightings.cpp story.cpp)
dieshot_folder(dieshot_core history
    history_file.cpp keeper.cpp reading.cpp results_and_alerts.cpp row_format.cpp usage.cpp use.cpp writing.cpp)
dieshot_folder(dieshot_core inventory/query
    edit_history.cpp fields.cpp filter.cpp masking.cpp outages.cpp past.cpp questions.cpp totals.cpp value_index.cpp)
dieshot_folder(dieshot_core inventory/edit
    adding.cpp asset_values.cpp assets.cpp attempts.cpp curation.cpp derive.cpp health_records.cpp hosts.cpp
    row_matching.cpp undo.cpp waiting_rows.cpp)
dieshot_folder(dieshot_core inventory/collect
    collection.cpp known_hosts.cpp remote_scan.cpp slurm.cpp ssh.cpp tool_runs.cpp)
dieshot_folder(dieshot_core inventory/exchange
    backup.cpp exports.cpp exports_cluster.cpp exports_tables.cpp json.cpp salvage.cpp spreadsheet.cpp
    exports_xlsx.cpp spreadsheet_columns.cpp spreadsheet_merge.cpp xlsx_numbers.cpp xlsx_reader.cpp xlsx_writer.cpp
    zip.cpp)
dieshot_folder(dieshot_core remote
    remote_machine.cpp remote_machine_runs.cpp server.cpp snapshot_changes.cpp ssh_config.cpp tool_loop.cpp ways.cpp
    wire.cpp)
dieshot_folder(dieshot_core present
    acceptance_sections.cpp badges.cpp benchmark_bars.cpp benchmark_plots.cpp benchmark_sections.cpp comparison_formats.cpp compat_answers.cpp
    conclusions.cpp findings.cpp
    inventory_sections.cpp lab_rows.cpp limit_section.cpp machine_sections.cpp process_sections.cpp renderers.cpp section.cpp
    software_sections.cpp sheet_sections.cpp summary.cpp topology_sections.cpp usage_sections.cpp value_sections.cpp)
dieshot_folder(dieshot_core report
    comparison_section.cpp findings_section.cpp html_report.cpp inventory_exports.cpp machine_section.cpp
    monitor_plots.cpp report_options.cpp report_scope.cpp svg_charts.cpp templates.cpp)
dieshot_target(dieshot_core)
set_target_properties(dieshot_core PROPERTIES AUTOMOC ON)
# Every target without widgets or tests shares this precompiled header, so it must have the same definitions.
target_precompile_headers(dieshot_core PRIVATE ${DIESHOT_COMMON_HEADERS})
target_compile_definitions(dieshot_core PUBLIC DIESHOT_VERSION="${PROJECT_VERSION}")
target_link_libraries(dieshot_core PUBLIC Qt6::Core Qt6::Sql PRIVATE ${CMAKE_DL_LIBS} PkgConfig::unpacking PkgConfig::zstd)
target_include_directories(dieshot_core SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR} ${MUSTACHE_INCLUDE_DIR})
qt_add_resources(dieshot_core report PREFIX / BASE ../resources FILES
    ../resources/examples/h100.json
    ../resources/examples/h200.json
    ../resources/data/cards/amd.json
    ../resources/data/cards/intel.json
    ../resources/data/cards/nvidia.json
    ../resources/data/compatibility.json
    ../resources/data/frameworks.json
    ../resources/data/xids.json
    ../resources/report/card_table.mustache
    ../resources/report/finding.mustache
    ../resources/report/head.mustache
    ../resources/report/inventory.mustache
    ../resources/report/machine.mustache
    ../resources/report/report.css
    ../resources/report/report.mustache
    ../resources/report/table.mustache)

# What runs inside a worker.
add_library(dieshot_backends STATIC)
dieshot_folder(dieshot_backends backends
    backend.cpp registry.cpp sensors.cpp serve.cpp)
dieshot_folder(dieshot_backends backends/common
    attributes.cpp drm_clients.cpp engine_meter.cpp gpu_variables.cpp hwmon.cpp limited_context.cpp
    nvidia.cpp pci_function.cpp processes.cpp rate_meter.cpp stamped_device.cpp stream_device.cpp sys_folder.cpp
    trace.cpp vendor_library.cpp)
dieshot_folder(dieshot_backends backends/amdgpu
    amd_cards.cpp amdgpu_backend.cpp amdgpu_sysfs.cpp gpu_metrics.cpp kfd.cpp memory_pools.cpp throttling.cpp)
dieshot_folder(dieshot_backends backends/cuda
    cuda_api.cpp cuda_attributes.cpp cuda_backend.cpp cuda_compute.cpp cuda_limits.cpp)
dieshot_folder(dieshot_backends backends/hip
    hip_api.cpp hip_backend.cpp hip_compute.cpp hip_device.cpp hip_limits.cpp hip_search.cpp)
dieshot_folder(dieshot_backends backends/host
    cpu_layout.cpp host_backend.cpp numa_layout.cpp)
dieshot_folder(dieshot_backends backends/intelgpu
    intel_card.cpp intel_load.cpp intelgpu_backend.cpp)
dieshot_folder(dieshot_backends backends/levelzero
    dpas.cpp levelzero_api.cpp levelzero_backend.cpp levelzero_compute.cpp levelzero_device.cpp sysman.cpp)
dieshot_folder(dieshot_backends backends/nvml
    counter_users.cpp nvml_activity.cpp nvml_api.cpp nvml_backend.cpp nvml_facts.cpp nvml_health.cpp nvml_links.cpp
    nvml_processes.cpp nvml_state.cpp)
dieshot_folder(dieshot_backends backends/opencl
    opencl_api.cpp opencl_backend.cpp opencl_compute.cpp opencl_device.cpp)
dieshot_folder(dieshot_backends backends/pci
    live_driver_log.cpp pci_backend.cpp pci_health.cpp pci_names.cpp pcie_link.cpp)
dieshot_folder(dieshot_backends backends/stack
    compilers.cpp known_libraries.cpp libraries.cpp library_query.cpp packages.cpp places.cpp stack_backend.cpp
    toolkits.cpp)
dieshot_folder(dieshot_backends bench/cpu
    cpu_kernels.cpp cpu_team.cpp cpu_workloads.cpp)
dieshot_folder(dieshot_backends bench/suite
    arithmetic.cpp burn_in.cpp chains.cpp cycle_counts.cpp ladder.cpp launch.cpp matrix.cpp matrix_kernels.cpp memory.cpp
    memory_check.cpp random_buffers.cpp sampler.cpp suite.cpp transfers.cpp workload.cpp)
# Highway includes this file again for each instruction set.
set_source_files_properties(bench/cpu/cpu_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
dieshot_target(dieshot_backends)
target_precompile_headers(dieshot_backends REUSE_FROM dieshot_core)
target_link_libraries(dieshot_backends PUBLIC dieshot_core PRIVATE PkgConfig::hwloc hwy::hwy)
target_include_directories(dieshot_backends SYSTEM PRIVATE ${LEVEL_ZERO_INCLUDE_DIR} ${OPENCL_INCLUDE_DIR} ${PCI_INCLUDE_DIR})
dieshot_embed_kernels(dieshot_backends)

if(DIESHOT_FUZZER)
    foreach(target dieshot_core dieshot_backends)
        target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
endif()
if(DIESHOT_SANITIZED)
    # The tests run these for real.
    set_source_files_properties(bench/cpu/cpu_kernels.cpp bench/cpu/cpu_workloads.cpp bench/suite/matrix.cpp bench/suite/chains.cpp
        PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endif()
