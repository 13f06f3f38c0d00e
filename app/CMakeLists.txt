add_library(dieshot_app_common STATIC
    common/answer_arguments.cpp
    common/arguments.cpp
    common/console.cpp
    common/files.cpp
    common/inventory_arguments.cpp
    common/options.cpp)
dieshot_target(dieshot_app_common)
target_link_libraries(dieshot_app_common PUBLIC dieshot_inventory PRIVATE CLI11::CLI11)
target_compile_definitions(dieshot_app_common PRIVATE DIESHOT_VERSION="${PROJECT_VERSION}")

add_executable(dieshot-cli
    cli/bench.cpp
    cli/benchmarking.cpp
    cli/compare.cpp
    cli/compat.cpp
    cli/doctor.cpp
    cli/input.cpp
    cli/inventory_editing.cpp
    cli/inventory_filling.cpp
    cli/inventory_questions.cpp
    cli/limits.cpp
    cli/list.cpp
    cli/main.cpp
    cli/monitor.cpp
    cli/monitor_table.cpp
    cli/output.cpp
    cli/report.cpp
    cli/show.cpp
    cli/snapshot.cpp
    cli/stack.cpp
    cli/store.cpp
    cli/topology.cpp)
dieshot_target(dieshot-cli)
dieshot_precompile(dieshot-cli)
target_link_libraries(dieshot-cli PRIVATE dieshot_app_common dieshot_backends)

add_executable(dieshot-reference reference/completions.cpp reference/main.cpp reference/pages.cpp)
dieshot_target(dieshot-reference)
target_link_libraries(dieshot-reference PRIVATE dieshot_app_common)
target_compile_definitions(dieshot-reference PRIVATE DIESHOT_VERSION="${PROJECT_VERSION}")
target_compile_options(dieshot-reference PRIVATE -O0)

add_custom_target(programs DEPENDS dieshot-cli)
if(DIESHOT_WINDOW)
    add_executable(dieshot window/main.cpp window/startup.cpp)
    dieshot_target(dieshot)
    target_link_libraries(dieshot PRIVATE dieshot_app_common dieshot_ui)
    add_dependencies(dieshot dieshot-cli) # It hosts the window's workers.
    add_dependencies(programs dieshot)
endif()
