find_package(Qt6 REQUIRED COMPONENTS Test)
set(DIESHOT_FAKES_DIR ${PROJECT_BINARY_DIR}/fakes)

add_subdirectory(abi)
add_subdirectory(fakes)

add_library(dieshot_test_support STATIC)
dieshot_folder(dieshot_test_support support
    fake_lab.cpp fake_machine.cpp gpu_code.cpp lab_scans.cpp other_vendors.cpp pastes.cpp program.cpp replay.cpp
    report_charts.cpp samples.cpp simulated_lab.cpp stores.cpp test_machine.cpp testing.cpp x_server.cpp)
dieshot_target(dieshot_test_support)
target_link_libraries(dieshot_test_support PUBLIC dieshot_core Qt6::Test PRIVATE PkgConfig::unpacking PkgConfig::zstd)
target_compile_definitions(dieshot_test_support PUBLIC $<$<BOOL:${DIESHOT_SANITIZED}>:DIESHOT_SANITIZED>)
add_dependencies(dieshot_test_support programs fakes)

if(Qt6_VERSION VERSION_GREATER_EQUAL 6.8)
    target_compile_options(dieshot_test_support PUBLIC -Wno-conversion) # QTRY_VERIFY narrows its own timeout.
endif()

add_library(dieshot_fuzz_targets STATIC fuzz/targets.cpp)
dieshot_target(dieshot_fuzz_targets)
target_link_libraries(dieshot_fuzz_targets PUBLIC dieshot_test_support dieshot_backends)

# Without the option it is only compiled, for clang-tidy.
add_library(fuzzer_main OBJECT fuzz/main.cpp)
dieshot_target(fuzzer_main)
target_link_libraries(fuzzer_main PUBLIC dieshot_fuzz_targets)
if(DIESHOT_FUZZER)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
        OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzzer_main ${libfuzzer})
endif()

add_executable(core_tests slow/guide.cpp slow/soak.cpp support/store_fixture.h)
set_source_files_properties(slow/guide.cpp slow/soak.cpp PROPERTIES UNITY_GROUP app)
if(NOT DIESHOT_SANITIZED) # It runs only other projects' programs.
    target_sources(core_tests PRIVATE slow/disassembly.cpp slow/machine_code.cpp)
    set_source_files_properties(slow/disassembly.cpp slow/machine_code.cpp PROPERTIES UNITY_GROUP app)
endif()
dieshot_folder(core_tests app
    activity_test.cpp cli_test.cpp comparison_script_test.cpp doctor_test.cpp file_safety_test.cpp inventory_cli_test.cpp
    machine_recording_test.cpp
    manual_test.cpp masking_test.cpp monitor_test.cpp other_hosts_test.cpp pick_test.cpp processes_test.cpp
    python_test.cpp recording_test.cpp
    shared_cases_test.cpp stated_faults_test.cpp terminal_test.cpp totals_test.cpp usage_test.cpp)
dieshot_folder(core_tests core
    bench_test.cpp built_kernels_test.cpp collect_test.cpp comparison_test.cpp compat_test.cpp compute_backends_test.cpp
    health_rule_cases.cpp health_rules_test.cpp history_test.cpp import_corpus_test.cpp import_test.cpp
    inventory_assets_test.cpp inventory_history_test.cpp inventory_hosts_test.cpp
    inventory_undo_test.cpp inventory_versions_test.cpp kernel_backends_test.cpp limits_test.cpp main.cpp
    model_test.cpp nvidia_readings_test.cpp nvidia_setups_test.cpp paste_test.cpp pci_test.cpp properties_test.cpp
    published_cards_test.cpp report_test.cpp runtimes_test.cpp snapshot_test.cpp stack_test.cpp stated_fault_cases.cpp
    supervision_test.cpp sysfs_corpus_test.cpp topology_test.cpp verdicts_test.cpp
    bottleneck_test.cpp conclusions_test.cpp events_test.cpp sheet_test.cpp stored_history_test.cpp)
dieshot_target(core_tests)
set_target_properties(core_tests PROPERTIES AUTOMOC ON)
target_link_libraries(core_tests PRIVATE dieshot_fuzz_targets)
target_compile_definitions(core_tests PRIVATE DIESHOT_LLVM_FOLDER="${DIESHOT_LLVM_FOLDER}")

# Optimising the tests would only slow their build.
target_compile_options(dieshot_test_support PUBLIC -O0 -fPIC)
target_precompile_headers(dieshot_test_support PRIVATE ${DIESHOT_COMMON_HEADERS} <QProcess> <QTemporaryDir> <QTest>)
foreach(target dieshot_fuzz_targets fuzzer_main core_tests)
    target_precompile_headers(${target} REUSE_FROM dieshot_test_support)
endforeach()

