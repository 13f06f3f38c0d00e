add_library(dieshot_ui STATIC)
dieshot_folder(dieshot_ui base
    appearance.cpp copying.cpp desktop.cpp futures.cpp panel.cpp saving.cpp theme.cpp)
dieshot_folder(dieshot_ui state
    document.cpp lab.cpp lab_changes.cpp lab_queries.cpp lab_sheets.cpp machine_session.cpp monitoring.cpp report_export.cpp
    workspace.cpp workspace_hosts.cpp)
dieshot_folder(dieshot_ui models
    card_table_model.cpp comparison_model.cpp device_tree_model.cpp keyed_tree_model.cpp property_model.cpp
    scan_files_model.cpp section_model.cpp section_table_model.cpp)
dieshot_folder(dieshot_ui charts
    benchmark_chart.cpp chart.cpp line_chart.cpp time_chart.cpp time_decoration.cpp time_legend.cpp time_read_out.cpp)
dieshot_folder(dieshot_ui widgets
    add_files_dialog.cpp add_hosts_dialog.cpp alarm_list.cpp
    alert_controls.cpp badge_row.cpp banner.cpp benchmark_controls.cpp benchmark_views.cpp
    card_table.cpp choice_button.cpp collect_dialog.cpp column_chooser.cpp comparison_table.cpp device_card.cpp
    edit_cards_dialog.cpp facts_panel.cpp gauge_row.cpp headline.cpp monitor_tables.cpp process_table.cpp section_table.cpp
    inventory_dialogs.cpp table_panel.cpp time_controls.cpp timeline.cpp topology_view.cpp tree_view.cpp
    report_dialog.cpp sheet_dialogs.cpp verdict_list.cpp)
dieshot_folder(dieshot_ui pages
    benchmarks_page.cpp compare_page.cpp compatibility_page.cpp device_page.cpp health_page.cpp history_page.cpp
    inventory_page.cpp lab_page.cpp limits_page.cpp machine_page.cpp monitor_page.cpp page.cpp properties_page.cpp software_page.cpp
    topology_page.cpp totals_page.cpp usage_page.cpp)
dieshot_folder(dieshot_ui shell
    detail_pane.cpp device_tree.cpp host_actions.cpp main_window.cpp manual_window.cpp menus.cpp preferences_dialog.cpp
    record_machine.cpp)
dieshot_target(dieshot_ui)
dieshot_optimise_lightly(dieshot_ui)
set_target_properties(dieshot_ui PROPERTIES AUTOMOC ON)
target_precompile_headers(dieshot_ui PRIVATE ${DIESHOT_COMMON_HEADERS}
    <QApplication> <QBoxLayout> <QFutureWatcher> <QHeaderView> <QLabel> <QPainter> <QPushButton> <QTreeView>)
target_link_libraries(dieshot_ui PUBLIC dieshot_core Qt6::Widgets PRIVATE Qt6::Concurrent Qt6::DBus Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)

set(icons compare cpu dieshot failure file gpu host inventory lab open partition refresh report save warning)
list(TRANSFORM icons REPLACE ".+" "../resources/icons/\\0.svg")
qt_add_resources(dieshot_ui icons PREFIX / BASE ../resources FILES ${icons})

# The window shows the whole manual, so every page and picture in docs belongs here.
file(GLOB manual CONFIGURE_DEPENDS ../docs/*.md ../docs/pictures/*.png)
qt_add_resources(dieshot_ui manual PREFIX /manual BASE .. FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ${manual})
