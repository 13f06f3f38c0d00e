# Gives one of our own targets the project's warnings and conventions, and runs moc on the files that need it.
function(dieshot_target target)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor -Woverloaded-virtual
        $<$<BOOL:${DIESHOT_WERROR}>:-Werror>)
    # Literals convert to QString; a driver's char* needs an explicit decoding.
    target_compile_definitions(${target} PRIVATE QT_RESTRICTED_CAST_FROM_ASCII QT_NO_KEYWORDS)
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
endfunction()

# Half of a file's time goes into reading Qt's and the standard library's headers. Further ones may be given.
function(dieshot_precompile target)
    target_precompile_headers(${target} PRIVATE
        <QDateTime> <QJsonArray> <QJsonDocument> <QJsonObject> <QMap> <QObject> <QRegularExpression> <QSet> <QStringList>
        <algorithm> <chrono> <cmath> <expected> <functional> <map> <memory> <ranges> <span> ${ARGN})
endfunction()
