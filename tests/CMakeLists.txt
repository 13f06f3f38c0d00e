find_package(Qt6 REQUIRED COMPONENTS Test)
set(DIESHOT_FAKES_DIR ${PROJECT_BINARY_DIR}/fakes)

add_subdirectory(abi)
add_subdirectory(fakes)

add_library(dieshot_test_support STATIC
    support/fake_machine.cpp
    support/gpu_code.cpp
    support/lab_scans.cpp
    support/other_vendors.cpp
    support/program.cpp
    support/stores.cpp
    support/testing.cpp
    support/x_server.cpp)
dieshot_target(dieshot_test_support)
target_link_libraries(dieshot_test_support PUBLIC dieshot_inventory Qt6::Test PRIVATE PkgConfig::unpacking PkgConfig::zstd)
add_dependencies(dieshot_test_support dieshot fakes)

add_executable(core_tests
    app/cli_test.cpp
    app/comparison_script_test.cpp
    app/doctor_test.cpp
    app/inventory_cli_test.cpp
    app/monitor_test.cpp
    core/bench_test.cpp
    core/built_kernels_test.cpp
    core/comparison_test.cpp
    core/compat_test.cpp
    core/compute_backends_test.cpp
    core/health_rules_test.cpp
    core/history_test.cpp
    core/import_corpus_test.cpp
    core/import_test.cpp
    core/inventory_assets_test.cpp
    core/inventory_history_test.cpp
    core/kernel_backends_test.cpp
    core/limits_test.cpp
    core/main.cpp
    core/model_test.cpp
    core/nvidia_readings_test.cpp
    core/nvidia_setups_test.cpp
    core/pci_test.cpp
    core/report_test.cpp
    core/runtimes_test.cpp
    core/snapshot_test.cpp
    core/stack_test.cpp
    core/supervision_test.cpp
    core/sysfs_corpus_test.cpp
    core/topology_test.cpp)
dieshot_target(core_tests)
target_link_libraries(core_tests PRIVATE dieshot_test_support dieshot_backends)

add_executable(ui_tests
    ui/answers_test.cpp
    ui/benchmarks_page_test.cpp
    ui/compare_page_test.cpp
    ui/desktop_test.cpp
    ui/habits_test.cpp
    ui/inventory_page_test.cpp
    ui/item_models_test.cpp
    ui/main.cpp
    ui/monitor_page_test.cpp
    ui/session.cpp
    ui/window_test.cpp)
dieshot_target(ui_tests)
target_link_libraries(ui_tests PRIVATE dieshot_test_support dieshot_ui Qt6::DBus)

foreach(benchmark inventory_benchmark window_benchmark)
    add_executable(${benchmark} benchmarks/${benchmark}.cpp)
    dieshot_target(${benchmark})
    target_link_libraries(${benchmark} PRIVATE dieshot_test_support dieshot_ui)
endforeach()

# Optimising the tests would only slow their build.
foreach(target dieshot_test_support core_tests ui_tests)
    target_compile_options(${target} PRIVATE -O0)
endforeach()
dieshot_precompile(dieshot_test_support <QProcess> <QTest>)
dieshot_precompile(core_tests <QProcess> <QTest>)
dieshot_precompile(ui_tests <QApplication> <QProcess> <QTest>)

# A locale with a decimal comma, built here so that the system's own need not change.
set(locales ${PROJECT_BINARY_DIR}/locales)
add_custom_command(
    OUTPUT ${locales}/de_DE.UTF-8/LC_NUMERIC
    COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
    COMMAND localedef -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8
    VERBATIM)
add_custom_target(german_locale ALL DEPENDS ${locales}/de_DE.UTF-8/LC_NUMERIC)

set(environment DIESHOT_SOURCE_DIR=${PROJECT_SOURCE_DIR} DIESHOT_NVIDIA_HEADERS=${DIESHOT_NVIDIA_HEADERS})

# Each source NAME_test.cpp of the program holds one class, NameTest. Each runs as is, and once more in German.
function(add_test_classes program)
    get_target_property(sources ${program} SOURCES)
    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source ${sources})
        file(STRINGS ${source} registration REGEX "^DIESHOT_TEST\\(")
        string(REGEX REPLACE "^DIESHOT_TEST\\((.*)\\)" "\\1" class "${registration}")
        add_test(NAME ${class} COMMAND ${program} ${class})
        add_test(NAME ${class}.de_DE COMMAND ${program} ${class})
        set_tests_properties(${class} PROPERTIES ENVIRONMENT "${environment}")
        set_tests_properties(${class}.de_DE PROPERTIES
            ENVIRONMENT "${environment};LOCPATH=${locales};LC_ALL=de_DE.UTF-8")
    endforeach()
endfunction()
add_test_classes(core_tests)
add_test_classes(ui_tests)

add_test(NAME FreshRoot COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slow/fresh_root.sh)
add_test(NAME LabServices COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slow/lab_services.py)
set_tests_properties(LabServices PROPERTIES ENVIRONMENT DIESHOT_CLI=$<TARGET_FILE:dieshot-cli>)
set_tests_properties(FreshRoot LabServices PROPERTIES LABELS slow TIMEOUT 3600 SKIP_RETURN_CODE 77 RUN_SERIAL ON)
