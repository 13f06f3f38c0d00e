add_library(dieshot_app_common STATIC)
dieshot_folder(dieshot_app_common common
    console.cpp files.cpp help.cpp host_options.cpp options.cpp parser.cpp shared_options.cpp
    window_arguments.cpp)
target_link_libraries(dieshot_app_common PUBLIC dieshot_core PRIVATE CLI11::CLI11)

add_library(dieshot_commands STATIC)
dieshot_folder(dieshot_commands terminal
    command.cpp host_measuring.cpp inventory_command.cpp machine_command.cpp measuring.cpp monitor_run.cpp
    monitor_table.cpp other_hosts.cpp output.cpp probing.cpp python_option.cpp store.cpp)
dieshot_folder(dieshot_commands commands
    bench.cpp compare.cpp compat.cpp doctor.cpp inventory_add.cpp inventory_assets.cpp inventory_changes.cpp
    inventory_collect.cpp inventory_delete.cpp inventory_export.cpp inventory_history.cpp inventory_hosts.cpp
    inventory_list.cpp inventory_merge.cpp inventory_rename.cpp inventory_retire.cpp inventory_set.cpp
    inventory_undo.cpp inventory_unmerge.cpp inventory_upgrade.cpp inventory_waiting.cpp limits.cpp
    list.cpp monitor.cpp pick.cpp processes.cpp program.cpp record.cpp report.cpp serve.cpp show.cpp snapshot.cpp stack.cpp
    topology.cpp usage.cpp)
target_link_libraries(dieshot_commands PUBLIC dieshot_app_common)

add_executable(dieshot-cli)
dieshot_folder(dieshot-cli cli
    main.cpp)
target_link_libraries(dieshot-cli PRIVATE dieshot_commands dieshot_backends)

add_executable(dieshot-reference)
dieshot_folder(dieshot-reference reference
    completions.cpp main.cpp pages.cpp)
target_link_libraries(dieshot-reference PRIVATE dieshot_commands)

foreach(target dieshot_app_common dieshot_commands dieshot-cli dieshot-reference)
    dieshot_target(${target})
    dieshot_optimise_lightly(${target})
    target_compile_options(${target} PRIVATE -fPIC) # With a program's -fPIE, GCC refuses a library's header.
endforeach()
# Newer releases of GCC refuse the core's precompiled header, which is made at another level of optimisation.
target_precompile_headers(dieshot_app_common PRIVATE ${DIESHOT_COMMON_HEADERS})
foreach(target dieshot_commands dieshot-cli dieshot-reference)
    target_precompile_headers(${target} REUSE_FROM dieshot_app_common)
endforeach()

add_custom_target(programs DEPENDS dieshot-cli)
if(DIESHOT_WINDOW)
    add_executable(dieshot)
    dieshot_folder(dieshot window
        main.cpp startup.cpp)
    dieshot_target(dieshot)
    target_link_libraries(dieshot PRIVATE dieshot_app_common dieshot_ui)
    add_dependencies(dieshot dieshot-cli) # It hosts the window's workers.
    add_dependencies(programs dieshot)
endif()