# GCC takes a source inside a unity build for a header, in which a class must not hold a file-local type.
target_compile_options(core_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

# A locale with a decimal comma, built here so that the system's own need not change.
set(locales ${PROJECT_BINARY_DIR}/locales)
add_custom_command(
    OUTPUT ${locales}/de_DE.UTF-8/LC_NUMERIC
    COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
    COMMAND localedef -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8
    VERBATIM)
add_custom_target(german_locale ALL DEPENDS ${locales}/de_DE.UTF-8/LC_NUMERIC)

set(environment DIESHOT_SOURCE_DIR=${PROJECT_SOURCE_DIR} DIESHOT_NVIDIA_HEADERS=${DIESHOT_NVIDIA_HEADERS})

# These parse or format numbers and dates, so they run once more in German.
set(locale_tests CliTest ComparisonTest ImportTest InventoryAssetsTest InventoryPageTest KernelBackendsTest ModelTest
    MonitorPageTest PasteTest RecordingTest ReportTest SheetTest SnapshotTest TotalsTest UsageTest)

# Each source NAME_test.cpp of the program holds one class, NameTest.
function(add_test_classes program)
    get_target_property(sources ${program} SOURCES)
    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source ${sources})
        file(STRINGS ${source} registration REGEX "^DIESHOT_TEST\\(")
        string(REGEX REPLACE "^DIESHOT_TEST\\((.*)\\)" "\\1" class "${registration}")
        if(DIESHOT_SANITIZED AND class STREQUAL "BuiltKernelsTest")
            continue() # It runs only other projects' programs.
        endif()
        add_test(NAME ${class} COMMAND ${program} ${class})
        set_tests_properties(${class} PROPERTIES ENVIRONMENT "${environment}")
        if(DIESHOT_SANITIZED AND source MATCHES "^app/")
            set_tests_properties(${class} PROPERTIES LABELS slow) # It starts hundreds of sanitized processes.
        endif()
        if(class IN_LIST locale_tests AND NOT DIESHOT_SANITIZED)
            add_test(NAME ${class}.de_DE COMMAND ${program} ${class})
            set_tests_properties(${class}.de_DE PROPERTIES
                ENVIRONMENT "${environment};LOCPATH=${locales};LC_ALL=de_DE.UTF-8")
        endif()
    endforeach()
endfunction()
add_test_classes(core_tests)
if(NOT DIESHOT_WINDOW)
    return()
endif()

add_executable(ui_tests slow/large_machine.cpp)
set_source_files_properties(slow/large_machine.cpp PROPERTIES UNITY_GROUP ui)
dieshot_folder(ui_tests ui
    answers_test.cpp benchmarks_page_test.cpp compare_page_test.cpp desktop_test.cpp guidance_test.cpp
    habits_test.cpp
    inventory_page_test.cpp inventory_tables_test.cpp item_models_test.cpp main.cpp monitor_page_test.cpp session.cpp
    kept_history_test.cpp lab_page_test.cpp sessions_test.cpp window_test.cpp)
dieshot_target(ui_tests)
set_target_properties(ui_tests PROPERTIES AUTOMOC ON)
target_link_libraries(ui_tests PRIVATE dieshot_test_support dieshot_ui Qt6::DBus)
add_test_classes(ui_tests)

foreach(benchmark history_benchmark inventory_benchmark lab_benchmark window_benchmark)
    add_executable(${benchmark} benchmarks/${benchmark}.cpp)
    dieshot_target(${benchmark})
    target_link_libraries(${benchmark} PRIVATE dieshot_test_support dieshot_ui)
endforeach()

function(add_slow_test name)
    add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMAND_EXPAND_LISTS)
    set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 7200 SKIP_RETURN_CODE 77
        ENVIRONMENT "${environment};DIESHOT_CLI=$<TARGET_FILE:dieshot-cli>;QTEST_FUNCTION_TIMEOUT=7200000")
endfunction()
set(slow ${CMAKE_CURRENT_SOURCE_DIR}/slow)
add_subdirectory(slow/kfd_mock)
add_slow_test(Archive ${slow}/archive.sh)
add_slow_test(DebianPackages ${slow}/debian_packages.sh)
add_slow_test(Disassembly $<TARGET_FILE:core_tests> Disassembly)
add_slow_test(FreshDebian12 ${slow}/fresh_root.sh bookworm)
add_slow_test(FreshDebian13 ${slow}/fresh_root.sh trixie)
add_slow_test(Fuzzing ${PROJECT_SOURCE_DIR}/dev fuzz)
add_slow_test(Guide $<TARGET_FILE:core_tests> Guide)
add_slow_test(HipRuntime ${slow}/hip_runtime.py)
add_slow_test(IntelRuntime ${slow}/intel_runtime.py)
add_slow_test(LabServices ${slow}/lab_services.py)
add_slow_test(LargeMachine $<TARGET_FILE:ui_tests> LargeMachine)
add_slow_test(LibreOffice ${slow}/libreoffice.py)
add_slow_test(LiveLab ${slow}/live_lab.py)
add_slow_test(NewerHeaders ${CMAKE_CURRENT_SOURCE_DIR}/abi/newer_headers.py ${CMAKE_CXX_COMPILER} -std=c++2b -fPIC
    -I${PROJECT_SOURCE_DIR} "-I$<JOIN:$<TARGET_PROPERTY:Qt6::Core,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
add_slow_test(Packaging ${PROJECT_SOURCE_DIR}/dev package)
add_slow_test(RealBinaries ${slow}/real_binaries.py)
add_slow_test(ReportInBrowser ${slow}/report_in_browser.py)
add_slow_test(RpmPackages ${slow}/rpm_packages.sh)
add_slow_test(SanitizedCommands ${PROJECT_SOURCE_DIR}/dev sanitize --slow --label-regex slow)
add_slow_test(Soak $<TARGET_FILE:core_tests> Soak)
add_slow_test(SourceInstall ${slow}/source_install.sh)
# ./dev package exits with status 3 where it has no micromamba.
set_tests_properties(Packaging PROPERTIES FIXTURES_SETUP packages SKIP_RETURN_CODE 3)
set_tests_properties(Archive DebianPackages RpmPackages PROPERTIES FIXTURES_REQUIRED packages)
set_tests_properties(FreshDebian12 FreshDebian13 Fuzzing LabServices LiveLab Packaging SanitizedCommands SourceInstall
    PROPERTIES RUN_SERIAL ON)
