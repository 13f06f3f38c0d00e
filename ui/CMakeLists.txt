add_library(dieshot_ui STATIC
    appearance.cpp
    appearance.h
    background.cpp
    charts/benchmark_chart.cpp
    charts/benchmark_chart.h
    charts/chart.cpp
    charts/chart.h
    charts/line_chart.cpp
    charts/line_chart.h
    charts/time_chart.cpp
    charts/time_chart.h
    charts/time_decoration.cpp
    desktop.cpp
    desktop.h
    detail_pane.cpp
    detail_pane.h
    device_tree.cpp
    device_tree.h
    inventory_dialogs.cpp
    lab.cpp
    lab.h
    main_window.cpp
    main_window.h
    menus.cpp
    menus.h
    models/card_table_model.cpp
    models/card_table_model.h
    models/comparison_model.cpp
    models/comparison_model.h
    models/device_tree_model.cpp
    models/device_tree_model.h
    models/keyed_tree_model.cpp
    models/keyed_tree_model.h
    models/property_model.cpp
    models/property_model.h
    pages/benchmarks_page.cpp
    pages/benchmarks_page.h
    pages/compare_page.cpp
    pages/compare_page.h
    pages/compatibility_page.cpp
    pages/compatibility_page.h
    pages/device_page.cpp
    pages/device_page.h
    pages/health_page.cpp
    pages/health_page.h
    pages/history_page.cpp
    pages/history_page.h
    pages/inventory_page.cpp
    pages/inventory_page.h
    pages/limits_page.cpp
    pages/limits_page.h
    pages/machine_page.cpp
    pages/machine_page.h
    pages/monitor_page.cpp
    pages/monitor_page.h
    pages/page.cpp
    pages/page.h
    pages/properties_page.cpp
    pages/properties_page.h
    pages/software_page.cpp
    pages/software_page.h
    pages/topology_page.cpp
    pages/topology_page.h
    pages/totals_page.cpp
    pages/totals_page.h
    report_export.cpp
    saving.cpp
    theme.cpp
    watch.cpp
    watch.h
    widgets/alert_controls.cpp
    widgets/alert_controls.h
    widgets/badge_row.cpp
    widgets/badge_row.h
    widgets/banner.cpp
    widgets/banner.h
    widgets/benchmark_controls.cpp
    widgets/benchmark_controls.h
    widgets/benchmark_views.cpp
    widgets/benchmark_views.h
    widgets/card_table.cpp
    widgets/card_table.h
    widgets/choice_button.cpp
    widgets/choice_button.h
    widgets/collect_dialog.cpp
    widgets/collect_dialog.h
    widgets/comparison_table.cpp
    widgets/comparison_table.h
    widgets/device_card.cpp
    widgets/device_card.h
    widgets/facts_panel.cpp
    widgets/facts_panel.h
    widgets/gauge_row.cpp
    widgets/gauge_row.h
    widgets/panel.cpp
    widgets/panel.h
    widgets/table_panel.cpp
    widgets/table_panel.h
    widgets/time_controls.cpp
    widgets/time_controls.h
    widgets/timeline.cpp
    widgets/timeline.h
    widgets/topology_view.cpp
    widgets/topology_view.h
    widgets/tree_view.cpp
    widgets/tree_view.h
    widgets/verdict_list.cpp
    widgets/verdict_list.h
    workspace.cpp
    workspace.h)
dieshot_target(dieshot_ui)
dieshot_precompile(dieshot_ui <QApplication> <QBoxLayout> <QHeaderView> <QLabel> <QPainter> <QPushButton> <QTreeView>)
target_link_libraries(dieshot_ui PUBLIC dieshot_inventory Qt6::Widgets PRIVATE Qt6::DBus Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
set_source_files_properties(menus.cpp PROPERTIES COMPILE_DEFINITIONS DIESHOT_VERSION="${PROJECT_VERSION}")

set(icons compare cpu dieshot failure file gpu host inventory open partition refresh report save warning)
list(TRANSFORM icons REPLACE ".+" "../resources/icons/\\0.svg")
qt_add_resources(dieshot_ui icons PREFIX / BASE ../resources FILES ${icons})

# QCustomPlot's header uses Qt's keywords.
set_source_files_properties(charts/benchmark_chart.cpp charts/chart.cpp charts/line_chart.cpp charts/time_chart.cpp
    charts/time_decoration.cpp PROPERTIES COMPILE_OPTIONS -UQT_NO_KEYWORDS SKIP_PRECOMPILE_HEADERS ON)
