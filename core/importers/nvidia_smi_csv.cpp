// The syntax of nvidia-smi's CSV.
#include "core/importers/delimited.h"
#include "core/importers/nvidia_smi.h"
#include "core/importers/nvidia_smi_loop.h"
#include "core/importers/tools.h"
#include "core/importers/values.h"

namespace dieshot::importers {
namespace {

/// With `nounits` a column's unit stands only in its header.
Field gpuOf(const QStringList& header, const QStringList& cells)
{
    static const QRegularExpression bareNumber(R"(^-?\d+(\.\d+)?$)");
    static const QRegularExpression decimalComma(R"(^(\d+),(\d+\b))");
    static const QRegularExpression reason(R"(^clocks_(event|throttle)_reasons\.)");
    Field gpu;
    Field reasons{"clocks_event_reasons"};
    for (qsizetype i = 0; i < cells.size(); ++i) {
        const QString name = header[i].section(u' ', 0, 0).toLower();
        const QString unit = header[i].section(u'[', 1).section(u']', 0, 0);
        const QString text = QString(cells[i]).replace(decimalComma, "\\1.\\2");
        if (name.contains(reason))
            reasons.children << Field{name.section(u'.', 1), text};
        else
            gpu.children << Field{name, !unit.isEmpty() && text.contains(bareNumber) ? text + u' ' + unit : text};
    }
    if (!reasons.children.isEmpty())
        gpu.children << reasons;
    return gpu;
}

/// Empty where the row does not tell which card it is of.
QString identityOf(const Field& row)
{
    for (const QString& column : QStringList{"index", "pci.bus_id", "gpu_bus_id", "uuid", "gpu_uuid"}) {
        const QString identity = row.textAt(column);
        if (!identity.isEmpty() && !identity.startsWith(u"GPU-00000000-0000") && !identity.contains(u"N/A"))
            return identity;
    }
    return {};
}

/// With --loop each GPU has a row per sample, of which the last counts. `rowsPerRun` is the number of rows before the
/// header first comes again, as it does in a shell's loop.
std::expected<QList<Field>, QString> latestOfEachGpu(const QStringList& header, const QList<QStringList>& rows,
                                                     qsizetype rowsPerRun)
{
    std::expected<qsizetype, QString> perSample = rows.size();
    if (!rows.isEmpty() && identityOf(gpuOf(header, rows.first())).isEmpty()) {
        const qsizetype column
            = header.indexOf(QRegularExpression("timestamp", QRegularExpression::CaseInsensitiveOption));
        QStringList timestamps;
        for (const QStringList& cells : rows.mid(0, rowsPerRun > 0 ? rowsPerRun : -1))
            timestamps << cells.value(column);
        perSample = rowsPerSample(timestamps);
        if (!perSample)
            return std::unexpected(perSample.error());
    }
    QList<Field> gpus;
    QHash<QString, qsizetype> places;
    for (qsizetype i = 0; i < rows.size() && gpus.size() <= mostDevices; ++i) {
        const Field gpu = gpuOf(header, rows[i]);
        const QString identity = identityOf(gpu).isEmpty() ? QString("row %1").arg(i % *perSample) : identityOf(gpu);
        if (!places.contains(identity))
            places.insert(identity, std::ssize(gpus));
        (places[identity] == gpus.size() ? gpus.emplace_back() : gpus[places[identity]]) = gpu;
    }
    return gpus;
}

/// The queries that look like --query-gpu, and are not about one GPU a row or not nvidia-smi's.
std::optional<QString> whyNotAQueryOfGpus(const QList<DelimitedRow>& rows)
{
    static const QRegularExpression foreignName(R"(^(HL-\d|Ascend|MTT |Iluvatar|MetaX|PPU-|MLU\d))");
    const QString header = u',' + rows.first().cells.join(u',').toLower() + u',';
    if (header.contains(u".aip") || (rows.size() > 1 && !rows[1].cells.filter(foreignName).isEmpty()))
        return "it is the CSV of hl-smi or of another maker's tool that imitates nvidia-smi; dieshot knows GPUs of "
               "NVIDIA, AMD and Intel";
    if (header.contains(u",pid,"))
        return "it is nvidia-smi's list of processes; `nvidia-smi -q` has them with their cards";
    if (header.contains(u",retired_pages.address,") || header.contains(u",retired_pages.cause,"))
        return "it is nvidia-smi's list of retired pages; `nvidia-smi -q` has their counts";
    return std::nullopt;
}

/// Whether the line is a person's words, and neither a row nor the start of one. `above` is the last whole row.
bool isProseBelow(const QStringList& above, const QStringList& cells)
{
    static const QRegularExpression numberOrUuid(R"(^(\d|GPU-))");
    static const QRegularExpression words(R"(^[`~=_*-]+$|(^| )\p{Ll}+ \p{Ll}{2})");
    static const QRegularExpression endOfASentence(R"((\p{Ll}{2}[.!:]|[?。？！])$)");
    const QString& first = cells.first();
    if (above.first().startsWith(first) || first.startsWith(u'[') || absenceIn(first))
        return false;
    for (qsizetype i = 1; i < std::min(above.size(), cells.size()); ++i) {
        if (cells[i] == above[i] || (cells[i].contains(numberOrUuid) && above[i].contains(numberOrUuid)))
            return false;
    }
    return (above.first().contains(numberOrUuid) && !first.contains(numberOrUuid)) || first.contains(words)
        || cells.last().contains(endOfASentence);
}

struct DataRows
{
    QList<QStringList> whole;
    /// The number of rows before the header first comes again.
    qsizetype perRun = 0;
    QString whyCutShort;
    QStringList notes;
};

/// The first row is the header.
std::expected<DataRows, QString> dataRowsOf(const QList<DelimitedRow>& rows)
{
    static const QRegularExpression prompt("[$#>%]");
    const QStringList& header = rows.first().cells;
    DataRows data;
    const auto isProse
        = [&](const DelimitedRow& row) { return !data.whole.isEmpty() && isProseBelow(data.whole.last(), row.cells); };
    QList<DelimitedRow> misfits;
    bool rowsResume = false;
    for (const DelimitedRow& row : rows.mid(1)) {
        const bool isOneCell = row.cells.size() == 1;
        if (row.cells == header) {
            data.perRun = data.perRun == 0 ? data.whole.size() : data.perRun;
        } else if (isOneCell && isElision(row.cells.first())) {
            data.whyCutShort = "rows have been left out";
        } else if (row.cells.size() != header.size() || row.isUnclosed || isProse(row)) {
            if (!isOneCell || !row.cells.first().contains(prompt))
                misfits << row;
        } else if (misfits.isEmpty()) {
            data.whole << row.cells;
        } else {
            rowsResume = true;
            break;
        }
    }
    if (misfits.isEmpty())
        return data;
    const DelimitedRow& misfit = misfits.first();
    const qsizetype cells = misfit.cells.size();
    if (!rowsResume && !data.whole.isEmpty() && (isProse(misfit) || (cells == 1 && misfits.size() > 1)))
        data.notes << "the lines after nvidia-smi's CSV";
    else if (misfit.line == rows.last().line && cells <= header.size())
        data.whyCutShort = "its last row is incomplete";
    else if (isProse(misfit))
        return std::unexpected(QString("line %1 is among nvidia-smi's rows, but is not a row").arg(misfit.line));
    else
        return std::unexpected(QString("line %1 has %2 %3, and nvidia-smi's header %4")
                                   .arg(misfit.line)
                                   .arg(cells)
                                   .arg(cells == 1 ? u"cell" : u"cells")
                                   .arg(header.size()));
    return data;
}

Import readRows(const QList<DelimitedRow>& rows)
{
    if (const auto why = whyNotAQueryOfGpus(rows))
        return std::unexpected(*why);
    const auto data = dataRowsOf(rows);
    const auto gpus
        = data ? latestOfEachGpu(rows.first().cells, data->whole, data->perRun) : std::unexpected(data.error());
    if (!gpus)
        return std::unexpected(gpus.error());
    Transcript transcript{
        .tool = "nvidia-smi", .whyCutShort = data->whyCutShort, .mayEndInAValue = false, .notes = data->notes};
    QList<uint> numbers;
    for (const Field& gpu : *gpus) {
        addNvidiaSmiGpu(transcript, gpu, gpu);
        numbers << gpu.textAt("index").toUInt();
    }
    transcript.checkNumbering(numbers);
    transcript.takenAt = nvidiaSmiTime(gpus->value(gpus->size() - 1));
    if (transcript.whyCutShort.isEmpty())
        transcript.checkEnd(gpus->value(0).textAt("count"), gpus->size(), !gpus->isEmpty());
    return transcript;
}

} // namespace

const QRegularExpression& nvidiaSmiCsvHeader()
{
    static const QString cell = R"("?(?:[a-z][\w.]*+(?: \[[^\]\n]{1,16}\])?)?"?)";
    static const QString own
        = R"((?:(?:uuid|driver_version|vbios_version|compute_cap|gpu_(?:uuid|bus_id|recovery_action))\b)"
          R"(|(?:pci|pcie|memory|utilization|temperature|power|clocks\w*|ecc|fan|remapped_rows|retired_pages|fabric|mig)\.[a-z]))";
    // amd-smi's CSV starts with the column "gpu", and shares some of these names.
    static const QRegularExpression header(
        QString(R"(^(?! *(timestamp,)?gpu,)(?= *+%1(?: *+[,;\t] *+%1)*+ *+$)(?:.*?[,;\t])? *"?%2.*)").arg(cell, own),
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::MultilineOption);
    return header;
}

Attempt readNvidiaSmiCsv(const QString& text)
{
    static const QRegularExpression separators("[,;\t]");
    const auto header = nvidiaSmiCsvHeader().match(text);
    if (!header.hasMatch())
        return std::nullopt;
    const QString separator = separators.match(header.captured()).captured() + u',';
    // The lines before it stay as empty ones, so that an error names the right line.
    const QString rest
        = QString(text.left(header.capturedStart()).count(u'\n'), u'\n') + text.mid(header.capturedStart());
    const QList<DelimitedRow> rows = readDelimited(rest, separator.front());
    // A column's name alone may as well stand in a text, such as nvidia-smi's help.
    constexpr qsizetype mostWordsOfAValue = 7;
    const auto isProse = [](const DelimitedRow& row) { return row.cells.join(u' ').count(u' ') >= mostWordsOfAValue; };
    if (rows.first().cells.size() == 1 && std::ranges::any_of(rows, isProse))
        return std::nullopt;
    return readRows(rows);
}

} // namespace dieshot::importers
